"""Carries comments from one format to another, for `convert`."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .._editing import edited, new_indices
from .._editing.keep_comments import Comment, find_comments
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
    """A comment taken out of its file, with the path of the value that it describes."""

    path: Path | None
    """`None` if it describes nothing in the message."""
    position: str
    """`header`, `above`, `apart`, `beside` or `below`, as in `Comment.position`."""
    text: str
    """From its `#` to the end of its line."""
    place: Position

    @property
    def line(self) -> str:
        """`text`, escaped so that no format sees a line end in it."""
        text = self.text
        plain = (c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in text)
        return "".join(plain).rstrip()


class DetachedComments:
    """Comments by path. Each is taken once, so those left over found no place."""

    def __init__(self, comments: Iterable[DetachedComment] = ()) -> None:
        self.by_path: dict[Path | None, list[DetachedComment]] = {}
        for comment in comments:
            self.by_path.setdefault(comment.path, []).append(comment)

    def take(self, path: Path) -> list[DetachedComment]:
        return self.by_path.pop(path, [])

    def left(self) -> list[DetachedComment]:
        found = (comment for group in self.by_path.values() for comment in group)
        return sorted(found, key=lambda comment: comment.place)


_HEADER = re.compile(r"#\s*proto-(file|message):")


def comments_of(
    decoded: DecodedFile, raw: RawMessage | None = None
) -> list[DetachedComment]:
    """Returns a file's comments in order. With `raw`, paths are in that message."""
    lines = LineLayout(decoded.document)
    comments = [c for c in find_comments(decoded.document) if not _HEADER.match(c.text)]
    if not comments:
        return []
    paths = _paths(decoded, {} if raw is None else new_indices(decoded, raw))
    for entry, (owner, _) in lines.slots.items():
        # An entry without a path, such as "@type", takes the path of its parent.
        is_part = owner in paths and type(entry) is not Ignored
        paths.setdefault(entry, paths[owner] if is_part else None)
    # A comment of several lines beside an entry moves above it, to stay together.
    besides = Counter(c.owner for c in comments if c.position == "beside")

    def position(comment: Comment) -> str:
        is_multiline = comment.position == "beside" and besides[comment.owner] > 1
        is_inside = comment.position == "inside"
        return "above" if is_multiline or is_inside else comment.position

    return [
        DetachedComment(
            paths[comment.owner] if comment.owner else Path(),
            position(comment),
            comment.text,
            decoded.document.place(comment.start),
        )
        for comment in comments
    ]


def _paths(
    decoded: DecodedFile, indices: dict[Location, int | None]
) -> dict[Entry, Path | None]:
    """Returns the path of each entry. A YAML anchor gets that of its first use."""
    by_location: dict[Location, Path | None] = {decoded.root: Path()}
    found: dict[Entry, Path | None] = dict.fromkeys(decoded.root.inner, Path())
    for location in decoded.root.tree()[1:]:
        assert location.parent
        path, field = by_location[location.parent], location.field
        outer = field.descriptor.containing_type if field else None
        if path is None or outer and outer.full_name in STRINGS | WRAPPERS:
            pass  # Other formats write these as one value.
        elif location not in indices:
            path = Path((*path, location.step))
        else:
            index = indices[location]
            path = None if index is None else path.at(index)
        by_location[location] = path
        # In the text format, an element shares its entry with its list, and wins.
        element = location.entry if location.parent.repeats else None
        for entry in [*location.entries, *location.inner]:
            if entry not in found or entry is element:
                found[entry] = path
    return found


def commented(
    raw: RawMessage,
    format: Format,
    comments: list[DetachedComment],
    *,
    json_names: bool = False,
    header: str = "",
) -> tuple[bytes, list[DetachedComment]]:
    """Returns what `encode` writes plus the comments, and those that found no place."""
    data = encode.encode(raw, format, json_names=json_names, header=header)
    if not comments or format == "json" or format == "binary":
        return data, comments
    pending, descriptor = DetachedComments(comments), type(raw).DESCRIPTOR
    decoded = decode.read(descriptor, data.decode(), format, "")
    # A zero is written out if it has a comment.
    absent = [p for p in pending.by_path if p and decoded.root.nearest(p).path != p]
    if zeros := dict.fromkeys(absent, True):
        data = edited(decoded, raw, "", json_names=json_names, explicit=zeros)
        decoded = decode.read(descriptor, data.decode(), format, "")
    data = _insert_comments(decoded, pending).encode()
    return encode.within_limit(raw, format, data), pending.left()


def _insert_comments(decoded: DecodedFile, pending: DetachedComments) -> str:
    """Adds the pending comments to a file that our own writer has laid out."""
    lines = LineLayout(decoded.document)
    out = Splices(lines)
    if header := pending.take(Path()):
        blank = lines.text.find("\n\n")  # It ends the writer's own header.
        text = "".join(f"\n{comment.line}" for comment in header)
        out.insert(blank + 1 if blank > 0 else len(lines.text), f"{text}\n")
    found = [
        (location.entries[-1 if comment.position == "below" else 0], comment)
        for location in decoded.root.tree()
        for comment in pending.take(location.path)
    ]
    # Where one block ends and the next starts, inner comments come first.
    for entry, comment in sorted(found, key=lambda pair: -pair[0].start):
        if comment.position == "below":
            line = f"{lines.indent_to(entry.start)}{comment.line}\n"
            out.insert(lines.next_line(entry.end), line)
    by_line: dict[int, list[DetachedComment]] = {}
    for entry, comment in sorted(found, key=lambda pair: pair[1].place):
        if comment.position != "below":
            by_line.setdefault(lines.line_start(entry.start), []).append(comment)
    for start, comments in by_line.items():
        if comments[-1].position == "beside":  # A line has room for one.
            out.insert(lines.line_end(start), f"  {comments.pop().line}")
        for comment in comments:
            gap = "\n" if comment.position == "apart" else ""
            out.insert(start, f"{lines.line_indent(start)}{comment.line}\n{gap}")
    return out.result(0, len(lines.text))
