"""The part of verify that runs inside the user's interpreter, beside their program.

That may be Python 3.7 with TensorFlow 1 and no tfmigrate, so these modules keep to that syntax, import each other
relatively, and need only numpy and TensorFlow.
"""
