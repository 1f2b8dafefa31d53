"""One function for each command, and the results that they return."""

import lazy_loader

# Each is imported when it is first used, so that a command waits only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
