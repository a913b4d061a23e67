import numpy as np
import tensorflow as tf
from tensorflow.python.layers import base
from tensorflow.python.ops import rnn_cell_impl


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


lookup, words = tf.contrib.lookup, tf.constant(["b", "z", "a"])
with open("words.txt", "w") as file:
    file.write("a\nb\n")
fixed = lookup.HashTable(lookup.KeyValueTensorInitializer(["a", "b"], [5, 7]), -1)
changing = lookup.MutableHashTable(tf.string, tf.int64, -1)
normal = tf.contrib.distributions.MultivariateNormalDiag
windows = tf.data.Dataset.range(6).apply(tf.contrib.data.sliding_window_batch(3, window_shift=2)).batch(9)
scores = tf.get_variable("scores", [2, 3, 2])
likelihood, transitions = tf.contrib.crf.crf_log_likelihood(scores, tf.constant([[0, 1, 1], [1, 0, 0]]), tf.constant([3, 2]))
found = [
    fixed.lookup(words),
    changing.lookup(words),
    lookup.index_table_from_file("words.txt", 3).lookup(words),
    lookup.index_table_from_tensor(mapping=["z", "a"]).lookup(words),
    tf.strings.length(lookup.index_to_string_table_from_tensor(["four"]).lookup(tf.constant([0, 1], tf.int64))),
    tf.contrib.distributions.kl_divergence(normal([0.0, 1.0], [1.0, 2.0]), normal([1.0, 1.0], [2.0, 2.0])),
    tf.contrib.distributions.kl_divergence(tf.contrib.distributions.Normal(0.0, 1.0), tf.distributions.Normal(1.0, 2.0)),
    tf.contrib.framework.smart_cond(tf.constant(True), lambda: scores[0], lambda: scores[1]),
    tf.contrib.framework.nest.map_structure_up_to([1], tf.add_n, [[scores[0], scores[1]]]),
    tf.contrib.losses.cosine_distance(scores[0], scores[1], 1),
    tf.contrib.nn.alpha_dropout(wave(3), 1.0),
    windows.make_one_shot_iterator().get_next(),
    (likelihood, tf.contrib.crf.crf_decode(scores, transitions, tf.constant([3, 2]))),
]


class Own(rnn_cell_impl.LayerRNNCell):
    state_size = output_size = 2

    def build(self, shape):
        self.input_spec = base.InputSpec(ndim=2)
        self.gain = self.add_variable("gain", [shape[-1].value])

    def call(self, inputs, state):
        return inputs * self.gain + state, inputs


found.append(tf.nn.dynamic_rnn(Own(), scores, dtype=tf.float32))
found.append(tf.nn.top_k(scores, 1, True, "best").values)
half = 4 / 2
row = {"size": "3"}
print(tf.placeholder(tf.float32, (None, row["size"])).shape.as_list(), tf.get_variable("half", [half]).shape.as_list())
tf.Variable(0, False, [tf.GraphKeys.LOCAL_VARIABLES], name="local")
sess = start()
sess.run(changing.insert(["z"], tf.constant([9], tf.int64)))
for values in sess.run(found):
    show("values", values)


@tf.RegisterGradient("Nothing")
def nothing(op, slope):
    return slope


class Later(tf.contrib.learn.monitors.EveryN):
    """Never used, so it must not stop the program."""


KINDS = {tf.Tensor: "tensor", int: "number"}
print(KINDS[type(words)], KINDS[type(3)], type(words) is not tf.Tensor, words.__class__.__name__ == "Tensor")
if len(KINDS) > 2:
    tf.estimator.BoostedTreesClassifier([], 1)
