import tensorflow as tf

BUILDERS = {}


def register(builder):
    BUILDERS[builder.__name__] = builder
    return builder


@register
def offset(size):
    return tf.get_variable("offset", [size], initializer=tf.ones_initializer())


BUILDERS["offset"](3)


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [])
        self._doubled = None

    @property
    def doubled(self):
        if self._doubled is None:
            self._doubled = self.x * tf.constant(2.0)
        return self._doubled


model = Model()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print(sess.run(model.doubled, {model.x: 2.5}))
print(sess.run(tf.global_variables()))
