"""Ops and distributions that hold no state."""
