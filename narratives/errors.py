"""How the package tells a user that something is wrong with their input."""


class InputError(ValueError):
    """A mistake in a user's file or options. The message names the place and what to do next."""


class InputWarning(UserWarning):
    """Something about the input that changes what the results mean, but does not stop the work."""
