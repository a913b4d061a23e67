"""`tf.contrib.tpu`, for running without a TPU."""

from ..graph_estimators.graph_tpu import (
    CrossShardOptimizer,
    InputPipelineConfig,
    RunConfig,
    TPUConfig,
    TPUEstimator,
    TPUEstimatorSpec,
)
