"""The `.tfmigrate` folder: original files, and the record of rewrites."""
