import numpy as np
import tensorflow as tf

from tf_support import canned, estimator, estimator_inputs, losses, old_numpy, optimizers, schedules
from tf_support.weight_store import store

grid = np.arange(24.0)
rows = {
    "size": np.sin(grid).reshape(12, 2),
    "Age": grid[:12].astype(np.int64),
    "weight": np.float32(1 + grid[:12] % 3),
}
classes = np.arange(12) % 3
columns = [
    tf.feature_column.numeric_column("size", shape=[2]),
    tf.feature_column.numeric_column("Age", normalizer_fn=lambda age: tf.cast(age, tf.float32) / 10),
]


def show(model, labels):
    batches = estimator_inputs.numpy_input_fn(rows, labels, batch_size=5, num_epochs=1, shuffle=False)
    model.train(batches)
    model.train(batches, steps=2)
    for name in model.get_variable_names():
        print(name, np.shape(model.get_variable_value(name)), "%.5f" % np.sum(model.get_variable_value(name)))
    for name, value in sorted(model.evaluate(batches).items()):
        print(name, "%.5f" % old_numpy.number(value))
    for name, value in sorted(list(model.predict(batches))[4].items()):
        print(name, value.dtype, value.tolist())


show(canned.DNNClassifier([4, 3], columns, n_classes=3), classes)
show(
    canned.DNNClassifier(
        hidden_units=[3],
        feature_columns=columns,
        weight_column="weight",
        label_vocabulary=["no", "yes"],
        optimizer=optimizers.Adam(0.05),
        activation_fn=tf.tanh,
        batch_norm=True,
    ),
    np.array(["no", "yes", "yes"] * 4),
)
show(
    canned.DNNRegressor(
        [3],
        columns,
        label_dimension=2,
        dropout=0.0,
        loss_reduction=losses.Reduction.MEAN,
        optimizer=lambda: store.add_optimizer(optimizers.Momentum(
            schedules.exponential_decay(0.1, store.get_global_step(), 1, 0.5), 0.9
        )),
    ),
    np.cos(grid).reshape(12, 2),
)
show(canned.LinearClassifier(columns), classes % 2)
show(canned.LinearClassifier(columns, n_classes=3, weight_column="weight", optimizer="Adam"), classes)
show(canned.LinearRegressor(columns, config=estimator.RunConfig(tf_random_seed=1)), grid[:12] / 5)
