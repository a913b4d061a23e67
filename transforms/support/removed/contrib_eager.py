"""`tf.contrib.eager`."""

from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1
from tensorflow.python.eager import backprop
from tensorflow.python.ops import variable_scope

from ..networks.eager import Network, implicit_gradients, implicit_value_and_gradients

EagerVariableStore = variable_scope.EagerVariableStore
custom_gradient = tf.custom_gradient
defun = tf.function
gradients_function = backprop.gradients_function
make_template = v1.make_template
value_and_gradients_function = backprop.val_and_grad_function


def Iterator(dataset: Any) -> Any:
    return iter(dataset)


def num_gpus() -> int:
    return len(tf.config.list_logical_devices("GPU"))


def list_devices() -> list[str]:
    return [device.name for device in tf.config.list_logical_devices()]
