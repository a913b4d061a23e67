"""Iterators, queues, tables and data sets."""
