"""The old side, which records, and the new side, which follows that record."""
