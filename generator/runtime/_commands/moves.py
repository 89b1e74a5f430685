"""Edits a file for a migration, so that what moves keeps its spelling and its comments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from .._compare import changes
from .._editing import edited, new_indices
from .._editing.keep_comments import Comment, find_comments
from .._editing.line_layout import LineLayout, Splices
from .._files import decode
from .._files.decode.locations import DecodedFile, Location
from .._files.error_lines import LINE_END, InvalidFile
from .._files.syntax import document as tree
from .._protobuf.types import RawMessage
from .._reflect.path import At, Path


def edited_with_moves(
    old: DecodedFile, raw: RawMessage, file: str, explicit: Mapping[Path, bool]
) -> DecodedFile:
    """The document of `old` after it has been made to hold `raw`."""
    new = _decoded(old, edited(old, raw, file, explicit=explicit).decode(), file)
    mover = _Mover(old, new, new_indices(old, raw))
    # Copying a value's text can fail where its new place needs other quotes.
    for copies_values in True, False:
        if (text := mover.text(copies_values)) == new.document.text:
            return new
        with suppress(InvalidFile):
            if not changes((result := _decoded(old, text, file)).raw, raw):
                return result
    cause = (
        "its comments cannot be kept through this migration; move them and try again"
    )
    raise InvalidFile.of(file, old.document.error_at(old.document.start, cause))


def _decoded(like: DecodedFile, text: str, file: str) -> DecodedFile:
    document = decode.parse(text, like.document.format, file, like.document.first_line)
    return decode.decode(type(like.raw).DESCRIPTOR, document, file, like.at)


def _data(node: tree.Node | None) -> object:
    """What a node says, whatever its layout, its order of keys and their letter case."""
    value = node and tree.resolved(node)
    if isinstance(value, tree.Mapping):
        return frozenset((_key(entry), _data(entry.value)) for entry in value.entries)
    if isinstance(value, tree.Sequence):
        return tuple(_data(entry.value) for entry in value.entries)
    return value and value.text


def _key(entry: tree.Entry) -> str:
    return str(_data(entry.key)).replace("_", "").lower()


class _Mover:
    """Pairs what an edit has removed with what it has added, by their values."""

    def __init__(
        self, old: DecodedFile, new: DecodedFile, indices: Mapping[Location, int | None]
    ) -> None:
        self._old, self._new = LineLayout(old.document), LineLayout(new.document)
        self._kept = {old.root: new.root}
        """Each location that is in both documents."""
        removed: list[Location] = []
        self._added: dict[Location, list[Location]] = defaultdict(list)
        """For each kept location of the new document, all that was added below it."""
        for before in (pending := [old.root]):
            left = dict(self._kept[before].children)
            for step, child in before.children.items():
                index = indices.get(child, -1)
                step = step if index == -1 else At(-1 if index is None else index)
                if step in left:
                    self._kept[child] = left.pop(step)
                    pending.append(child)
                else:
                    removed.append(child)
            added = [each for top in left.values() for each in top.tree() if each.entry]
            for scope in self._kept[before].with_ancestors() if added else ():
                self._added[scope] += added
        self._moved: dict[Location, Location] = {}
        self._targets: dict[tree.Entry, Location] = {}
        """Where the comments of an old entry go."""
        for top in removed:
            self._follow(top)
        for before, after in self._kept.items():
            self._targets |= {
                e: after for e in before.entries if e not in self._targets
            }

    def _follow(self, top: Location) -> None:
        assert top.parent
        added = self._added.get(self._kept[top.parent], [])
        taken = set(self._moved.values())
        pending, first = [top], None
        for location in pending:
            data = _data(location.node)
            equal = [
                a for a in added if a.node and a not in taken and _data(a.node) == data
            ]
            if equal and location.node:
                found = max(equal, key=lambda each: each.step == location.step)
                self._moved[location], first = found, first or found
                taken.add(found)
            else:
                pending += location.children.values()
        # What has no counterpart goes with the nearest thing that has one.
        fallback = first or next(iter(added), None) or self._neighbour(top)
        places = {top.parent: fallback}
        for location in top.tree():
            outer = places[location.parent or top]
            is_inside = any(each in self._moved for each in location.with_ancestors())
            inner = outer.children.get(location.step) if is_inside else None
            places[location] = self._moved.get(location) or inner or outer
            for entry in [*location.entries, *location.inner]:
                self._targets[entry] = places[location]

    def _neighbour(self, removed: Location) -> Location:
        assert removed.parent
        siblings = [*removed.parent.children.values()]
        later = (s for s in siblings[siblings.index(removed) :] if s in self._kept)
        return self._kept[next(later, removed.parent)]

    def text(self, copies_values: bool) -> str:
        """The new text with the comments that it lacks, and perhaps the old spellings."""
        out, copied = Splices(self._new), []
        for before, after in self._moved.items() if copies_values else ():
            if self._copy_value(before, after, out):
                copied.append((before.entries[0].value, after.entries[0].value))
        taken_lines: set[int] = set()
        for comment in self._lost_comments([old for old, _ in copied]):
            self._insert(comment, out, [new for _, new in copied], taken_lines)
        text = out.result(0, len(self._new.text))
        is_longer = self._new.lacks_final_newline
        return text.removesuffix("\n").removesuffix("\r") if is_longer else text

    def _copy_value(self, before: Location, after: Location, out: Splices) -> bool:
        """Replaces the written form of a moved value by the text that it had."""
        old, new = before.entries[0], after.entries[0]
        source = self._old.text[old.value.start : old.value.end]
        has_anchors = self._old.document.properties and re.search(r"[&*]\w", source)
        if has_anchors or isinstance(new.value, tree.Alias):
            return False
        is_old_block, is_new_block = _is_block(old.value), _is_block(new.value)
        if is_old_block and not is_new_block:
            return False
        if is_old_block:
            shift = self._new.indent_to(new.value.start), self._old.indent_to(
                old.value.start
            )
        else:
            shift = self._new.indent_to(new.start), self._old.indent_to(old.start)
        first, *rest = LINE_END.split(source)
        lines = [line and shift[0] + line.removeprefix(shift[1]) for line in rest]
        start, gap = new.value.start, ""
        if is_new_block and not is_old_block:
            start, gap = self._new.prefix_end(new), " "
        out.splice(start, new.value.end, gap + "\n".join([first, *lines]))
        return True

    def _lost_comments(self, copied: list[tree.Node]) -> Iterator[Comment]:
        if "#" not in self._old.text:
            return
        new = self._new.document
        left = Counter(new.text[start:end] for start, end in new.comment_spans())
        comments = [
            comment
            for comment in find_comments(self._old.document)
            if not any(node.start <= comment.start < node.end for node in copied)
        ]
        kept = {entry for location in self._kept for entry in location.entries}
        # Among comments with the same text, those of entries that stay are still there.
        lost = []
        for comment in sorted(comments, key=lambda each: each.owner not in kept):
            left[comment.text] -= 1
            lost += [comment] * (left[comment.text] < 0)
        yield from sorted(lost, key=lambda comment: comment.start)

    def _insert(
        self, comment: Comment, out: Splices, copied: list[tree.Node], taken: set[int]
    ) -> None:
        lines, owner = self._new, comment.owner
        while owner and owner not in self._targets and owner is not self._old.root:
            owner = self._old.slots[owner][0]  # Such as "@type", which has no location.
        target = self._targets.get(owner) if owner else None
        entry = target.entries[0] if target and target.entries else lines.root
        start, end = lines.line_start(entry.start), lines.line_end(entry.start)
        is_free = start not in taken and "#" not in lines.text[start:end]
        is_spanned = any(node.start <= end < node.end for node in copied)
        is_one_line = entry.end <= end or not isinstance(entry.value, tree.Scalar)
        if comment.position == "beside" and is_free and is_one_line and not is_spanned:
            taken.add(start)
            out.insert(end, f"  {comment.text}")
        else:
            out.insert(start, f"{lines.line_indent(start)}{comment.text}\n")


def _is_block(node: tree.Node) -> bool:
    return isinstance(node, tree.Mapping | tree.Sequence) and not node.flow
