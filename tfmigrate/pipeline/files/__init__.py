"""Takes a project from its files to the text that is migrated, and back to the bytes to write."""
