"""Edits a file in place, for `set` and `save(keep_comments=True)`.

`planner` compares the old and new messages, `editor` changes the text, the formatters
write new values, and `keep_comments` says which comments go with an entry.
"""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from .._compare import changes
from .._errors import located
from .._files import decode, encode
from .._files.decode.locations import DecodedFile, Location
from .._files.encode import losses
from .._files.error_lines import InvalidFile, SourceError
from .._files.syntax.document import Scalar
from .._loading import loading
from .._protobuf.types import RawMessage
from .._reflect.path import Path, with_path
from .editor import Editor
from .line_layout import LineLayout
from .planner import Elements, Hints, Planner
from .text_formatter import TextFormatter
from .value_formatter import ValueFormatter
from .yaml_anchors import alias_error, same_envelope
from .yaml_formatter import YamlFormatter

FORMATTERS = {"json": ValueFormatter, "text": TextFormatter, "yaml": YamlFormatter}

Indices = dict[Location, int | None]
"""The new index of each element of a changed list; `None` if it was removed."""


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pauses garbage collection, which would scan the syntax trees again and again."""
    with loading():  # A process that forked now would never collect again.
        was_enabled = gc.isenabled()
        try:
            if was_enabled:
                gc.disable()
            yield
        finally:
            if was_enabled:
                gc.enable()


@gc_paused()
def edited(
    decoded: DecodedFile,
    raw: RawMessage,
    file: str,
    *,
    json_names: bool = False,
    explicit: Mapping[Path, bool] | None = None,
    elements: Elements | None = None,
) -> bytes:
    """Returns the file's bytes changed to hold `raw`, or raises `ValueError`.

    `json_names` applies only where the file shows no preference. `explicit` says whether
    to write out or remove a field that becomes zero or empty. `elements` says which old
    element of a list became which new one, where that is known.
    """
    format = decoded.document.format
    with _edit_errors(file):
        losses.refuse_losses(raw, format)
        if format == "json" and not decoded.document.root:
            return encode.encode(raw, "json", json_names=json_names)
        hints = Hints(json_names, explicit or {}, elements or {}, True)
        result, _ = _verified(decoded, raw, hints, details=False)
        return encode.within_limit(raw, format, result.document.text.encode())


@gc_paused()
def edited_file(
    decoded: DecodedFile, raw: RawMessage, file: str, explicit: Mapping[Path, bool]
) -> tuple[DecodedFile, Indices]:
    """Like `edited`, but with the result's locations. What becomes zero is removed."""
    with _edit_errors(file):
        losses.refuse_losses(raw, decoded.document.format)
        return _verified(decoded, raw, Hints(False, explicit, {}, False), details=True)


@contextmanager
def _edit_errors(file: str) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        line, column = error.place
        cause = f"cannot edit it in place: {error.cause}"
        raise ValueError(f"{file}:{line}:{column}: {cause}") from None
    except RecursionError:
        raise ValueError(f"{file}: it is nested too deeply to edit in place") from None
    except ValueError as error:
        raise located(file, error) from None


def new_indices(decoded: DecodedFile, raw: RawMessage) -> Indices:
    formatter = FORMATTERS[decoded.document.format](LineLayout(decoded.document))
    planner = Planner(decoded, formatter, Hints(False, {}, {}, True))
    planner.plan(raw)
    return planner.indices


def _verified(
    decoded: DecodedFile, raw: RawMessage, hints: Hints, *, details: bool
) -> tuple[DecodedFile, Indices]:
    """Edits the text, and accepts the result only if it reads back as `raw`."""
    document, lines, mismatch = decoded.document, LineLayout(decoded.document), None
    for cautious in (False, True):
        formatter = FORMATTERS[document.format](lines, cautious=cautious)
        planner = Planner(decoded, formatter, hints)
        editor = planner.plan(raw)
        if planner.error:
            raise planner.error
        for text in _candidate_texts(editor):
            if text == document.text and not changes(decoded.raw, raw):
                return decoded, planner.indices
            try:
                parsed = decode.parse(text, document.format, "", document.first_line)
                if decoded.at and not same_envelope(document, parsed, decoded.at):
                    continue
                again = decode.decode(
                    type(raw).DESCRIPTOR, parsed, "", decoded.at, details=details
                )
            except InvalidFile:
                continue
            if not (differences := changes(again.raw, raw)):
                return again, planner.indices
            mismatch = decoded.root.nearest(Path.parse_start(differences[0].path)[0])
    if error := alias_error(editor, mismatch):
        raise error
    cause = "the way that it is written does not allow this change"
    if not mismatch:
        raise document.error_at(document.start, cause)
    raise SourceError(decoded.place(mismatch.path), with_path(mismatch.path, cause))


def _candidate_texts(editor: Editor) -> Iterator[str]:
    """Yields the edited text, first without a final newline if the file had none."""
    lines = editor.lines
    text = editor.result(0, len(lines.text))
    if lines.lacks_final_newline:
        yield text.removesuffix("\n").removesuffix("\r")
    yield text
    last = next(reversed(lines.slots), lines.root).value
    if lines.lacks_final_newline and isinstance(last, Scalar) and last.style == "block":
        editor.insert(last.start + 1, "-")  # `|-` drops the newline that was added.
        yield editor.result(0, len(lines.text))
