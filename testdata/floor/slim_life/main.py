import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


slim = tf.contrib.slim
with tf.Session() as sess, tf.python_io.TFRecordWriter("pictures.tfrecord") as writer:
    for number in range(6):
        picture = sess.run(tf.image.encode_png(np.uint8(127 + 127 * np.roll(wave(4, 4, 3), number))))
        feature = {
            "image/encoded": {"bytes_list": {"value": [picture]}},
            "label": {"int64_list": {"value": [number % 2]}},
            **{"box/" + side: {"float_list": {"value": [number, len(side)]}} for side in ("ymin", "xmin", "ymax", "xmax")},
        }
        writer.write(tf.train.Example(features={"feature": {key: tf.train.Feature(**value) for key, value in feature.items()}}).SerializeToString())


def network(training):
    tf.reset_default_graph()
    decoders = slim.tfexample_decoder
    features = {
        "image/encoded": tf.FixedLenFeature((), tf.string),
        "image/format": tf.FixedLenFeature((), tf.string, "png"),
        "label": tf.FixedLenFeature([], tf.int64),
        **{"box/" + side: tf.VarLenFeature(tf.float32) for side in ("ymin", "xmin", "ymax", "xmax")},
    }
    items = {"image": decoders.Image(shape=[4, 4, 3]), "label": decoders.Tensor("label"), "box": decoders.BoundingBox(prefix="box/")}
    dataset = slim.dataset.Dataset("*.tfrecord", tf.TFRecordReader, decoders.TFExampleDecoder(features, items), 6, {})
    image, label, box = slim.dataset_data_provider.DatasetDataProvider(dataset, shuffle=False).get(["image", "label", "box"])
    batch = tf.train.batch([tf.to_float(image) / 255, label, tf.reshape(box, [2, 4])], 3)
    images, labels, boxes = slim.prefetch_queue.prefetch_queue(batch).dequeue()
    start = tf.constant_initializer(wave(24))
    with slim.arg_scope([slim.conv2d, slim.fully_connected], weights_initializer=start, weights_regularizer=slim.l2_regularizer(0.1)):
        maps = slim.conv2d(images, 2, 2, normalizer_fn=slim.batch_norm, normalizer_params={"is_training": training, "decay": 0.5})
        logits = slim.fully_connected(slim.flatten(maps), 2, None)
    return logits, labels, boxes


def step(sess, *args):
    loss, should_stop = slim.learning.train_step(sess, *args)
    show("loss", loss)
    return loss, should_stop


for last in (2, 4):
    logits, labels, _ = network(True)
    slim.losses.sparse_softmax_cross_entropy(logits, labels)
    train = slim.learning.create_train_op(slim.losses.get_total_loss(), tf.train.MomentumOptimizer(0.1, 0.9), clip_gradient_norm=0.5)
    show("final", slim.learning.train(train, "run", step, number_of_steps=last, summary_op=None))

logits, labels, boxes = network(False)
values, updates = slim.metrics.aggregate_metric_map({
    "accuracy": slim.metrics.streaming_accuracy(tf.argmax(logits, 1), labels),
    "boxes": slim.metrics.streaming_mean(boxes),
    "error": slim.metrics.streaming_mean_squared_error(logits[:, 0], tf.to_float(labels)),
    "recall": slim.metrics.streaming_recall_at_k(logits, labels, 1),
    "pearson": slim.metrics.streaming_pearson_correlation(logits[:, 0], logits[:, 1]),
    "all": slim.metrics.streaming_concat(logits),
})
slim.summaries.add_scalar_summary(values["accuracy"], "accuracy", "eval")
slim.get_or_create_global_step()
path = tf.train.latest_checkpoint("run")
show(path, slim.evaluation.evaluate_once("", path, "eval", 2, eval_op=list(updates.values()), final_op=values))
show("again", slim.evaluation.evaluation_loop("", "run", "eval", 1, eval_op=updates["error"], final_op=values["error"], max_number_of_evaluations=1))
restore = slim.assign_from_checkpoint_fn(path, slim.get_variables_to_restore(exclude=["fully"]), ignore_missing_vars=True)
assign, feed = slim.assign_from_checkpoint(path, slim.get_variables("fully"))
with tf.Session() as sess, slim.queues.QueueRunners(sess):
    restore(sess)
    sess.run(assign, feed)
    show("restored", sess.run(logits))
