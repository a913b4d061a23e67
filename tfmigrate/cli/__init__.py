"""The `tfmigrate` command."""

from tfmigrate.cli.app import main

__all__ = ["main"]
