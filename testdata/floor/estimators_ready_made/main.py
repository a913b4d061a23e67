import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


columns = tf.feature_column
size, kind = columns.numeric_column("size", 2), columns.categorical_column_with_vocabulary_list("kind", ["a", "b", "c"])
wide = [size, kind, columns.crossed_column(["kind", columns.bucketized_column(size, [0.0])], 7)]
deep = [size, columns.embedding_column(kind, 2), columns.indicator_column(kind)]


def check(name, make, labels):
    """Starts from the same weights everywhere, since only their names are under test."""
    features = {"size": wave(6, 2), "kind": list("abcabb"), "weight": np.arange(1.0, 7.0, dtype=np.float32)}
    batches = lambda: tf.data.Dataset.from_tensors((features, labels))

    class Start(tf.train.SessionRunHook):
        def after_create_session(self, session, coord):
            for variable in tf.trainable_variables():
                variable.load(0.5 * wave(*variable.shape.as_list()), session)

    model = make(model_dir=name).train(lambda: batches().repeat(), [Start()], steps=3)
    print(*model.get_variable_names())
    results = model.evaluate(batches)
    show(" ".join(sorted(results)), results)
    print(*sorted(next(model.predict(batches))))


two, three = [0, 1, 1, 0, 1, 0], [0, 1, 2, 2, 1, 0]
check("a", lambda **where: tf.estimator.DNNClassifier([3, 2], deep, n_classes=3, optimizer="Adam", **where), three)
check("b", lambda **where: tf.estimator.LinearClassifier(wide, weight_column="weight", **where), two)
check("c", lambda **where: tf.estimator.DNNLinearCombinedRegressor(linear_feature_columns=wide, dnn_feature_columns=deep, dnn_hidden_units=[3], **where), wave(6))
check("d", lambda **where: tf.estimator.BaselineClassifier(n_classes=3, **where), three)
