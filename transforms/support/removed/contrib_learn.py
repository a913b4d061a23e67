"""`tf.contrib.learn`: its data, and what ran the Estimators of `tf.estimator`. Its own Estimators are gone."""

import tensorflow.compat.v1 as v1

from ..estimators.estimator_specs import ModeKeys
from ..inputs import vocabulary as preprocessing
from . import learn_datasets as datasets
from . import learn_experiments as learn_runner
from .learn_experiments import Experiment, RunConfig

NanLossDuringTrainingError = v1.train.NanLossDuringTrainingError
