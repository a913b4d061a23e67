"""`tf.layers`, `contrib.layers` and slim."""

import numpy as np
import tensorflow as tf
from support_harness import any_batch, cases, data, scenario, trained, unknown, v1

layers, slim = v1.layers, v1.contrib.slim


def images(channels=2, seed=0):
    return any_batch(data(2, 5, 4, channels, seed=seed))


@scenario
def dense_names():
    x, l2 = any_batch(data(3, 2)), slim.l2_regularizer(0.1)
    outputs = [layers.dense(x, 2), layers.dense(x, 3, "relu", False), layers.dense(data(2, 3, 2), units=2.0)]
    outputs += [layers.dense(x, 2, reuse=True), layers.dense(data(2, 2, dtype="float64"), 1, tf.tanh, name="a/b")]
    for reuse in (None, True):
        with v1.variable_scope("net", reuse=reuse, initializer=v1.random_normal_initializer()):
            outputs.append(layers.dense(layers.dense(x, 2, kernel_regularizer=l2), 1, bias_initializer=None))
    for _ in range(2):
        outputs.append(layers.dense(x, 2, name="auto", reuse=v1.AUTO_REUSE, activity_regularizer=l2))
        with v1.name_scope("ignored"):
            outputs.append(layers.dense(x, 1, trainable=False, kernel_initializer="ones"))
    outputs.append(layers.dense(x, 2, kernel_constraint=lambda w: tf.clip_by_value(w, -0.1, 0.1)))
    return trained(outputs)


@scenario
def layer_objects():
    class Scaled(layers.Layer):
        def build(self, shape):
            self.gain = self.add_variable("gain", [int(shape[-1])])
            self.inner = layers.Dense(2)

        def call(self, x):
            return self.inner(x * self.gain) + v1.get_variable("shift", [2])

    x, shared, late = data(3, 2), layers.Dense(2, tf.tanh), layers.Dense(1, name="head")
    with v1.variable_scope("first"):
        outputs = [shared(shared.apply(x)), Scaled()(x), Scaled()(x)]
    outputs += [late(shared(x)), layers.Dropout(0.4)(x, training=True), layers.Flatten()(images())]
    outputs += [layers.Conv2D(2, 3)(images()), layers.MaxPooling2D(2, 1)(images())]
    result = trained(outputs)
    result["outputs"] += [shared.scope_name, shared.kernel.name, [item.name for item in late.trainable_variables]]
    return result


@cases(
    {
        "1d": [lambda: layers.conv1d(data(2, 6, 2), 2, 3, 2, "same")],
        "1d_causal": [lambda: layers.conv1d(data(2, 6, 2), 2, 2, padding="causal", dilation_rate=2)],
        "2d": [lambda: layers.conv2d(layers.conv2d(images(), 3, [3, 2], (2, 1), "SAME", activation=tf.nn.elu), 1, 1)],
        "2d_dilated": [lambda: layers.conv2d(images(), 2, 2, padding="same", dilation_rate=2, use_bias=False)],
        "3d": [lambda: layers.conv3d(data(1, 3, 3, 3, 2), 2, 2)],
        "transposed": [lambda: [layers.conv2d_transpose(images(), 3, 3, 2, pad) for pad in ("same", "valid")]],
        "transposed_positional": [
            lambda: layers.conv2d_transpose(images(), 1, 1, 2, "valid", "channels_last", tf.tanh)
        ],
        "transposed_3d": [lambda: layers.conv3d_transpose(data(1, 2, 2, 2, 2), 1, 2, (2, 2, 2))],
        "separable": [lambda: layers.separable_conv2d(images(), 3, 2, 2, depth_multiplier=2)],
        "separable_1d": [lambda: layers.separable_conv1d(data(2, 6, 2), 3, 2, padding="same", dilation_rate=2)],
        "slim": [lambda: slim.conv2d(slim.conv2d(images(), 3, [3, 2], 2), 2, 2, rate=2, activation_fn=None)],
        "slim_1d": [lambda: slim.conv1d(data(2, 6, 2), 2, 3, padding="VALID", biases_initializer=None)],
        "slim_3d": [lambda: slim.conv3d_transpose(slim.conv3d(data(1, 3, 3, 3, 2), 2, 2), 1, 2, 2)],
        "slim_transposed": [lambda: slim.conv2d_transpose(images(), 3, 3, stride=2, padding="VALID")],
        "slim_separable": [lambda: [slim.separable_conv2d(images(), size, 2, 2) for size in (None, 3)]],
    }
)
def convolution(build):
    return trained(build())


@scenario
def without_weights():
    x = images() * v1.Variable(1.5)
    outputs = [layers.max_pooling2d(x, 2, 2), layers.average_pooling2d(x, [3, 2], 2, "same"), layers.flatten(x)]
    outputs += [layers.max_pooling1d(x[:, :, 0], 2, 1), layers.average_pooling3d(x[:, None], [1, 2, 2], 1)]
    outputs += [
        layers.dropout(x),
        layers.dropout(x, 0.3, training=True),
        layers.dropout(x, 0.3, [None, 1, 1, 2], 1, True),
    ]
    outputs += [layers.dropout(x, unknown(0.3), training=unknown(flag)) for flag in (True, False)]
    outputs += [slim.max_pool2d(x, 3), slim.avg_pool2d(x, [2, 2], 1, "SAME"), slim.flatten(x), slim.softmax(x)]
    outputs += [slim.dropout(x, 0.7), slim.dropout(x, is_training=False), slim.unit_norm(x, 3)]
    outputs += [slim.max_pool3d(x[:, None], [1, 2, 2]), slim.one_hot_encoding(tf.constant([2, 0]), 3)]
    return trained(outputs)


@cases(
    {"true": [lambda: True], "false": [lambda: False], "on": [lambda: unknown(True)], "off": [lambda: unknown(False)]}
)
def batch_normalization(training):
    x = images() * v1.Variable(1.5)
    settings = [(x, {}), (x[:, 0, 0], {"momentum": 0.8}), (x, {"fused": False, "scale": False}), (x[:, 0], {"axis": 1})]
    settings += [(x, {"epsilon": 1e-8, "center": False}), (x, {"trainable": False})]
    return trained([layers.batch_normalization(inputs, training=training(), **options) for inputs, options in settings])


@cases({"true": [lambda: True], "false": [lambda: False], "on": [lambda: unknown(True)]})
def batch_norm(training):
    x = images() * v1.Variable(1.5)
    rows, l2 = tf.reshape(x, [-1, 2]), {"gamma": slim.l2_regularizer(0.1)}
    settings = [(x, {}), (rows, {"scale": True}), (x[:, 0], {"scale": True, "activation_fn": tf.nn.relu})]
    settings += [(x, {"scale": True, "param_regularizers": l2}), (rows, {"fused": False}), (x, {"trainable": False})]
    settings += [(x, {"zero_debias_moving_mean": True}), (x[:, 0], {"updates_collections": ["update_ops"]})]
    return trained([slim.batch_norm(inputs, 0.9, is_training=training(), **options) for inputs, options in settings])


@scenario
def batch_norm_in_place():
    return [
        slim.batch_norm(x, 0.9, updates_collections=None, scale=True) for x in (images(), data(3, 2), data(2, 3, 2))
    ]


@scenario
def other_norms():
    x = images() * v1.Variable(1.5)
    outputs = [slim.layer_norm(x), slim.layer_norm(x, scale=False, begin_norm_axis=-1), slim.instance_norm(x)]
    wide = tf.concat([x, tf.sin(x)], -1)
    outputs += [slim.group_norm(wide, 2), slim.group_norm(wide, 2, 2, [1, 3]), slim.maxout(wide, 2), slim.elu(x, 1)]
    return trained([*outputs, slim.layer_norm(x[:, 0], begin_params_axis=1, activation_fn=tf.tanh), slim.bias_add(x)])


@scenario
def fully_connected():
    x, ids = any_batch(data(3, 2)), tf.constant([[0, 2], [2, 2]])
    outputs = [slim.fully_connected(x, 3), slim.fully_connected(data(2, 3, 2), 1, None), slim.linear(x, 2)]
    for reuse in (False, True):
        with v1.variable_scope("net", reuse=reuse, regularizer=slim.l1_regularizer(0.1)):
            outputs.append(slim.fully_connected(slim.relu(x, 2), 2, weights_regularizer=slim.l2_regularizer(0.2)))
    outputs.append(
        slim.fully_connected(x, 2, normalizer_fn=slim.batch_norm, variables_collections=["mine"], scope="fc")
    )
    outputs += [slim.embed_sequence(ids, 3, 2), slim.embed_sequence(ids, 4, 2, unique=True)]
    result = trained(outputs)
    result["outputs"] += [[item.name for item in found] for found in (v1.get_collection("mine"), v1.model_variables())]
    return result


@scenario
def arg_scopes():
    @slim.add_arg_scope
    def block(x, depth=1, scope=None):
        return slim.conv2d(x, depth, 1, scope=scope)

    def defaults():
        norm = {"normalizer_fn": slim.batch_norm, "normalizer_params": {"decay": 0.9}}
        with slim.arg_scope([slim.conv2d, slim.fully_connected], weights_regularizer=slim.l2_regularizer(0.1)):  # noqa: SIM117
            with slim.arg_scope([slim.conv2d], padding="VALID", **norm) as scope:
                return scope

    with slim.arg_scope(defaults()), v1.variable_scope("net"), slim.arg_scope([block], depth=2):  # noqa: SIM117
        with slim.arg_scope([slim.conv2d, slim.max_pool2d, slim.fully_connected], outputs_collections="ends"):
            x = slim.repeat(images(), 2, slim.conv2d, 2, [2, 1], scope="conv1")
            x = slim.repeat(block(x), 1, slim.conv2d, 2, 1, normalizer_fn=None, activation_fn=tf.tanh)
            x = slim.flatten(slim.max_pool2d(x, 2, scope="pool"))
            x = slim.stack(x, slim.fully_connected, [3, 2], scope="fc")
            ends = slim.utils.convert_collection_to_dict("ends")
    result = trained([x, ends["net/pool"]])
    found = [slim.get_variables_to_restore(exclude=["net/conv1"]), slim.get_variables_by_name("biases")]
    found += [slim.get_trainable_variables("net/fc", "weights"), slim.filter_variables(slim.get_variables(), ["mean"])]
    result["outputs"].append(slim.model_analyzer.analyze_vars(v1.trainable_variables()))
    result["outputs"] += [list(ends), *([item.name for item in items] for items in found)]
    return result


@scenario
def slim_losses():
    logits, labels, weights = slim.model_variable("w", [3, 2]) * 1.0, np.eye(2, dtype="f")[[0, 1, 1]], [2.0, 0.0, 0.5]
    losses, labels = slim.losses, tf.constant(labels)
    outputs = [
        losses.softmax_cross_entropy(logits, labels, weights, 0.1),
        losses.mean_squared_error(logits, labels, weights),
    ]
    outputs += [losses.sigmoid_cross_entropy(logits, labels, 2.0), losses.absolute_difference(logits, labels, labels)]
    outputs += [losses.log_loss(tf.sigmoid(logits), labels), losses.hinge_loss(logits, labels)]
    outputs += [losses.sparse_softmax_cross_entropy(logits, tf.constant([[0], [1], [1]]), np.reshape(weights, [3, 1]))]
    return trained([*outputs, losses.compute_weighted_loss(logits, weights), losses.get_total_loss()])


def decay(rate, step):
    return v1.train.exponential_decay(rate, step, 1, 0.5)


@cases(
    {
        "slim": [
            lambda loss: slim.learning.create_train_op(
                loss, v1.train.AdamOptimizer(0.1), clip_gradient_norm=0.1, gradient_multipliers={"dense/kernel": 2.0}
            )
        ],
        "contrib": [lambda loss: v1.contrib.training.create_train_op(loss, v1.train.AdagradOptimizer(0.1), None, [])],
        "optimize": [
            lambda loss: slim.optimize_loss(
                loss, slim.get_or_create_global_step(), 0.1, "Adam", 0.01, {"dense/kernel:0": 2.0}, 0.5, decay
            )
        ],
        "optimize_class": [lambda loss: slim.optimize_loss(loss, None, tf.constant(0.1), v1.train.RMSPropOptimizer)],
    }
)
def train_op(create):
    loss = tf.reduce_sum(tf.sin(layers.batch_normalization(layers.dense(data(3, 2), 2, use_bias=False), training=True)))
    return {"outputs": loss, "updates": [create(loss)], "results": 1}


@cases({"nearest": ["NEAREST"], "bilinear": ["bilinear"]})
def image_transforms(way):
    image, pictures = v1.contrib.image, any_batch(v1.Variable(data(2, 5, 4, 2)) * 1.0)
    turn = image.angles_to_projective_transforms(0.4, 5.0, 4.0)
    both = image.compose_transforms(
        turn, image.translations_to_projective_transforms([0.7, -1]), [1, 0, 0, 0, 1, 0, 0.05, 0]
    )
    outputs = [image.rotate(pictures, [0.3, -2.0], way), image.rotate(pictures[0, ..., 0], 1.0, way), both]
    outputs += [image.translate(pictures[1], [1.3, -0.6], way), image.transform(pictures, both, way, [3, 6])]
    return trained(outputs)
