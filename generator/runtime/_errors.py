"""The errors of the public API, and the wording that they share."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

ROOT = __name__.rsplit(".", 2)[0]
"""The generated package that holds this support code, wherever it is nested."""

REDACTED = "<redacted>"
"""Stands for the value of a field that its schema marks as a secret."""

# Classes whose `repr` is short. They are listed by name to avoid importing them.
_SMALL = {"NoneType", "int", "float", "complex", "range", "Enum", "Decimal", "UUID"}
_SMALL |= {"date", "time", "timedelta", "PurePath", "IPv4Address", "IPv6Address"}
_SMALL |= {"generic"}  # The base class of numpy's scalars.


class DecodeError(ValueError):
    """The data is not a valid message in the format that was asked for."""


class UninitializedError(ValueError):
    """A message lacks required fields."""


def brief(value: object, levels: int = 2) -> str:
    """A `repr` whose cost and length do not grow with the value."""
    cls = type(value)
    if isinstance(value, str | bytes | bytearray):
        return repr(value[:70]) + "..." * (len(value) > 70)
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an int of {value.bit_length()} bits"
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        parts = [brief(item, levels - 1) for item in islice(value, 3 * (levels > 0))]
        if isinstance(value, Mapping):  # It may stand for a message with secrets.
            parts = [f"{key}: ..." for key in parts]
        ends = "[]" if isinstance(value, list) else "()" if cls is tuple else "{}"
        return ends[0] + listed(parts, len(value)) + ends[1]
    if outline := getattr(cls, "__outline__", None):
        return str(outline(value))
    if any(base.__name__ in _SMALL for base in cls.__mro__):
        return repr(value)[:120]
    return f"{cls.__qualname__}(...)"


def listed(texts: Sequence[str], total: int) -> str:
    """Joins `texts`, and adds an ellipsis if they are fewer than `total`."""
    return ", ".join([*texts, "..."] if total > len(texts) else texts)


def _other_package(cls: type) -> str:
    """Says where `cls` comes from, if it could be taken for one of this package."""
    for base in cls.__mro__:
        root, support, _ = f"{base.__module__}.".rpartition(".protobuilders.")
        if support and root != ROOT:
            return f" of the package {root}, not of {ROOT}"
        if base.__module__ == "google.protobuf.message":
            return " of a _pb2 module, which from_pb2 converts"
    return ""


def describe(value: object) -> str:
    """A value and its type, short enough for an error."""
    if isinstance(value, type):
        return f"the class {value.__qualname__}{_other_package(value)}"
    name, text = type(value).__qualname__, brief(value)
    names_type = value is None or name in text
    return (text if names_type else f"{name} {text}") + _other_package(type(value))


def mismatch(expected: str, value: object) -> TypeError:
    return TypeError(f"expected {expected}, got {describe(value)}")


def invalid(expected: str, value: object) -> ValueError:
    return ValueError(f"expected {expected}, got {describe(value)}")


def located(place: str, error: Exception) -> Exception:
    """The same kind of error, saying where it happened."""
    result = type(error)(f"{place}: {error}")
    vars(result)["_cause"] = _cause(error)
    return result


def _cause(error: Exception) -> str:
    """The error's text without the prefixes that `located` has added."""
    return str(vars(error).get("_cause", error))


def without_value(error: Exception) -> Exception:
    """The same error with its value redacted. Its prefixes go too: they hold map keys."""
    text, got, _ = _cause(error).partition(", got ")
    return type(error)(text + got + REDACTED * bool(got))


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
