"""Rewrites that are local to one name or call, and need nothing but the text of one file."""

from tfmigrate.transforms.api.eager_mode import runs_eagerly
from tfmigrate.transforms.api.to_tf2 import check_api, rewrite_native, shows_tf2, tf1_files
from tfmigrate.transforms.editing.comments import comments_in
from tfmigrate.transforms.libraries.other_libraries import may_matter

__all__ = [
    "check_api",
    "comments_in",
    "may_matter",
    "rewrite_native",
    "runs_eagerly",
    "shows_tf2",
    "tf1_files",
]
