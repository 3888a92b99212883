"""The errors that a user can put right."""


class InputError(Exception):
    """Bad input or settings. A command prints the message alone and exits with status 2."""


class HeldBack(Exception):
    """A guard kept a finished run from being published. A command exits with status 3."""
