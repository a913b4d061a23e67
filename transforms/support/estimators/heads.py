"""What a canned Estimator makes of its logits: predictions, losses, metrics and what it serves."""

from typing import Any, NamedTuple

import tensorflow as tf


class Kit(NamedTuple):
    """The metrics and the export outputs of a traced Estimator, or those of a graph's."""

    mean: Any
    accuracy: Any
    precision: Any
    recall: Any
    auc: Any
    RegressionOutput: Any
    ClassificationOutput: Any


class Regression:
    def __init__(self, kit: Kit, units: int) -> None:
        self.kit, self.units = kit, units

    def predictions(self, logits: Any) -> dict[str, Any]:
        return {"predictions": logits}

    def served(self, predictions: dict[str, Any]) -> dict[str, Any]:
        return dict.fromkeys(("serving_default", "regression"), self.kit.RegressionOutput(predictions["predictions"]))

    def targets(self, labels: Any) -> Any:
        return tf.cast(_rows(labels, self.units), tf.float32)

    def losses(self, targets: Any, logits: Any) -> Any:
        return tf.math.squared_difference(logits, targets)

    def measures(self, targets: Any, predictions: dict[str, Any], weights: Any) -> dict[str, Any]:
        return {
            "label/mean": self.kit.mean(targets, weights),
            "prediction/mean": self.kit.mean(predictions["predictions"], weights),
        }


class Classes:
    def __init__(self, kit: Kit, count: int, vocabulary: Any) -> None:
        if count < 2:
            raise ValueError(f"A classifier needs two classes or more, and n_classes is {count}.")
        self.kit, self.units, self.count, self.vocabulary = kit, count, count, vocabulary

    def predictions(self, logits: Any) -> dict[str, Any]:
        names = tf.constant(list(self.vocabulary or map(str, range(self.count))))
        best, each_row = tf.argmax(logits, 1)[:, None], [tf.shape(logits)[0], 1]
        return {
            "logits": logits,
            "probabilities": tf.nn.softmax(logits),
            "class_ids": best,
            "classes": tf.gather(names, best),
            "all_class_ids": tf.tile(tf.range(self.count)[None], each_row),
            "all_classes": tf.tile(names[None], each_row),
        }

    def served(self, predictions: dict[str, Any]) -> dict[str, Any]:
        output = self.kit.ClassificationOutput(predictions["probabilities"], predictions["all_classes"])
        return dict.fromkeys(("serving_default", "classification"), output)

    def targets(self, labels: Any) -> Any:
        labels = _rows(labels, 1)
        if self.vocabulary is not None:
            matches = tf.equal(labels, list(self.vocabulary))
            labels = tf.where(tf.reduce_any(matches, 1), tf.argmax(matches, 1), -1)[:, None]
        values = tf.cast(labels, tf.float32)
        fits = tf.reduce_all((values >= 0) & (values <= self.count - 1))
        with tf.control_dependencies([tf.Assert(fits, [f"A label is none of the {self.count} classes:", labels])]):
            return tf.identity(labels)

    def losses(self, targets: Any, logits: Any) -> Any:
        if not targets.dtype.is_integer:
            raise ValueError(f"Labels must be integers, and are {targets.dtype.name}.")
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.cast(targets[:, 0], tf.int64), logits)[:, None]

    def measures(self, targets: Any, predictions: dict[str, Any], weights: Any) -> dict[str, Any]:
        return {"accuracy": self.kit.accuracy(targets, predictions["class_ids"], weights)}


class TwoClasses(Classes):
    """There is one logit, that of the second class."""

    def __init__(self, kit: Kit, vocabulary: Any) -> None:
        super().__init__(kit, 2, vocabulary)
        self.units = 1

    def predictions(self, logits: Any) -> dict[str, Any]:
        of_both = super().predictions(tf.concat([tf.zeros_like(logits), logits], 1))
        return {"logits": logits, "logistic": tf.sigmoid(logits)} | of_both | {"logits": logits}

    def served(self, predictions: dict[str, Any]) -> dict[str, Any]:
        return {**super().served(predictions), "regression": self.kit.RegressionOutput(predictions["logistic"])}

    def targets(self, labels: Any) -> Any:
        return tf.cast(super().targets(labels), tf.float32)

    def losses(self, targets: Any, logits: Any) -> Any:
        return tf.nn.sigmoid_cross_entropy_with_logits(targets, logits)

    def measures(self, targets: Any, predictions: dict[str, Any], weights: Any) -> dict[str, Any]:
        chosen, chance = predictions["class_ids"], predictions["logistic"]
        share, counting = self.kit.mean(targets, weights)
        return {
            **super().measures(targets, predictions, weights),
            "precision": self.kit.precision(targets, chosen, weights),
            "recall": self.kit.recall(targets, chosen, weights),
            "label/mean": (share, counting),
            "prediction/mean": self.kit.mean(chance, weights),
            "accuracy_baseline": (tf.maximum(share, 1 - share), counting),
            "auc": self.kit.auc(targets, chance, weights),
            "auc_precision_recall": self.kit.auc(targets, chance, weights, curve="PR"),
        }


def classification(kit: Kit, count: int, vocabulary: Any) -> Classes:
    return TwoClasses(kit, vocabulary) if count == 2 else Classes(kit, count, vocabulary)


def _rows(labels: Any, width: int) -> Any:
    if labels is None:
        raise ValueError("input_fn returns no labels.")
    return tf.reshape(labels, [tf.shape(labels)[0], width])
