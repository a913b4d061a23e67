"""Rewrites that are local to one name or call, and need nothing but the text of one file."""

from tfmigrate.transforms.api.comments import comments_in
from tfmigrate.transforms.api.eager_mode import runs_eagerly
from tfmigrate.transforms.api.graph_names import GRAPH_NAMES
from tfmigrate.transforms.api.native import check_api, rewrite_native, shows_tf1, shows_tf2, tf1_files
from tfmigrate.transforms.api.neighbourhood import neighbours
from tfmigrate.transforms.api.other_libraries import may_matter
from tfmigrate.transforms.api.plan import Rewritten
from tfmigrate.transforms.api.spellings import public_name

__all__ = [
    "GRAPH_NAMES",
    "Rewritten",
    "check_api",
    "comments_in",
    "may_matter",
    "neighbours",
    "public_name",
    "rewrite_native",
    "runs_eagerly",
    "shows_tf1",
    "shows_tf2",
    "tf1_files",
]
