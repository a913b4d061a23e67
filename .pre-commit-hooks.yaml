- id: tfmigrate
  name: tfmigrate
  description: Fails while any program is neither native nor traced, or still needs a rewrite.
  # Programs span files, so the whole project is read.
  entry: tfmigrate report . --check
  language: python
  pass_filenames: false
  types_or: [python, jupyter]
