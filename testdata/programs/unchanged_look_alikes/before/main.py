"""Has a Session, a placeholder and a name `tf`, none of them TensorFlow's."""
import collections


class Session(object):
    def run(self, fetches, feed_dict=None):
        return [feed_dict[word] for word in fetches]


def placeholder(words):
    return collections.Counter(words)


# Term frequencies, as in tf-idf. No `import tensorflow as tf` here.
tf = placeholder("to be or not to be".split())
sess = Session()
print(sess.run(["to", "or"], feed_dict=tf), "%.3f" % (tf.get("be") / 6.0))
