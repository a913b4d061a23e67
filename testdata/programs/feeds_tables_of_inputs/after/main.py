"""Keeps placeholders under computed keys and in a list of lists, and feeds only one member of another list."""
import tensorflow as tf

from tf_support import calls, feeds

fields = {}
for index in range(2):
    fields["field%d" % index] = feeds.key_spec([None], tf.float32)
grid = [[feeds.key_spec([None], tf.float32) for _ in range(2)] for _ in range(2)]
views = [tf.TensorSpec([None], tf.float32) for _ in range(3)]


@calls.direct
@tf.function(input_signature=[fields], autograph=False)
def difference(fields_input):
    return fields_input["field0"] - 2 * fields_input["field1"]


@calls.direct
@tf.function(input_signature=[grid], autograph=False)
def total(grid_input):
    return tf.add_n([(row + 1) * cell for row, cells in enumerate(grid_input) for cell in cells])


@calls.direct
@tf.function(input_signature=[views], autograph=False)
def doubled(views_input):
    doubled = [2 * view for view in views_input]
    return doubled[1]


@calls.direct
@tf.function(input_signature=[views], autograph=False)
def compute_doubled(views_input):
    return [2 * view for view in views_input]


print(difference(**feeds.arguments(difference, {fields["field%d" % index]: [index + 0.5] for index in range(2)})).numpy())
print(total(**feeds.arguments(total, {grid[i][j]: [i + j / 4] for i in range(2) for j in range(2)})).numpy())
print(doubled(**feeds.arguments(doubled, {("views_input", 1): [1.5]})).numpy())
for index in range(3):
    print(feeds.to_numpy(compute_doubled(**feeds.arguments(compute_doubled, {("views_input", index): [index + 0.25, 1.0]})))[index])
