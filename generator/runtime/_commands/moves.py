"""Edits a file for a migration, so that what moves keeps its spelling and its comments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from .._compare import changes
from .._editing import edited_file
from .._editing.keep_comments import Comment, find_comments
from .._editing.line_layout import LineLayout, Splices
from .._files import decode
from .._files.decode.locations import DecodedFile, Location
from .._files.error_lines import LINE_END, InvalidFile
from .._files.syntax import document as tree
from .._protobuf.types import RawMessage
from .._reflect.path import At, Path

_TRAILING_ZEROS = re.compile(r"^(\d+\.\d*?)0+s$")  # The writer spells 1.5s as 1.500s.


def edited_with_moves(
    old: DecodedFile, raw: RawMessage, file: str, explicit: Mapping[Path, bool]
) -> tuple[str, DecodedFile]:
    """The text of `old`, made to hold `raw`; and that message, with locations of its own."""
    new, indices = edited_file(old, raw, file, explicit)
    mover, document = _Mover(old, new, indices), new.document
    # Copying a value's text can fail where its new place needs other quotes.
    for copies_values in True, False:
        if (text := mover.text(copies_values)) == document.text:
            return text, new
        with suppress(InvalidFile):
            parsed = decode.parse(text, document.format, file)
            again = decode.decode(
                type(raw).DESCRIPTOR, parsed, file, old.at, details=False
            )
            if not changes(again.raw, raw):
                return text, new
    cause = (
        "its comments cannot be kept through this migration; move them and try again"
    )
    raise InvalidFile.of(file, old.document.error_at(old.document.start, cause))


def _data(node: tree.Node | None) -> object:
    """What a node says, whatever its layout, its order of keys and their letter case."""
    value = node and tree.resolved(node)
    if isinstance(value, tree.Mapping):
        return frozenset((_key(entry), _data(entry.value)) for entry in value.entries)
    if isinstance(value, tree.Sequence):
        return tuple(_data(entry.value) for entry in value.entries)
    return value and _TRAILING_ZEROS.sub(r"\1s", value.text)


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
        """For a removed value, the added one that is equal to it."""
        self._targets = {e: new for old, new in self._kept.items() for e in old.entries}
        """Where the comments of each old entry go."""
        self._guesses: set[tree.Entry] = set()
        """The entries that are gone, whose comments only go somewhere near."""
        self._taken: set[Location] = set()
        for top in removed:
            self._place_comments(top, self._counterparts(top))

    def _counterparts(self, top: Location) -> dict[Location, Location]:
        """Where a removed value, or else its parts, have gone."""
        assert top.parent
        found: dict[Location, Location] = {}
        for old in (pending := [top]):
            data = _data(old.node)
            candidates = self._candidates(old, self._kept[top.parent])
            equal = (each for each in candidates if _data(each.node) == data)
            if not (new := next(equal, None)):
                pending += old.children.values()
                continue
            self._moved[old] = found[old] = new
            self._taken.add(new)
            # A message has moved if one of its fields has, under the same name.
            while old is not top and old.parent and new.parent and old.step == new.step:
                old, new = old.parent, new.parent
                found.setdefault(old, new)
        return found

    def _candidates(self, old: Location, parent: Location) -> Iterator[Location]:
        """What has been added near a removed value, likelier counterparts first."""
        scopes = [*islice(parent.with_ancestors(), 3)]
        for scope, needs_name in [(parent, True), (parent, False), (scopes[-1], True)]:
            for new in self._added[scope]:
                is_named = new.step == old.step and isinstance(old.step, str)
                if new.node and new not in self._taken and (is_named or not needs_name):
                    yield new

    def _place_comments(self, top: Location, found: dict[Location, Location]) -> None:
        assert top.parent
        near = self._added[self._kept[top.parent]]
        # `near` has parents first, so this is the outermost addition that has a part.
        above = {each for new in found.values() for each in new.with_ancestors()}
        fallback = next((each for each in near if each in above or not found), None)
        places = {top.parent: fallback or self._neighbour(top)}
        for old in top.tree():
            outer = places[old.parent or top]
            same = found.get(old) or (old is not top and outer.children.get(old.step))
            places[old] = same or outer
            for entry in [*old.entries, *old.inner]:
                self._targets.setdefault(entry, places[old])
                self._guesses.update(() if same else [entry])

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
        layout = self._new.layout(self._new.slots[new][0].value)
        is_in_flow = self._new.document.format == "yaml" and layout != "block"
        is_block = _is_block(old.value)
        if is_in_flow and (is_block or _needs_quotes_in_flow(old.value)):
            return False
        lines = self._old, self._new
        starts = old.start, new.start
        if is_block and _is_block(new.value):
            starts = old.value.start, new.value.start
        before_indent, indent = map(LineLayout.indent_to, lines, starts)
        start = new.value.start
        if is_block != _is_block(
            new.value
        ):  # It moves onto, or off, the line of its key.
            start = self._new.prefix_end(new)
            gap = f"\n{self._old.indent_to(old.value.start)}" if is_block else " "
            source = gap + source
        first, *rest = LINE_END.split(source)
        shifted = [line and indent + line.removeprefix(before_indent) for line in rest]
        out.splice(start, new.value.end, "\n".join([first, *shifted]))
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
        is_beside = comment.position == "beside" and owner not in self._guesses
        if is_beside and is_free and is_one_line and not is_spanned:
            taken.add(start)
            out.insert(end, f"  {comment.text}")
        else:
            out.insert(start, f"{lines.line_indent(start)}{comment.text}\n")


def _is_block(node: tree.Node) -> bool:
    return isinstance(node, tree.Mapping | tree.Sequence) and not node.flow


def _needs_quotes_in_flow(node: tree.Node) -> bool:
    if not isinstance(node, tree.Scalar) or node.style == "quoted":
        return False
    return node.style == "block" or bool(re.search(r"[][{},:?]", node.text))
