"""Tables: bundled, downloaded, simulated, or read from your own files."""

from rugbylab.data.catalogue import available, load

__all__ = ["available", "load"]
