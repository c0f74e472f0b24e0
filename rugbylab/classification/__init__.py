"""Tell classes apart, and score the result on players or matches not yet seen.

`compare` follows Adeyemo et al., and `analyse_matches` follows Scott et al. (2023).
"""

import lazy_loader

# On first use, so that only those who grow a forest wait for numba to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
