"""Move TensorFlow 1 repositories to native TensorFlow 2."""

__version__ = "0.5.0"
