"""What a side writes down, and how records are matched. Nothing here needs TensorFlow."""
