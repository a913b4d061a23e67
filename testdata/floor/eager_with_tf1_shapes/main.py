import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


tf.enable_eager_execution()
tfe = tf.contrib.eager
x = tf.constant(wave(2, 3))
print(x.shape[1].value, x == tf.identity(x), len({x: 1}))
show("slope", tfe.gradients_function(lambda value: value**3)(2.0), tfe.num_gpus())
show("rows", list(tfe.Iterator(tf.data.Dataset.from_tensor_slices(x))))
step = tf.train.get_or_create_global_step()
writer = tf.contrib.summary.create_file_writer("events")
with writer.as_default(), tf.contrib.summary.record_summaries_every_n_global_steps(2):
    for number in range(4):
        tf.contrib.summary.scalar("loss", 0.5**number)
        step.assign_add(1)
writer.close()
events = tf.train.summary_iterator(tf.gfile.Glob("events/*")[0])
print([(event.step, value.tag, value.simple_value) for event in events for value in event.summary.value])
