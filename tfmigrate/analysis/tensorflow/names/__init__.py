"""What a name refers to in one file, and the tables of what each TensorFlow has under it."""
