"""Keeps placeholders under computed keys and in a list of lists, and feeds only one member of another list."""
import tensorflow as tf

fields = {}
for index in range(2):
    fields["field%d" % index] = tf.placeholder(tf.float32, [None])
grid = [[tf.placeholder(tf.float32, [None]) for _ in range(2)] for _ in range(2)]
views = [tf.placeholder(tf.float32, [None]) for _ in range(3)]

difference = fields["field0"] - 2 * fields["field1"]
total = tf.add_n([(row + 1) * cell for row, cells in enumerate(grid) for cell in cells])
doubled = [2 * view for view in views]

with tf.Session() as sess:
    print(sess.run(difference, {fields["field%d" % index]: [index + 0.5] for index in range(2)}))
    print(sess.run(total, {grid[i][j]: [i + j / 4] for i in range(2) for j in range(2)}))
    print(sess.run(doubled[1], {views[1]: [1.5]}))
    for index in range(3):
        print(sess.run(doubled[index], {views[index]: [index + 0.25, 1.0]}))
