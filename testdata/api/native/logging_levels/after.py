import logging

import tensorflow as tf

from tf_support import utilities

logger = tf.get_logger().getChild(__name__)

tf.get_logger().setLevel("WARNING")
logger.info("log: hidden")
logger.warning("log: %d left", 2)
tf.get_logger().setLevel("INFO")
logger.debug("log: hidden too")
logger.log(logging.ERROR, "log: by level")
for step in range(4):
    utilities.log_first_n(logging.INFO, "log: early %d", 1, step)
for step in range(5):
    utilities.log_every_n(logging.INFO, "log: step %d", 2, step)
logger.critical("log: does not end the program")
print(tf.get_logger().getEffectiveLevel(), f"{logging.DEBUG}")
