"""Input pipelines over files in the working folder. Each returns the tensors of one step, on both versions."""

import numpy as np
import tensorflow as tf
from support_harness import v1

STEPS = 5
SEED = 3


def write_files():
    for name, numbers in (("a", [1, 2, 3]), ("b", [4, 5])):
        with open(f"{name}.csv", "w") as file:
            file.write("x,y\n" + "".join(f"{number},{number * number}\n" for number in numbers))
        with open(f"{name}.bin", "wb") as file:
            file.write(bytes([9, *numbers, *numbers]))
        with tf.io.TFRecordWriter(f"{name}.records") as writer:
            for number in numbers:
                feature = tf.train.Feature(int64_list=tf.train.Int64List(value=range(number)))
                writer.write(tf.train.Example(features=tf.train.Features(feature={"x": feature})).SerializeToString())


def files(ending, **options):
    return v1.train.string_input_producer([f"a.{ending}", f"b.{ending}"], shuffle=False, **options)


def lines():
    key, line = v1.TextLineReader(1).read(files("csv"))
    x, y = tf.io.decode_csv(line, [[0.0], [0.0]])
    gain = v1.Variable(3.0)
    scaled = tf.cond(x > 2, lambda: x * gain, lambda: -x)
    doubled = tf.reshape(tf.numpy_function(lambda value: value + value, [y], tf.float32), [])
    return v1.train.batch([key, scaled, doubled], 3)


def records():
    key, record = v1.TFRecordReader().read(files("records", num_epochs=1))
    values = tf.io.parse_single_example(record, {"x": tf.io.VarLenFeature(tf.int64)})["x"].values
    return v1.train.batch({"key": key, "x": values}, 2, dynamic_pad=True, allow_smaller_final_batch=True)


def unbatched():
    reader, queue = v1.FixedLengthRecordReader(2, header_bytes=1), files("bin", num_epochs=1)
    return [reader.read(queue)[0], v1.WholeFileReader().read(files("csv"))]


def many_from_one():
    _, content = v1.WholeFileReader().read(files("bin", num_epochs=1))
    return v1.train.batch([tf.io.decode_raw(content, tf.uint8)], 3, enqueue_many=True, shapes=[[]])


def slices():
    name, row = v1.train.slice_input_producer([list("abcd"), np.eye(4)], num_epochs=3, seed=5)
    return [v1.train.batch([name, row * 2], 3), v1.train.range_input_producer(3, shuffle=False).dequeue_many(2)]


def one_shot():
    dataset = tf.data.Dataset.from_tensor_slices({"x": np.arange(7.0), "y": list("abcdefg")})
    dataset = dataset.map(lambda row: (row["x"] * 2, row["y"])).batch(2)
    return v1.data.make_one_shot_iterator(dataset).get_next()


def several_at_once():
    names = v1.IdentityReader().read(files("csv"))
    return [v1.TextLineReader().read_up_to(files("csv", num_epochs=1), 3), names, files("bin").dequeue_up_to(3)]


def sparse_rows():
    features = {"x": tf.io.VarLenFeature(tf.int64)}
    dataset = tf.data.TFRecordDataset(["a.records"]).batch(2).map(lambda rows: (tf.io.parse_example(rows, features), 1))
    rows = v1.data.make_one_shot_iterator(dataset).get_next()[0]["x"]
    return [tf.sparse.to_dense(rows, -1), tf.constant(rows.shape.rank)]


def tables():
    lookup, words = v1.contrib.lookup, tf.constant([["x,y", "2,4"], ["b", "gone"]])
    pairs = lookup.HashTable(lookup.KeyValueTensorInitializer(tf.constant(["a", "b"]), [1.5, 2.5]), -1)
    columns = lookup.TextFileInitializer("a.csv", tf.string, 0, tf.string, 1, delimiter=",")
    numbers = lookup.index_table_from_tensor([7, 5], 3, dtype=tf.int32)
    return [
        [pairs.lookup(words), pairs.size(), lookup.HashTable(columns, "?").lookup(tf.constant(["3", "9"]))],
        [lookup.index_table_from_file("a.csv", buckets, 3).lookup(words) for buckets in (0, 5)],
        [numbers.lookup(tf.constant([5, 6, 9])), numbers.size(), lookup.string_to_index(words, ["c", "b"], 9)],
        lookup.index_to_string_table_from_file(tf.constant("b.csv")).lookup(tf.constant([1, 8], tf.int64)),
        lookup.index_to_string(tf.constant([1, 2], tf.int64), ["a", "b"]),
    ]


PIPELINES = {
    function.__name__: function
    for function in (lines, records, unbatched, many_from_one, slices, one_shot, several_at_once, sparse_rows, tables)
}


def until_the_end(step):
    """What up to five steps give, as text."""
    seen = []
    try:
        for _ in range(STEPS):
            seen.append(repr([np.asarray(part).tolist() for part in tf.nest.flatten(step())]))
    except tf.errors.OutOfRangeError:
        seen.append("end")
    return seen
