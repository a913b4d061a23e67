"""`tf.contrib.summary`. TensorFlow still has these, beside the summaries of TF2."""

from tensorflow.python.ops import summary_ops_v2
from tensorflow.python.ops.summary_ops_v2 import (
    SummaryWriter,
    always_record_summaries,
    audio,
    create_file_writer,
    create_summary_file_writer,
    eval_dir,
    generic,
    histogram,
    image,
    import_event,
    initialize,
    never_record_summaries,
    record_summaries_every_n_global_steps,
    scalar,
    summary_writer_initializer_op,
)

all_summary_ops = summary_ops_v2.all_v2_summary_ops
flush = summary_ops_v2.legacy_raw_flush
graph = summary_ops_v2.graph_v1
should_record_summaries = summary_ops_v2._legacy_contrib_should_record_summaries
