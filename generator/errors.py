"""The exceptions that the commands report without a traceback."""


class InputError(Exception):
    """Something the user can fix. The text names the file, the place and the cause."""


class FatalError(InputError):
    """An `InputError` that would be the same for every file, so the command stops."""


def shorten(lines: list[str], limit: int) -> list[str]:
    if len(lines) <= limit:
        return lines
    return [*lines[:limit], f"... and {len(lines) - limit:,} more"]
