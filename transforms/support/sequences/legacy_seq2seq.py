"""Sequence models and losses that take a list with one tensor for each time step."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import tensorflow as tf

from ..networks.layer_ops import choose
from ..state.weight_store import store
from .cell_wrappers import EmbeddingWrapper, OutputProjectionWrapper, linear
from .rnn import static_rnn


def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Any:
    def cross_entropy(labels: Any, logits: Any) -> Any:
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(labels, [-1]), logits)

    loss_of, steps = softmax_loss_function or cross_entropy, zip(logits, targets, weights, strict=True)
    total = tf.add_n([loss_of(labels=target, logits=logit) * weight for logit, target, weight in steps])
    return total / (tf.add_n(weights) + 1e-12) if average_across_timesteps else total


def sequence_loss(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Any:
    losses = sequence_loss_by_example(logits, targets, weights, average_across_timesteps, softmax_loss_function)
    total = tf.reduce_sum(losses)
    return total / tf.cast(tf.shape(targets[0])[0], total.dtype) if average_across_batch else total


def _decode(inputs: Iterable[Any], carried: Any, step: Any, loop_function: Any) -> Any:
    outputs: list[Any] = []
    for time, current in enumerate(inputs):
        if outputs and loop_function is not None:
            with store.scope("loop_function", reuse=True):
                current = loop_function(outputs[-1], time)
        output, carried = step(current, carried)
        outputs.append(output)
        store.current_scope().reuse_variables()
    return outputs, carried


def rnn_decoder(
    decoder_inputs: Iterable[Any], initial_state: Any, cell: Any, loop_function: Any = None, scope: Any = None
) -> Any:
    """With `loop_function(output, time)`, every input but the first is made from the output before it."""
    with store.scope(scope or "rnn_decoder"):
        return _decode(decoder_inputs, initial_state, cell, loop_function)


def basic_rnn_seq2seq(
    encoder_inputs: Any, decoder_inputs: Any, cell: Any, dtype: Any = tf.float32, scope: Any = None
) -> Any:
    with store.scope(scope or "basic_rnn_seq2seq"):
        _, state = static_rnn(copy.deepcopy(cell), encoder_inputs, dtype=dtype)
        return rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    loop_function: Any = None,
    dtype: Any = tf.float32,
    scope: Any = None,
) -> Any:
    with store.scope("combined_tied_rnn_seq2seq") as opened:
        _, state = static_rnn(cell, encoder_inputs, dtype=dtype, scope=scope or "tied_rnn_seq2seq")
        opened.reuse_variables()
        return rnn_decoder(decoder_inputs, state, cell, loop_function, scope or "tied_rnn_seq2seq")


def attention_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    attention_states: Any,
    cell: Any,
    output_size: int | None = None,
    num_heads: int = 1,
    loop_function: Any = None,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Any:
    """After each step, the state picks a weighted sum of `attention_states` for the output and the next input."""
    memory = tf.convert_to_tensor(attention_states)
    size = memory.shape[2]
    heads: list[Any] = []

    def attend(state: Any) -> list[Any]:
        contexts = []
        for number, (keys, direction) in enumerate(heads):
            with store.scope(f"Attention_{number}"):
                scores = tf.reduce_sum(direction * tf.tanh(keys + linear(state, size, True)[:, None]), 2)
            shares = tf.cast(tf.nn.softmax(tf.cast(scores, tf.float32)), memory.dtype)
            contexts.append(tf.reduce_sum(shares[:, :, None] * memory, 1))
        return contexts

    def step(inputs: Any, carried: Any) -> Any:
        state, contexts = carried
        output, state = cell(linear([inputs, *contexts], inputs.shape[1], True), state)
        with store.scope(store.current_scope(), reuse=initial_state_attention):
            contexts = attend(state)
        with store.scope("AttnOutputProjection"):
            return linear([output, *contexts], output_size or cell.output_size, True), (state, contexts)

    with store.scope(scope or "attention_decoder", dtype=dtype):
        for number in range(num_heads):
            keys = tf.tensordot(memory, store.get(f"AttnW_{number}", [1, 1, size, size])[0, 0], 1)
            heads.append((keys, store.get(f"AttnV_{number}", [size])))
        blank = tf.zeros([tf.shape(decoder_inputs[0])[0], size], memory.dtype)
        contexts = attend(initial_state) if initial_state_attention else [blank] * num_heads
        outputs, (state, _) = _decode(decoder_inputs, (initial_state, contexts), step, loop_function)
    return outputs, state


def _embedded(inputs: Any, shape: list[int], projection: Any, feed_previous: bool, trains: bool) -> Any:
    """The embedded inputs, and the loop function that feeds the likeliest symbol back."""
    table = store.get("embedding", shape)

    def embed_likeliest(output: Any, _: int) -> Any:
        logits = output if projection is None else tf.matmul(output, projection[0]) + projection[1]
        embedded = tf.gather(table, tf.argmax(logits, 1))
        return embedded if trains else tf.stop_gradient(embedded)

    return [tf.gather(table, symbols) for symbols in inputs], embed_likeliest if feed_previous else None


def embedding_rnn_decoder(
    decoder_inputs: Any,
    initial_state: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    scope: Any = None,
) -> Any:
    with store.scope(scope or "embedding_rnn_decoder"):
        shape = [num_symbols, embedding_size]
        inputs, loop = _embedded(decoder_inputs, shape, output_projection, feed_previous, update_embedding_for_previous)
        return rnn_decoder(inputs, initial_state, cell, loop)


def embedding_attention_decoder(
    decoder_inputs: Any,
    initial_state: Any,
    attention_states: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_size: int | None = None,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Any:
    with store.scope(scope or "embedding_attention_decoder", dtype=dtype):
        shape = [num_symbols, embedding_size]
        inputs, loop = _embedded(decoder_inputs, shape, output_projection, feed_previous, update_embedding_for_previous)
        return attention_decoder(
            inputs,
            initial_state,
            attention_states,
            cell,
            output_size,
            num_heads,
            loop,
            None,
            None,
            initial_state_attention,
        )


def _encode_symbols(cell: Any, inputs: Any, symbols: int, size: int) -> Any:
    return static_rnn(EmbeddingWrapper(copy.deepcopy(cell), symbols, size), inputs, dtype=store.current_scope().dtype)


def _for_either(feed_previous: Any, decoder: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Where a tensor decides, the symbols that are fed back do not train the embedding."""

    def decode(feeds: bool) -> Any:
        trains = not tf.is_tensor(feed_previous)
        with store.scope(store.current_scope(), reuse=not trains and not feeds):
            return decoder(*args, feed_previous=feeds, update_embedding_for_previous=trains, **options)

    return choose(feed_previous, lambda: decode(True), lambda: decode(False))


def embedding_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Any:
    with store.scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
        _, state = _encode_symbols(cell, encoder_inputs, num_encoder_symbols, embedding_size)
        cell = OutputProjectionWrapper(cell, num_decoder_symbols) if output_projection is None else cell
        arguments = (decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection)
        return _for_either(feed_previous, embedding_rnn_decoder, *arguments)


def embedding_attention_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Any:
    with store.scope(scope or "embedding_attention_seq2seq", dtype=dtype):
        outputs, state = _encode_symbols(cell, encoder_inputs, num_encoder_symbols, embedding_size)
        cell = OutputProjectionWrapper(cell, num_decoder_symbols) if output_projection is None else cell
        arguments = (decoder_inputs, state, tf.stack(outputs, 1), cell, num_decoder_symbols, embedding_size, num_heads)
        options = {"output_projection": output_projection, "initial_state_attention": initial_state_attention}
        return _for_either(feed_previous, embedding_attention_decoder, *arguments, **options)


def model_with_buckets(
    encoder_inputs: Any,
    decoder_inputs: Any,
    targets: Any,
    weights: Any,
    buckets: Sequence[tuple[int, int]],
    seq2seq: Any,
    softmax_loss_function: Any = None,
    per_example_loss: bool = False,
    name: str | None = None,
) -> Any:
    """The outputs and the loss of one model for each pair of input and output lengths."""
    if len(encoder_inputs) < buckets[-1][0] or min(len(targets), len(weights)) < buckets[-1][1]:
        raise ValueError(f"There are too few time steps for the last bucket, {buckets[-1]}.")
    loss_of: Any = sequence_loss_by_example if per_example_loss else sequence_loss
    outputs, losses = [], []
    with store.name_scope(name, "model_with_buckets"):
        for number, (read, written) in enumerate(buckets):
            with store.scope(store.current_scope(), reuse=number > 0):
                logits, _ = seq2seq(encoder_inputs[:read], decoder_inputs[:written])
                outputs.append(logits)
                losses.append(
                    loss_of(logits, targets[:written], weights[:written], softmax_loss_function=softmax_loss_function)
                )
    return outputs, losses
