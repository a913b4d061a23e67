"""Keeps placeholders under computed keys and in a list of lists, and feeds only one member of another list."""
import tensorflow as tf

from tf_support import trace

fields = {}
with trace.recording():
    for index in range(2):
        fields["field%d" % index] = trace.input(tf.float32, [None])
    grid = [[trace.input(tf.float32, [None]) for _ in range(2)] for _ in range(2)]
    views = [trace.input(tf.float32, [None]) for _ in range(3)]

    difference = fields["field0"] - 2 * fields["field1"]
    total = tf.add_n([(row + 1) * cell for row, cells in enumerate(grid) for cell in cells])
    doubled = [2 * view for view in views]

with trace.Weights():
    difference_step = trace.function(dict, difference)
    print(difference_step.numpy({fields["field%d" % index]: [index + 0.5] for index in range(2)}))
    total_step = trace.function(dict, total)
    print(total_step.numpy({grid[i][j]: [i + j / 4] for i in range(2) for j in range(2)}))
    doubled_step = trace.function([views[1]], doubled[1])
    print(doubled_step.numpy([1.5]))
    for index in range(3):
        doubled_fn = trace.function([views[index]], doubled[index])
        print(doubled_fn.numpy([index + 0.25, 1.0]))
