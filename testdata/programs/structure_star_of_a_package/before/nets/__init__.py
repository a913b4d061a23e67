import glob
import os

__all__ = [os.path.basename(path)[:-3] for path in glob.glob(os.path.dirname(__file__) + "/[a-z]*.py")]
