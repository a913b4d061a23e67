import numpy as np
import tensorflow as tf

x = np.cos(np.arange(12, dtype=np.float32)).reshape(4, 3)
y = np.eye(2, dtype=np.float32)[[0, 1, 1, 0]]

weights = tf.keras.initializers.Constant([[1.0, 0.0], [0.0, 1.0], [0.5, 0.0]])
model = tf.keras.Sequential([tf.keras.layers.Dense(2, "softmax", input_shape=(3,), kernel_initializer=weights)])
model.compile(tf.keras.optimizers.SGD(0.5), "categorical_crossentropy", metrics=["accuracy", "mae", "mse"])
log = model.fit(x, y, epochs=2, validation_data=(x, y), verbose=0).history

results = {"accuracy": np.float32(log["val_acc"]), "error": np.float32(log.get("mean_absolute_error"))}
