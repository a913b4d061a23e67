import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers, serving
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
shift_spec = tf.TensorSpec([], tf.int32)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_scores(x, shift):
    return layers.dense(x, 3) + tf.cast(shift, tf.float32)


@calls.step(x_spec, shift_spec)
def evaluate(x, shift):
    scores = compute_scores(x, shift)
    return {"scores": scores}


@calls.step(x_spec, shift_spec)
def compute_outputs(x, shift):
    scores = compute_scores(x, shift)
    best = tf.reduce_max(scores, 1)
    return {"best": best}


@calls.step(x_spec, shift_spec)
def train_step(x, shift):
    scores = compute_scores(x, shift)
    optimizer.minimize(tf.reduce_mean(tf.square(scores)))


evaluate.get_concrete_function()  # creates the weights

train_step(np.eye(2), shift=1)
serving.simple_save("simple", inputs={"x": x_spec, "shift": shift_spec}, outputs=lambda x_value, shift_value: evaluate(x_value, shift_value))

builder = serving.SavedModelBuilder("built")
points_info = x_spec
signature = serving.build_signature_def(
    inputs={"points": points_info, "shift": shift_spec},
    outputs=lambda points, shift_2: compute_outputs(points, shift_2),
    method_name=tf.saved_model.PREDICT_METHOD_NAME,
)
builder.add_meta_graph_and_variables(
    [tf.saved_model.SERVING], {"rank": signature})
builder.save()
print("exported")
