"""The options that the other scenarios leave at their defaults."""

import numpy as np
import tensorflow as tf
from support_harness import any_batch, cases, data, minimize, scenario, trained, unknown, v1

layers, slim, train = v1.layers, v1.contrib.slim, v1.train
rnn, legacy, seq2seq = v1.contrib.rnn, v1.contrib.legacy_seq2seq, v1.contrib.seq2seq
SYMBOLS = np.array([[1, 0, 2], [2, 2, 1]], "int32")


def clipped(weights):
    return tf.clip_by_value(weights, -0.1, 0.1)


def for_parts(*parts):
    """An initializer, a regularizer and a constraint for each."""
    kinds = {
        "initializer": v1.random_normal_initializer(0.2),
        "regularizer": slim.l1_l2_regularizer(0.1, 0.3),
        "constraint": clipped,
    }
    return {f"{part}_{kind}": value for part in parts for kind, value in kinds.items()}


def images():
    return any_batch(data(2, 5, 4, 2))


@cases(
    {
        "dense": [lambda: layers.dense(data(3, 2), 2, **for_parts("kernel", "bias"))],
        "conv": [lambda: layers.conv2d(images(), 2, 2, **for_parts("kernel", "bias"))],
        "transposed": [lambda: layers.conv2d_transpose(images(), 2, 2, **for_parts("kernel", "bias"))],
        "separable": [lambda: layers.separable_conv2d(images(), 2, 2, **for_parts("depthwise", "pointwise", "bias"))],
        "normalization": [
            lambda: layers.batch_normalization(
                images(),
                training=True,
                moving_mean_initializer=v1.constant_initializer(0.5),
                moving_variance_initializer=v1.constant_initializer(2.0),
                **for_parts("beta", "gamma"),
            )
        ],
    }
)
def weights_of_a_layer(build):
    return trained(build())


@scenario
def slim_layers():
    x, half, l2 = images(), v1.constant_initializer(0.5), slim.l2_regularizer(0.1)
    starts = {"param_initializers": {"beta": half, "gamma": half}}
    outputs = [slim.conv2d(x, 2, 2, biases_initializer=half, biases_regularizer=l2)]
    outputs += [slim.separable_conv2d(x, 2, 2, 1, pointwise_initializer=half, weights_regularizer=l2)]
    outputs += [slim.batch_norm(x, scale=True, **starts), slim.instance_norm(x, epsilon=0.1, **starts)]
    outputs += [slim.group_norm(x, 1, epsilon=0.1, mean_close_to_zero=True, **starts)]
    outputs += [slim.dropout(x, 0.6, noise_shape=[2, 1, 1, 2]), slim.one_hot_encoding(SYMBOLS, 3, 0.8, 0.1)]
    outputs += [
        slim.embed_sequence(SYMBOLS, 3, 2, initializer=half, regularizer=l2),
        slim.bias_add(x, tf.tanh, half, l2),
    ]
    outputs += [slim.apply_regularization(l2, weights_list=v1.trainable_variables()[:1])]
    return trained(outputs)


@scenario
def finding_variables():
    for name in ("a/w", "a/b", "ab/w", "c/a/w"):
        slim.model_variable(name, [1])
    every = slim.get_variables()
    found = [slim.get_variables_to_restore(include=["a/", "c"], exclude=["a/b"]), slim.get_model_variables("a", "w")]
    found += [
        slim.filter_variables(every, ["a/"], ["b$", "^c"]),
        slim.filter_variables(every, ["a/"], reg_search=False),
    ]
    return [[item.name for item in items] for items in found]


@scenario
def templates():
    def doubled(getter, *args, **kwargs):
        return 2 * getter(*args, **kwargs)

    def scaled(x):
        return x * v1.get_variable("w", [2])

    own = v1.make_template("net", scaled, unique_name_="fixed", custom_getter_=doubled)
    early = v1.make_template("net", scaled, create_scope_now_=True)
    with v1.variable_scope("later"):
        return trained([own(data(2)), own(data(2)), early(data(2))])


@scenario
def initializers():
    kinds = [v1.variance_scaling_initializer(2.0, "fan_out", way) for way in ("uniform", "untruncated_normal")]
    kinds += [v1.random_uniform_initializer(-0.3, 0.1), v1.constant_initializer([[1, 2], [3, 4]], verify_shape=True)]
    return [v1.get_variable(f"w{index}", [2, 2], initializer=kind) for index, kind in enumerate(kinds)]


@scenario
def schedules():
    step = tf.constant(3, tf.int64)
    noisy = train.noisy_linear_cosine_decay(0.1, step, 5, 0.3, 0.4, 0.7, 0.1, 0.02)
    return [noisy, train.linear_cosine_decay(0.1, step, 5, beta=0.2), train.natural_exp_decay(0.1, step, 2, 0.5, True)]


def halved(pairs):
    return [(gradient / 2, variable) for gradient, variable in pairs]


@cases(
    {
        "lazy_adam": [lambda loss, _: minimize(v1.contrib.opt.LazyAdamOptimizer(0.1, 0.5, 0.8, 0.01), loss)],
        "nadam": [lambda loss, _: minimize(v1.contrib.opt.NadamOptimizer(0.1, 0.5, 0.8, 0.01), loss)],
        "ftrl": [lambda loss, _: minimize(train.FtrlOptimizer(0.1, linear_name="line"), loss)],
        "grad_loss": [lambda loss, _: minimize(train.AdagradOptimizer(0.1), loss, grad_loss=tf.constant(-2.0))],
        "chosen": [
            lambda loss, some: v1.contrib.training.create_train_op(
                loss, train.AdagradOptimizer(0.1), None, None, some, halved, check_numerics=False
            )
        ],
        "uncounted": [
            lambda loss, some: slim.optimize_loss(
                loss, slim.get_or_create_global_step(), 0.1, "SGD", variables=some, increment_global_step=False
            )
        ],
    }
)
def training(create):
    loss = tf.reduce_sum(tf.sin(layers.dense(data(3, 2), 2)))
    return {"outputs": loss, "updates": [create(loss, v1.trainable_variables()[:1])]}


@scenario
def given_states():
    x, lengths = data(3, 4, 2) * v1.Variable(1.0), [4, 1, 2]
    states = {"initial_state_fw": data(3, 2), "initial_state_bw": data(3, 2, seed=1)}
    stacked = {"initial_states_fw": [data(3, 2)], "initial_states_bw": [data(3, 2, seed=1)], "sequence_length": lengths}

    def cell():
        return rnn.BasicRNNCell(2)

    outputs = [v1.nn.bidirectional_dynamic_rnn(cell(), cell(), x, lengths, scope="a", **states)]
    outputs += [rnn.static_bidirectional_rnn(cell(), cell(), tf.unstack(x, axis=1), scope="b", **states)]
    outputs += [rnn.stack_bidirectional_rnn([cell()], [cell()], tf.unstack(x, axis=1), scope="c", **stacked)]
    by_time = tf.transpose(x, [1, 0, 2])
    outputs += [rnn.stack_bidirectional_dynamic_rnn([cell()], [cell()], by_time, time_major=True, scope="d", **stacked)]
    return trained(outputs)


@cases(
    {
        "block": [lambda: rnn.LSTMBlockCell(3, 0.5, 0.1), (2, 3, 2)],
        "sized": [lambda: rnn.GRUBlockCell(cell_size=3), (2, 3, 2)],
        "highway": [lambda: rnn.HighwayWrapper(rnn.GRUCell(2), carry_bias_init=-0.5), (2, 3, 2)],
        "layer_norm": [lambda: rnn.LayerNormBasicLSTMCell(3, 0.3, activation=tf.sin, norm_shift=0.2), (2, 3, 2)],
        "skipping": [lambda: rnn.ConvLSTMCell(2, [3, 2, 1], 2, [2, 2], False, True, 0.3), (2, 1, 3, 2, 1)],
    }
)
def cell(make, shape):
    made, x = make(), data(*shape)[:, 0]
    return trained(made(x, tf.nest.map_structure(lambda zeros: zeros + 0.4, made.zero_state(2, tf.float32))))


@cases(
    {
        "unattended": [lambda: {"output_attention": False, "attention_layer_size": 2}],
        "own_layer": [lambda: {"attention_layer": layers.Dense(2, tf.tanh, name="mix")}],
        "own_input": [lambda: {"cell_input_fn": lambda x, attention: x * attention, "initial_cell_state": data(2, 3)}],
    }
)
def attention(options):
    memory = v1.Variable(data(2, 4, 2), name="memory") * 1.0
    mechanism = seq2seq.LuongAttention(3, memory, [4, 2], probability_fn=tf.sigmoid, score_mask_value=-1.0)
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(3), mechanism, **options())
    return trained(v1.nn.dynamic_rnn(cell, data(2, 3, 2), dtype=tf.float32)[0])


@scenario
def legacy_options():
    symbols, weights = (tf.unstack(tf.constant(each), axis=1) for each in (SYMBOLS, np.ones((2, 3), "f")))
    decoded = legacy.embedding_rnn_decoder(
        symbols, data(2, 3), rnn.GRUCell(3), 3, 2, feed_previous=True, update_embedding_for_previous=False
    )

    def model(inputs, outputs):
        return legacy.embedding_rnn_decoder(outputs, data(2, 3), rnn.BasicRNNCell(3), 3, 2, scope="bucket")

    _, losses = legacy.model_with_buckets(symbols, symbols, symbols, weights, [(2, 3)], model, per_example_loss=True)
    return trained([decoded, losses])


@scenario
def sequence_scores():
    logits = v1.Variable(data(2, 2, 3)) * 1.0
    labels = tf.SparseTensor([[0, 0], [0, 1], [0, 2], [1, 0]], [1, 0, 1, 0], [2, 3])
    too_long = v1.nn.ctc_loss(labels, logits, [2, 2], ignore_longer_outputs_than_inputs=True)
    given = v1.contrib.crf.crf_log_likelihood(logits, tf.constant(SYMBOLS[:, :2]), unknown([2, 1]), data(3, 3))
    return trained([too_long, given])


@scenario
def thresholds():
    labels, scores = tf.constant([1, 0, 1, 1, 0]), tf.constant([0.9, 0.6, 0.4, 0.7, 0.1])
    found = [v1.metrics.auc(labels, scores, thresholds=[0.65, 0.3]), v1.metrics.auc(labels, scores, num_thresholds=4)]
    found += [v1.metrics.sensitivity_at_specificity(labels, scores, 0.5, num_thresholds=5)]
    return {"outputs": [value for value, _ in found], "updates": [update for _, update in found]}


@scenario
def scaled_normal():
    kind, loc = v1.contrib.distributions.MultivariateNormalDiag, v1.Variable(data(3, 2)) * 1.0
    made = [kind(loc, scale_identity_multiplier=[0.5, 1.0, 2.0]), kind(loc, [1.0, 2.0], 0.5, validate_args=True)]
    return trained([[each.log_prob(data(3, 2, seed=1)), each.entropy(), each.stddev()] for each in made])
