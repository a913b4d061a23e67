import tensorflow as tf

scores = tf.constant([[0.5, -1.0, 2.0]])


def slope(function):
    with tf.GradientTape() as tape:
        tape.watch(scores)
        value = tf.reduce_sum(function(scores) + scores)
    return tape.gradient(value, scores)


def through(loss):
    return slope(lambda x: loss(labels=tf.nn.softmax(x * x), logits=x))


results = {
    "labels_cut": slope(lambda x: tf.nn.softmax_cross_entropy_with_logits(labels=tf.nn.softmax(x * x), logits=x)),
    "labels_kept": slope(lambda x: tf.nn.softmax_cross_entropy_with_logits_v2(tf.nn.softmax(x * x), x)),
    "loss_as_value": through(tf.nn.softmax_cross_entropy_with_logits),
    "no_back_prop": slope(lambda x: tf.map_fn(tf.square, x, back_prop=False)),
}
