"""The one exception that kmtrace raises for bad input."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the cure."""
