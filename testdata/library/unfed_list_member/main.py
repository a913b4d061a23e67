import tensorflow as tf

inputs = [tf.placeholder(tf.float32, []) for _ in range(3)]
total = inputs[0] + inputs[1]
with tf.Session() as sess:
    print(sess.run(total, {inputs[0]: 1, inputs[1]: 2}))
    try:
        print(sess.run(total, {inputs[0]: 1, inputs[2]: 2}))
    except tf.errors.InvalidArgumentError:
        print("not fed")
