"""Comments that have left their file, and know only the path that they describe."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .._editing import edited, new_indices
from .._editing.keep_comments import Comment
from .._editing.line_layout import LineLayout, Splices
from .._files import decode, encode
from .._files.decode.locations import DecodedFile, Location
from .._files.error_lines import Position
from .._files.formats import Format
from .._files.syntax.document import Entry, Ignored
from .._protobuf.types import RawMessage
from .._reflect.path import Path
from .._reflect.well_known import STRINGS, WRAPPERS


class DetachedComment(NamedTuple):
    path: Path | None
    """`None` if it describes nothing in the message."""
    position: str
    """`header`, `above`, `apart`, `beside` or `below`, as in `syntax.comments`."""
    text: str
    """From its `#` on."""
    place: Position

    @property
    def line(self) -> str:
        """`text`, with no character that some format takes for a line end."""
        plain = (
            c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in self.text
        )
        return "".join(plain).rstrip()


class DetachedComments:
    """Hands each remark out once, and so knows which have found no place."""

    def __init__(self, remarks: Iterable[DetachedComment] = ()) -> None:
        self.by_path: dict[Path | None, list[DetachedComment]] = {}
        for remark in remarks:
            self.by_path.setdefault(remark.path, []).append(remark)

    def take(self, path: Path) -> list[DetachedComment]:
        return self.by_path.pop(path, [])

    def left(self) -> list[DetachedComment]:
        found = (remark for group in self.by_path.values() for remark in group)
        return sorted(found, key=lambda remark: remark.place)


_WRITTEN_ANEW = re.compile(r"#\s*proto-(file|message):")


def comments_of(
    reading: DecodedFile, raw: RawMessage | None = None
) -> list[DetachedComment]:
    """In the file's order. With `raw`, a changed message, their paths are in that."""
    sheet = LineLayout(reading.document)
    comments = [c for c in sheet.comments if not _WRITTEN_ANEW.match(c.text)]
    if not comments:
        return []
    paths = _paths(reading, {} if raw is None else new_indices(reading, raw))
    for entry, (owner, _) in sheet.places.items():
        # Such as "@type" or a map's `key`, which are parts of what holds them.
        is_part = owner in paths and type(entry) is not Ignored
        paths.setdefault(entry, paths[owner] if is_part else None)
    # Several lines beside one entry are one text, which stays together above it.
    besides = Counter(c.owner for c in comments if c.position == "beside")

    def position(comment: Comment) -> str:
        is_crowded = comment.position == "beside" and besides[comment.owner] > 1
        return (
            "above" if is_crowded or comment.position == "inside" else comment.position
        )

    return [
        DetachedComment(
            paths[comment.owner] if comment.owner else Path(),
            position(comment),
            comment.text,
            reading.document.place(comment.start),
        )
        for comment in comments
    ]


def _paths(
    reading: DecodedFile, indices: dict[Location, int | None]
) -> dict[Entry, Path | None]:
    """What each entry writes; of a YAML anchor's uses, the first."""
    by_spot: dict[Location, Path | None] = {reading.root: Path()}
    found: dict[Entry, Path | None] = dict.fromkeys(reading.root.inner, Path())
    for location in reading.root.tree()[1:]:
        assert location.parent
        path, field = by_spot[location.parent], location.field
        outer = field.descriptor.containing_type if field else None
        if path is None or outer and outer.full_name in STRINGS | WRAPPERS:
            pass  # Other formats write these as one value.
        elif location not in indices:
            path = Path((*path, location.step))
        else:
            path = None if (index := indices[location]) is None else path.at(index)
        by_spot[location] = path
        for entry in [*location.entries, *location.inner]:
            # In the text format an element's entry is its list's too.
            if entry not in found or (
                location.parent.repeats and entry is location.entry
            ):
                found[entry] = path
    return found


def commented(
    raw: RawMessage,
    format: Format,
    remarks: list[DetachedComment],
    *,
    json_names: bool = False,
    header: str = "",
) -> tuple[bytes, list[DetachedComment]]:
    """What `encode` writes, with the remarks; and those that found no place in it."""
    data = encode.encode(raw, format, json_names=json_names, header=header)
    if not remarks or format == "json" or format == "binary":
        return data, remarks
    pool, descriptor = DetachedComments(remarks), type(raw).DESCRIPTOR
    reading = decode.read(descriptor, data.decode(), format, "")
    # A zero is written out if it has a comment.
    absent = [p for p in pool.by_path if p and reading.root.nearest(p).path != p]
    if zeros := dict.fromkeys(absent, True):
        data = edited(reading, raw, "", json_names=json_names, explicit=zeros)
        reading = decode.read(descriptor, data.decode(), format, "")
    data = _placed(reading, pool).encode()
    return encode.within_limit(raw, format, data), pool.left()


def _placed(reading: DecodedFile, pool: DetachedComments) -> str:
    """The text, which our writer has laid out, with comments from `pool`."""
    sheet = LineLayout(reading.document)
    out = Splices(sheet)
    if header := pool.take(Path()):
        blank = sheet.text.find("\n\n")  # It ends the writer's own header.
        lines = "".join(f"\n{remark.line}" for remark in header)
        out.insert(blank + 1 if blank > 0 else len(sheet.text), f"{lines}\n")
    found = [
        (location.entries[-(remark.position == "below")], remark)
        for location in reading.root.tree()
        for remark in pool.take(location.path)
    ]
    # Where one block ends and the next starts, inner comments come first.
    for entry, remark in sorted(found, key=lambda pair: -pair[0].start):
        if remark.position == "below":
            line = f"{sheet.column(entry.start)}{remark.line}\n"
            out.insert(sheet.next_line(entry.end), line)
    by_line: dict[int, list[DetachedComment]] = {}
    for entry, remark in sorted(found, key=lambda pair: pair[1].place):
        if remark.position != "below":
            by_line.setdefault(sheet.line_start(entry.start), []).append(remark)
    for start, remarks in by_line.items():
        if remarks[-1].position == "beside":  # A line has room for one.
            out.insert(sheet.line_end(start), f"  {remarks.pop().line}")
        for remark in remarks:
            gap = "\n" * (remark.position == "apart")
            out.insert(start, f"{sheet.margin(start)}{remark.line}\n{gap}")
    return out.result(0, len(sheet.text))
