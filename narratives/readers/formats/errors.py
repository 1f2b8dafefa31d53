"""How a reader says that a file is not of its format at all."""

from narratives.errors import InputError


class NotATranscript(InputError):
    """The file has a transcript's ending and other content, so a folder is read without it."""
