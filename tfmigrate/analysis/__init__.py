"""Facts about a project: names, values and graphs. Nothing here edits code."""
