import tensorflow as tf

x = tf.placeholder(tf.float32, [], name="x")
out = tf.get_default_graph().get_tensor_by_name("x:0") * 2


def value(number, session=None):
    return out.eval({x: number}, session=session)


def other(number, **options):
    return out.eval({x: number}, session=options.get("session"))


with tf.Session() as sess:
    print(value(1.0), value(2.0, sess), other(3.0))
