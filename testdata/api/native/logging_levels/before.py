import tensorflow as tf

tf.logging.set_verbosity(tf.logging.WARN)
tf.logging.info("log: hidden")
tf.logging.warn("log: %d left", 2)
tf.logging.set_verbosity(tf.logging.INFO)
tf.logging.debug("log: hidden too")
tf.logging.log(tf.logging.ERROR, "log: by level")
for step in range(4):
    tf.logging.log_first_n(tf.logging.INFO, "log: early %d", 1, step)
for step in range(5):
    tf.logging.log_every_n(tf.logging.INFO, "log: step %d", 2, step)
tf.logging.fatal("log: does not end the program")
print(tf.logging.get_verbosity(), f"{tf.logging.DEBUG}")
