"""The engine of traced programs: records building code, and cuts steps out of the record."""
