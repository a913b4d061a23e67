"""Metrics, distributions and settings."""

import numpy as np
import tensorflow as tf
from support_harness import any_batch, cases, data, scenario, trained, v1

metrics, old_metrics, distributions = v1.metrics, v1.contrib.metrics, v1.contrib.distributions


@cases({"plain": [None], "weighted": [np.array([2, 0, 0.5, 1, 1, 3], "float32")]})
def running_metrics(weights):
    step, weights = v1.Variable(0.0, trainable=False), weights if weights is None else tf.constant(weights)
    scores, labels = any_batch(tf.sigmoid(data(6) + step)), tf.constant([1.0, 0, 1, 1, 0, 0])
    guesses, classes = tf.round(scores), tf.cast(scores * 3, tf.int64)
    pairs = [metrics.mean(scores, weights), metrics.mean_tensor(data(6) + step, weights, name="each")]
    for _ in range(2):
        pairs += [metrics.accuracy(tf.cast(labels, tf.int64), guesses[:, None], weights), metrics.mean(scores)]
    counts = ["true_positives", "true_negatives", "false_positives", "false_negatives", "precision", "recall"]
    pairs += [getattr(metrics, name)(labels, guesses, weights) for name in counts]
    pairs += [getattr(metrics, f"{name}_at_thresholds")(labels, scores, [0.4, 0.7], weights) for name in counts[:4]]
    pairs += [metrics.mean_relative_error(labels, scores, labels * 2, weights)]
    pairs += [metrics.mean_cosine_distance(data(6, 2), data(6, 2, seed=1) + step, 1, weights)]
    errors = ["mean_absolute_error", "mean_squared_error", "root_mean_squared_error", "auc"]
    pairs += [getattr(metrics, name)(labels, scores, weights) for name in errors]
    for method in ("careful_interpolation", "minoring", "trapezoidal"):
        pairs.append(metrics.auc(labels, scores, weights, 9, curve="PR", summation_method=method))
    pairs += [metrics.precision_at_thresholds(labels, scores, [0.3, 0.6], weights)]
    pairs += [metrics.recall_at_thresholds(labels, scores, [0.6]), metrics.percentage_below(scores, 0.6, weights)]
    pairs += [
        metrics.mean_iou(labels, classes, 4, weights),
        metrics.mean_per_class_accuracy(labels, classes, 3, weights),
    ]
    pairs += [old_metrics.streaming_recall(guesses, labels), old_metrics.streaming_auc(scores, labels)]
    values, updates = zip(*pairs)  # noqa: B905
    accuracy = old_metrics.accuracy(classes, tf.cast(labels, tf.int64), weights)
    move = v1.python.training.moving_averages.assign_moving_average(step, 2.0, 0.8, False)
    return {"outputs": [values, accuracy], "updates": [*updates, move], "results": len(updates)}


@cases({"one": ["one", None], "several": ["several", [2.0, 0, 1, 0.5]], "sparse": ["sparse", 2.0]})
def ranking(kind, weights):
    several = tf.constant([[0, 1], [2, 2], [7, 3], [4, -1]], tf.int64)
    sparse = tf.SparseTensor([[0, 0], [0, 1], [1, 0], [2, 0], [2, 1], [3, 0]], np.int64([0, 1, 2, 7, 3, 4]), [4, 2])
    labels, scores = {"one": several[:, 0], "several": several, "sparse": sparse}[kind], any_batch(data(4, 5))
    pairs = [
        metrics.average_precision_at_k(labels, scores, 3, weights),
        metrics.sparse_precision_at_k(labels, scores, 1),
    ]
    for metric in (metrics.precision_at_k, metrics.recall_at_k):
        pairs += [metric(labels, scores, 2, None, weights), metric(labels, scores, 4, class_id=2)]
    pairs += [metrics.recall_at_top_k(labels, several), metrics.precision_at_top_k(labels, several[::-1], name="own")]
    truth, odds = data(4, 9) > 0, tf.sigmoid(data(4, 9) + data(4, 9, seed=1))
    for metric in (metrics.sensitivity_at_specificity, metrics.specificity_at_sensitivity):
        pairs += [metric(truth, odds, 0.7), metric(truth, odds, 0.4, tf.abs(data(4, 9)), 7)]
    values, updates = zip(*pairs)  # noqa: B905
    return {"outputs": values, "updates": list(updates), "results": len(updates)}


@scenario
def percentiles():
    x = any_batch(v1.Variable(data(3, 4, 5)) * 1.0)
    found = [distributions.percentile(x, 30.0, None, way, True) for way in ("lower", "higher", None)]
    return trained(
        [*found, distributions.percentile(x, 50, [0, -1], keep_dims=True), distributions.percentile(x, 99, 1)]
    )


SHARED = "log_prob prob mean variance stddev"


@cases(
    {
        "normal": [
            lambda a, b: distributions.Normal(a, b[0]),
            f"{SHARED} entropy kl cdf log_cdf survival_function mode",
        ],
        "diagonal": [lambda a, b: distributions.MultivariateNormalDiag(a, b), f"{SHARED} entropy kl covariance"],
        "laplace": [lambda a, b: distributions.Laplace(a, b), f"{SHARED} entropy cdf mode"],
        "uniform": [lambda a, b: distributions.Uniform(a, a + b), f"{SHARED} entropy cdf"],
        "bernoulli": [lambda a, b: distributions.Bernoulli(a), f"{SHARED} entropy kl mode"],
        "bernoulli_probs": [lambda a, b: distributions.Bernoulli(probs=b / 9, dtype=tf.float32), "log_prob entropy"],
        "categorical": [lambda a, b: distributions.Categorical(a), "log_prob prob entropy kl mode"],
        "categorical_probs": [lambda a, b: distributions.Categorical(probs=tf.nn.softmax(a)), "log_prob entropy"],
        "one_hot": [lambda a, b: distributions.OneHotCategorical(a), "log_prob entropy kl mode"],
        "exponential": [lambda a, b: distributions.Exponential(b), f"{SHARED} entropy cdf"],
        "poisson": [lambda a, b: distributions.Poisson(b), f"{SHARED} mode", [[0.0, 1, 3]]],
        "gamma": [lambda a, b: distributions.Gamma(b, tf.exp(a)), f"{SHARED} entropy kl cdf", [[0.5, 1, 3]]],
        "student": [lambda a, b: distributions.StudentT(b + 1, a, b), f"{SHARED} entropy cdf mode", [[-1.0, 0.3, 2]]],
        "multinomial": [lambda a, b: distributions.Multinomial([4.0, 2], a), SHARED],
        "relaxed": [lambda a, b: distributions.RelaxedOneHotCategorical(b[0, 0], a), "log_prob"],
        "dirichlet": [lambda a, b: distributions.Dirichlet(b), f"{SHARED} entropy kl", [[0.5, 0.2, 0.3]]],
        "beta": [lambda a, b: distributions.Beta(b, tf.exp(a)), f"{SHARED} entropy kl", [[0.5, 0.2, 0.3]]],
    }
)
def distribution(make, methods, values=None):
    a, b = any_batch(v1.Variable(data(2, 3) / 2) * 1.0), 1.5 + tf.sigmoid(v1.Variable(data(2, 3, seed=1)))
    own, other = make(a, b), make(-a, b + 1)
    samples = [own.sample(2), own.sample(), own.sample([1, 2])] if values is None else [tf.constant(values)]
    outputs = list(samples)
    for method in methods.split():
        if method == "kl":
            outputs += [distributions.kl_divergence(own, other), own.cross_entropy(other)]
        else:
            takes_value = method.endswith(("prob", "cdf", "function"))
            outputs.append(getattr(own, method)(*samples[:takes_value]))
    result = trained([item / 10 if item.dtype.is_floating else item for item in outputs])
    result["outputs"].append(str([sample.shape.as_list() for sample in samples]))
    return result


class Logistic(v1.distributions.Distribution):
    def __init__(self, loc):
        self.loc = loc
        super().__init__(loc.dtype, v1.distributions.FULLY_REPARAMETERIZED, False, True)

    def _batch_shape(self):
        return self.loc.shape

    def _batch_shape_tensor(self):
        return tf.shape(self.loc)

    def _event_shape(self):
        return []

    def _sample_n(self, n, seed=None):
        uniform = tf.random.uniform(tf.concat([[n], self.batch_shape_tensor()], 0), seed=seed)
        return self.loc + tf.math.log(uniform / (1 - uniform))

    def _cdf(self, x):
        return tf.sigmoid(x - self.loc)

    def _prob(self, x):
        return self._cdf(x) * (1 - self._cdf(x))

    def _variance(self):
        return self.loc * 0 + np.pi**2 / 3


@v1.distributions.RegisterKL(Logistic, v1.distributions.Gamma)
def _gap(own, other, name=None):
    return tf.square(own.loc - other.mean())


@scenario
def own_distribution():
    own, other = Logistic(any_batch(v1.Variable(data(2, 3)) * 1.0)), v1.distributions.Exponential(2.0)
    samples = [own.sample(), own.sample(2), own.sample([1, 2])]
    outputs = [own.log_prob(samples[1]), own.log_cdf(0.5), own.survival_function(1.0), own.stddev()]
    result = trained([*samples, *outputs, own.kl_divergence(other), v1.distributions.kl_divergence(own, other)])
    result["outputs"].append(str([sample.shape.as_list() for sample in samples]))
    return result


@scenario
def normal_tails():
    normal = v1.distributions.Normal(0.0, 1.0)
    return [
        normal.log_cdf([-30.0, -8.0, 7.0]),
        normal.quantile([0.01, 0.6]),
        v1.distributions.Uniform().prob([-1.0, 1.0]),
    ]


@scenario
def settings():
    hparams = v1.contrib.training.HParams(rate=0.1, size=3, name="a", deep=False, sizes=[1, 2], extra=None)
    seen = [str(hparams.parse("rate=1, size=4,name=b c,deep=true,sizes=[3, 4 5]")), repr(hparams.parse("deep=0"))]
    hparams.add_hparam("drop", [0.5])
    hparams.parse_json('{"drop": [1, 0.2], "extra": "x"}').del_hparam("name")
    seen += [hparams.to_json(sort_keys=True), str(["size" in hparams, hparams.get("gone", 2), hparams.rate])]
    for text in ("size=1.5", "gone=1", "size=1,size=2", "sizes=1", "rate=[1]", "deep=maybe", "=", ""):
        try:
            seen.append(str(hparams.parse(text).size))
        except ValueError:
            seen.append("refused")
    for name, value in [("size", 1.5), ("size", True), ("rate", "1"), ("deep", 1), ("rate", 2)]:
        try:
            seen.append(repr(hparams.override_from_dict({name: value}).get(name)))
        except ValueError:
            seen.append("refused")
    return seen
