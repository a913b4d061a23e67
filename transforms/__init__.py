"""The rewrites. Installed as tfmigrate.transforms."""
