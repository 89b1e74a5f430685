"""Takes the comments out of one file, and puts them beside the same fields in another."""

import re
from collections import Counter

from .._formats import read, write
from .._formats.catalog import Format
from .._formats.edit.sheet import Sheet
from .._formats.edit.splices import Splices
from .._formats.spots import Reading, Spot
from .._formats.syntax.comments import Comment
from .._formats.syntax.nodes import Entry, Ignored
from .._reflect.path import Path
from .._reflect.well_known import STRINGS, WRAPPERS
from .._upb.types import RawMessage
from .in_place import edited, new_indices
from .remarks import Remark, Remarks

_WRITTEN_ANEW = re.compile(r"#\s*proto-(file|message):")


def comments_of(reading: Reading, raw: RawMessage | None = None) -> list[Remark]:
    """In the file's order. With `raw`, a changed message, their paths are in that."""
    sheet = Sheet(reading.document)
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
        Remark(
            paths[comment.owner] if comment.owner else Path(),
            position(comment),
            comment.text,
            reading.document.place(comment.start),
        )
        for comment in comments
    ]


def _paths(
    reading: Reading, indices: dict[Spot, int | None]
) -> dict[Entry, Path | None]:
    """What each entry writes; of a YAML anchor's uses, the first."""
    by_spot: dict[Spot, Path | None] = {reading.root: Path()}
    found: dict[Entry, Path | None] = dict.fromkeys(reading.root.inner, Path())
    for spot in reading.root.tree()[1:]:
        assert spot.parent
        path, field = by_spot[spot.parent], spot.field
        outer = field.descriptor.containing_type if field else None
        if path is None or outer and outer.full_name in STRINGS | WRAPPERS:
            pass  # Other formats write these as one value.
        elif spot not in indices:
            path = Path((*path, spot.step))
        else:
            path = None if (index := indices[spot]) is None else path.at(index)
        by_spot[spot] = path
        for entry in [*spot.entries, *spot.inner]:
            # In the text format an element's entry is its list's too.
            if entry not in found or (spot.parent.repeats and entry is spot.entry):
                found[entry] = path
    return found


def commented(
    raw: RawMessage,
    format: Format,
    remarks: list[Remark],
    *,
    json_names: bool = False,
    header: str = "",
) -> tuple[bytes, list[Remark]]:
    """What `encode` writes, with the remarks; and those that found no place in it."""
    data = write.encode(raw, format, json_names=json_names, header=header)
    if not remarks or format == "json" or format == "binary":
        return data, remarks
    pool, descriptor = Remarks(remarks), type(raw).DESCRIPTOR
    reading = read.read(descriptor, data.decode(), format, "")
    # A zero is written out if it has a comment.
    absent = [p for p in pool.by_path if p and reading.root.nearest(p).path != p]
    if zeros := dict.fromkeys(absent, True):
        data = edited(reading, raw, "", json_names=json_names, explicit=zeros)
        reading = read.read(descriptor, data.decode(), format, "")
    data = _placed(reading, pool).encode()
    return write.within_limit(raw, format, data), pool.left()


def _placed(reading: Reading, pool: Remarks) -> str:
    """The text, which our writer has laid out, with comments from `pool`."""
    sheet = Sheet(reading.document)
    out = Splices(sheet)
    if header := pool.take(Path()):
        blank = sheet.text.find("\n\n")  # It ends the writer's own header.
        lines = "".join(f"\n{remark.line}" for remark in header)
        out.insert(blank + 1 if blank > 0 else len(sheet.text), f"{lines}\n")
    found = [
        (spot.entries[-(remark.position == "below")], remark)
        for spot in reading.root.tree()
        for remark in pool.take(spot.path)
    ]
    # Where one block ends and the next starts, inner comments come first.
    for entry, remark in sorted(found, key=lambda pair: -pair[0].start):
        if remark.position == "below":
            line = f"{sheet.column(entry.start)}{remark.line}\n"
            out.insert(sheet.next_line(entry.end), line)
    by_line: dict[int, list[Remark]] = {}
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
