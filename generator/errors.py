"""The one exception that the commands report without a traceback."""


class InputError(Exception):
    """Something the user can fix. The text names the file, the place and the cause."""
