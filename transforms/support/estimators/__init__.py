"""Estimators, with their inputs, heads and exports."""
