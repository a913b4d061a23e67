import numpy as np
import tensorflow as tf
from keras import backend as K
from tensorflow.keras.layers import LSTM

x = tf.placeholder(tf.float32, [None, 2, 2])
y = LSTM(1, kernel_initializer="ones", recurrent_initializer="ones")(x)
session = K.get_session()
session.run(tf.global_variables_initializer())
results = {"y": session.run(y, {x: np.eye(2)[None]})}
