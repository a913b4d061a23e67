"""What numpy, SciPy, pandas and scikit-learn dropped."""
