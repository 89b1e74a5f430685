"""The errors of the public API, and the wording that they share."""

import reprlib
from collections.abc import Iterable


class DecodeError(ValueError):
    """The data is not a valid message in the format that was asked for."""


class UninitializedError(ValueError):
    """A message lacks required fields."""


def describe(value: object) -> str:
    """A value and its type, short enough for an error."""
    if value is None:
        return "None"
    name = type(value).__qualname__
    if isinstance(value, type):
        return f"the class {value.__qualname__}"
    if type(value) is int and value.bit_length() > 128:
        return f"an int of {value.bit_length()} bits"
    shorten = reprlib.Repr()
    shorten.maxstring = shorten.maxother = 80
    text = shorten.repr(value)
    return text if name in text else f"{name} {text}"


def mismatch(expected: str, value: object) -> TypeError:
    return TypeError(f"expected {expected}, got {describe(value)}")


def invalid(expected: str, value: object) -> ValueError:
    return ValueError(f"expected {expected}, got {describe(value)}")


def located(place: str, error: Exception) -> Exception:
    """The same kind of error, saying where it happened."""
    return type(error)(f"{place}: {error}")


def _fold(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def closest(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The likeliest choice, whatever the letter case and word separators."""
    import difflib

    folded = {_fold(choice): choice for choice in choices}
    close = difflib.get_close_matches(_fold(word[:300]), folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None


def suggest(choice: str | None) -> str:
    return f"; did you mean {choice!r}?" if choice else ""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to an error, or nothing."""
    return suggest(closest(word, choices, cutoff=0.6))
