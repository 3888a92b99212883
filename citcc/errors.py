"""The error that a user can put right."""


class InputError(Exception):
    """Bad input or settings. A command prints the message alone and exits with status 2."""
