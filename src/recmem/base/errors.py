"""The error that users are meant to read."""


class InputError(ValueError):
    """Something the user can mend. The message says where it is and what to do."""
