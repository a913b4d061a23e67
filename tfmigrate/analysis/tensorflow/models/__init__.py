"""What the functions of TensorFlow, Python and other libraries do to abstract values."""
