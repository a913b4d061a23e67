"""Checkpoints, summaries and SavedModels."""
