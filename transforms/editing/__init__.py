"""Edits that are collected against ast nodes and applied to a libcst tree."""
