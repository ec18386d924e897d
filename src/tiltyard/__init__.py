"""Run and analyse tournaments for tabletop and play-by-post games.

The names are listed in __init__.pyi and loaded on first use, so that commands start quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
