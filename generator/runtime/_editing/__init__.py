"""Edits a file's text so that it holds another message, and changes nothing else."""

from collections.abc import Iterator, Mapping

from .._compare import changes
from .._errors import DecodeError, UninitializedError, located
from .._files import decode, encode
from .._files.decode.locations import DecodedFile, Location
from .._files.encode import losses
from .._files.syntax.document import Malformed, Scalar
from .._protobuf.types import RawMessage
from .._reflect.path import Path, with_path
from .editor import Editor
from .line_layout import LineLayout
from .planner import Elements, Planner
from .text_formatter import TextFormatter
from .value_formatter import ValueFormatter
from .yaml_anchors import harmed_alias
from .yaml_formatter import YamlFormatter

_SPELLINGS = {"json": ValueFormatter, "text": TextFormatter, "yaml": YamlFormatter}


def edited(
    reading: DecodedFile,
    raw: RawMessage,
    file: str,
    *,
    json_names: bool = False,
    explicit: Mapping[Path, bool] | None = None,
    elements: Elements | None = None,
) -> bytes:
    """The file's new contents, which read as `raw`; or else a `ValueError`.

    `json_names` decides only where the file shows no preference. `explicit` says, of
    fields that end up zero or empty, whether to spell that out or to leave them out.
    `elements` says which element became which, in the lists where that is known.
    """
    document = reading.document
    try:
        losses.refuse_losses(raw, document.format)
        if document.format == "json" and not document.root:
            return encode.encode(raw, "json", json_names=json_names)
        text = _checked(reading, raw, json_names, explicit or {}, elements or {})
        return encode.within_limit(raw, document.format, text.encode())
    except Malformed as error:
        line, column = error.place
        cause = f"cannot edit it in place: {error.cause}"
        raise ValueError(f"{file}:{line}:{column}: {cause}") from None
    except RecursionError:
        raise ValueError(f"{file}: it is nested too deeply to edit in place") from None
    except ValueError as error:
        raise located(file, error) from None


def new_indices(reading: DecodedFile, raw: RawMessage) -> dict[Location, int | None]:
    """Where in `raw` the elements of changed lists are; `None` if they are gone."""
    spelling = _SPELLINGS[reading.document.format](LineLayout(reading.document))
    planner = Planner(reading, spelling, False, {}, {})
    planner.plan(raw)
    return planner.indices


def _checked(
    reading: DecodedFile,
    raw: RawMessage,
    json_names: bool,
    explicit: Mapping[Path, bool],
    elements: Elements,
) -> str:
    """Nothing counts on the plan being right: its result is read again."""
    document, sheet, wrong = reading.document, LineLayout(reading.document), None
    for cautious in (False, True):
        spelling = _SPELLINGS[document.format](sheet, cautious=cautious)
        planner = Planner(reading, spelling, json_names, explicit, elements)
        editor = planner.plan(raw)
        if planner.refusal:
            raise planner.refusal
        for text in _texts(editor):
            if text == document.text and not changes(reading.raw, raw):
                return text
            try:
                again = decode.read(
                    type(raw).DESCRIPTOR, text, document.format, "", thorough=False
                )
            except (DecodeError, UninitializedError):
                continue
            if not (differences := changes(again.raw, raw)):
                return text
            wrong = reading.root.nearest(Path.parse_start(differences[0].path)[0])
    if error := harmed_alias(editor, wrong):
        raise error
    cause = "the way that it is written does not allow this change"
    if not wrong:
        raise document.malformed(document.start, cause)
    raise Malformed(reading.place(wrong.path), with_path(wrong.path, cause))


def _texts(editor: Editor) -> Iterator[str]:
    """A file without a last line end stays so, unless that changes a block scalar."""
    sheet = editor.sheet
    text = editor.result(0, len(sheet.text))
    if sheet.is_unended:
        yield text.removesuffix("\n").removesuffix("\r")
    yield text
    last = next(reversed(sheet.places), sheet.root).value
    if sheet.is_unended and isinstance(last, Scalar) and last.style == "block":
        editor.insert(last.start + 1, "-")  # It is no longer the end of the file.
        yield editor.result(0, len(sheet.text))
