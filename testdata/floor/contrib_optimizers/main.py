import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


def start():
    """A Session whose weights are the same on every TensorFlow."""
    sess = tf.Session()
    sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
    for number, variable in enumerate(sorted(tf.trainable_variables(), key=lambda variable: variable.name)):
        shape = variable.shape.as_list()
        variable.load(np.cos(number + 2.3 * np.arange(np.prod(shape))).reshape(shape) * 0.5, sess)
    print(*sorted(variable.op.name for variable in tf.global_variables()))
    return sess


opt = tf.contrib.opt
makers = {
    "lazy": lambda: opt.LazyAdamOptimizer(0.1),
    "nadam": lambda: opt.NadamOptimizer(0.1),
    "averaged": lambda: opt.MovingAverageOptimizer(tf.train.AdagradOptimizer(0.1), 0.5),
    # A linear loss, since in TF1 the decay raced with the gradient.
    "adamw": lambda: opt.AdamWOptimizer(0.1, 0.1),
    "momentumw": lambda: opt.extend_with_decoupled_weight_decay(tf.train.MomentumOptimizer)(0.1, learning_rate=0.1, momentum=0.9),
}
for name, make in makers.items():
    for resource in (False, True):
        tf.reset_default_graph()
        table, bias = (tf.get_variable(key, [3, 2], use_resource=resource) for key in ("table", "bias"))
        rows = tf.placeholder(tf.int32, [None])
        power = 1 if name.endswith("w") else 2
        step = make().minimize(tf.reduce_sum(tf.gather(table, rows) ** power) + tf.reduce_sum(bias**power))
        sess = start()
        for chosen in ([0, 1, 1], [2], [0]):
            sess.run(step, {rows: chosen})
        show(name, sess.run([table, bias]))

tf.reset_default_graph()
w, target = tf.get_variable("w", [3]), tf.placeholder(tf.float32, [3])
loss = tf.reduce_sum((w - target) ** 2)
step = tf.contrib.layers.optimize_loss(
    loss, tf.train.get_or_create_global_step(), 0.1, "Momentum", gradient_multipliers={w: 2.0}, clip_gradients=3.0,
    learning_rate_decay_fn=lambda rate, step: rate * 0.5, summaries=["gradient_norm", "loss", "learning_rate"],
)
scipy = opt.ScipyOptimizerInterface(loss, var_to_bounds={w: (-np.inf, [1.0, 5.0, 2.5])})
sess = start()
show("steps", [sess.run(step, {target: [2, 2, 3]}) for _ in range(3)])
print(*[value.tag for value in tf.Summary.FromString(sess.run(tf.summary.merge_all(), {target: [2, 2, 3]})).value])
scipy.minimize(sess, {target: [2, 2, 3]})
show("bounded", sess.run(w).round(3))
hooks = [tf.train.StopAtStepHook(3)]
train = tf.contrib.training.create_train_op(tf.reduce_sum((w**2) * 0) + 2, tf.train.GradientDescentOptimizer(0.1))
show("trained", tf.contrib.training.train(train, "run", hooks=hooks, save_summaries_steps=None))
print(tf.train.latest_checkpoint("run"))
