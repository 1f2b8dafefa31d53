"""Find the recurring patterns in physicians' spoken reasoning.

Each command is a function in `narratives.study`. A name is public if it is in an `__all__`.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
