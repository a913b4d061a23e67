"""Reads and edits the files that pin a project's dependencies."""
