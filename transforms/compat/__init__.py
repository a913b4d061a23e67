"""The fallback: keeps a TF1 program as it is, and runs it through `tensorflow.compat.v1`."""

from tfmigrate.transforms.compat.fallback import Mode, rewrite_compat

__all__ = ["Mode", "rewrite_compat"]
