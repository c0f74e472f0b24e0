"""What the notebooks call: a package of widgets and exercises for each lesson."""

import lazy_loader

# On first use, so that the Jupyter server can load `server` without matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
