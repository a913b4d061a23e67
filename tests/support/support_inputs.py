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


PIPELINES = {function.__name__: function for function in (lines, records, unbatched, many_from_one, slices, one_shot)}


def until_the_end(step):
    """What up to five steps give, as text."""
    seen = []
    try:
        for _ in range(STEPS):
            seen.append(repr([np.asarray(part).tolist() for part in tf.nest.flatten(step())]))
    except tf.errors.OutOfRangeError:
        seen.append("end")
    return seen
