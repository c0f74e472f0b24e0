"""Tables: bundled, downloaded, simulated, or read from your own files."""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so that a method which
# only checks a table doesn't wait for the file readers and the map projections.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
