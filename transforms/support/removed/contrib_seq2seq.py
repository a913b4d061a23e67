"""`tf.contrib.seq2seq`, with the private names that projects build their own attention from."""

from ..sequences import attention
from ..sequences.attention import (
    AttentionMechanism,
    AttentionWrapper,
    AttentionWrapperState,
    BahdanauAttention,
    LuongAttention,
    hardmax,
)
from ..sequences.beam_search import (
    BeamSearchDecoder,
    BeamSearchDecoderOutput,
    BeamSearchDecoderState,
    FinalBeamSearchDecoderOutput,
    gather_tree,
    gather_tree_from_array,
)
from ..sequences.monotonic import (
    BahdanauMonotonicAttention,
    LuongMonotonicAttention,
    monotonic_attention,
    safe_cumprod,
)
from ..sequences.seq2seq import (
    BasicDecoder,
    BasicDecoderOutput,
    CustomHelper,
    Decoder,
    GreedyEmbeddingHelper,
    Helper,
    InferenceHelper,
    SampleEmbeddingHelper,
    ScheduledEmbeddingTrainingHelper,
    ScheduledOutputTrainingHelper,
    TrainingHelper,
    dynamic_decode,
    sequence_loss,
    tile_batch,
)
from ..state import graph_store

_BaseAttentionMechanism = attention.BaseAttention
_bahdanau_score = attention.bahdanau_score
_compute_attention = attention.compute_attention
_luong_score = attention.luong_score
_maybe_mask_score = attention.mask_scores
_prepare_memory = attention.mask_memory
