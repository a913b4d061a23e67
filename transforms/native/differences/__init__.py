"""Makes up for what TensorFlow 2 does otherwise than a graph did."""
