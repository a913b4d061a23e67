import numpy as np
import tensorflow as tf

rng = np.random.RandomState(49)
graph = tf.Graph()
sess = tf.InteractiveSession(graph=graph)
t_input = tf.placeholder(np.float32, name='input')
net = tf.expand_dims(t_input - .5, 0)
for name, c_in in (('mixed3a', 3), ('mixed4d', 4)):
    with tf.name_scope(name):
        net = tf.nn.tanh(tf.nn.conv2d(net, rng.randn(2, 2, c_in, 4).astype('f') * .4, [1, 1, 1, 1], 'SAME', name='conv'))


def tffunc(*argtypes):
    '''Turns a graph-building function into a regular one.'''
    placeholders = list(map(tf.placeholder, argtypes))

    def wrap(f):
        out = f(*placeholders)
        def wrapper(*args, **kw):
            return out.eval(dict(zip(placeholders, args)), session=kw.get('session'))
        return wrapper
    return wrap


@tffunc(np.float32, np.int32)
def resize(img, size):
    return tf.image.resize_bilinear(tf.expand_dims(img, 0), size)[0, :, :, :]

layers = [op.name for op in graph.get_operations() if op.type == 'Conv2D']
print(layers)
t_score = tf.reduce_mean(graph.get_tensor_by_name(layers[-1] + ':0')[:, :, :, 1])
t_grad = tf.gradients(t_score, t_input)[0]
img = rng.rand(4, 4, 3)
for octave in range(2):
    img = resize(img, np.int32(np.float32(img.shape[:2]) * 1.5))
    for i in range(2):
        g, score = sess.run([t_grad, t_score], {t_input: img})
        img += .05 * g / (g.std() + 1e-8)
        print(img.shape, '%.4f' % score)

sess.close()
