"""Several Sessions on one graph: in a list, in attributes, nested, and in closures."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [])
w = tf.Variable(0.0)
learn = tf.assign_add(w, x)
init = tf.global_variables_initializer()


def teach(sess, amount):
    return sess.run(learn, {x: amount})


class Agent(object):
    def __init__(self):
        self.sess = tf.Session()
        self.sess.run(init)

    def value(self):
        return self.sess.run(w)


def counter():
    sess = tf.Session()
    sess.run(init)
    return lambda: sess.run(learn, {x: 1})


sessions = [tf.Session() for _ in range(3)]
for index, each in enumerate(sessions):
    each.run(init)
    teach(each, index)
print([teach(sessions[index], 10) for index in range(3)])
first, second = Agent(), Agent()
teach(first.sess, 5)
print(first.value(), second.value())
one, other = counter(), counter()
print(one(), one(), other())
with tf.Session() as outer:
    init.run()
    with tf.Session() as inner:
        init.run()
        print(teach(outer, 2), teach(inner, 7), w.eval(), w.eval(outer), learn.eval({x: 1}, outer))
    print(w.eval())
apart = tf.Graph()
with apart.as_default():
    v = tf.Variable(0.0)
there = tf.Session(graph=apart)
print(there.run(v.assign(4.0)), there.run(tf.assign_add(v, 1.0)))
