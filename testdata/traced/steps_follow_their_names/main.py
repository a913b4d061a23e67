"""What a run means changes between its executions: by rebinding, by mutation and by building again."""
import tensorflow as tf


class Net(object):
    def __init__(self, training):
        self.x = tf.placeholder(tf.float32, [])
        self.build(1.0)
        if training:
            self.extra = self.y + 100

    def build(self, factor):
        self.y = self.x * factor

    def predict(self, sess, value):
        return sess.run(self.y, {self.x: value})


def grow(net, table):
    net.y = net.y + 1
    table["out"] = table["out"] * 2


def rebuild():
    global level
    level = tf.constant(len(tf.get_default_graph().get_collection("levels")))
    tf.add_to_collection("levels", level)


def watch(sess, net):
    while True:
        yield sess.run(net.y, {net.x: 1})


def repeat(sess, net, callback):
    for _ in range(2):
        feed_dict = {net.x: 1}
        found = sess.run([net.y, level], feed_dict)
        print(*found)
        callback()
        rebuild()


def main():
    training = False
    net = Net(training)
    x = tf.placeholder(tf.float32, [])
    y, wanted, table = x, [x * 1], {"out": x}
    if training:
        missing = x * 5
    with tf.Session() as sess:
        for turn in range(3):
            print(sess.run(y, {x: 1}), sess.run(wanted, {x: 2}), net.predict(sess, 3))
            print(sess.run(net.y, {net.x: 4}), sess.run(table["out"], {x: 1}))
            if training:
                print(sess.run([missing, net.extra], {x: 1, net.x: 1}))
            y = y + 1
            wanted.append(y)
            grow(net, table)
        net.build(10.0)
        print(net.predict(sess, 3), [sess.run(part, {x: 0}) for part in wanted])
        watcher = watch(sess, net)
        print(next(watcher), net.build(20.0), next(watcher))
        rebuild()
        repeat(sess, net, lambda: net.build(30.0))
        while sess.run(y, {x: 0}) < 5:
            y = y + 1
        print(sess.run(y, {x: 0}))


if __name__ == "__main__":
    main()
