"""The error that users are meant to read."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user can mend. The message says where it is and what to do."""


@contextmanager
def reported_errors() -> Iterator[None]:
    """Ends the program with a plain message, for what is no fault of the code."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
