"""What Keras 2 did, where Keras 3 dropped or changed it."""

from typing import Any

import tensorflow as tf


def hard_sigmoid(x: Any) -> Any:
    """Has a slope of 1/5, where Keras 3's has 1/6."""
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


def predict_classes(model: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    scores = model.predict(x, batch_size=batch_size, verbose=verbose)
    return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")


def predict_proba(model: Any, *args: Any, **options: Any) -> Any:
    """The models of other libraries still have the method."""
    return getattr(model, "predict_proba", model.predict)(*args, **options)


def reset_states(owner: Any) -> None:
    """Resets a metric, a recurrent layer, or the stateful layers of a model."""
    if hasattr(owner, "reset_states"):
        owner.reset_states()
    elif hasattr(owner, "reset_state"):
        owner.reset_state()
    else:
        for layer in owner.layers:
            if getattr(layer, "stateful", False) or hasattr(layer, "layers"):
                reset_states(layer)
