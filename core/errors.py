"""Errors whose message is written for the person who gave the input."""


class InputError(ValueError):
    """The data or settings cannot be used; the message names the cause."""


class LimitError(InputError):
    """The input is past a stated limit; the message names the limit and the way out."""
