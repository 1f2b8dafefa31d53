"""Checks that several options share."""

from numbers import Integral

from narratives.errors import OptionError


def check_whole(parameter: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse anything but a whole number in the range."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):  # type: ignore[operator]
        span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise OptionError(parameter, f"is {value!r}. Give a whole number {span}.")
