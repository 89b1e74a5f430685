"""Visits every message inside a message, without recursion."""

from collections.abc import Callable, Iterable, Iterator

from .._protobuf.types import RawMessage
from .fields import Field, Key, field_of, members_of
from .path import At, Path, Step
from .registry import payload_of
from .well_known import ANY, FREE_FORM


class Node:
    """A message, and how it is reached. The root and payloads have no `field`."""

    __slots__ = ("depth", "field", "key", "name", "parent", "payload", "raw")

    def __init__(
        self,
        raw: RawMessage,
        parent: "Node | None" = None,
        field: Field | None = None,
        key: Key | None = None,
    ) -> None:
        self.raw, self.parent, self.field, self.key = raw, parent, field, key
        self.name = raw.DESCRIPTOR.full_name
        self.depth: int = parent.depth + 1 if parent else 1
        """As parsers count it: the root is at 1, and a map's entry is a level."""
        if field and field.key:
            self.depth += 1
        self.payload: RawMessage | None = None
        """A copy of what an `Any` holds. `registry.repack` puts a changed one back."""

    def with_ancestors(self) -> Iterator["Node"]:
        """This node and its ancestors, up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @property
    def path(self) -> Path:
        steps: list[Step] = []
        for node in self.with_ancestors():
            if node.key is not None:
                steps.append(At(node.key))
            if node.field and node.parent and node.parent.name not in FREE_FORM:
                steps.append(node.field.path_step)
        return Path(reversed(steps))

    def path_to(self, field: Field) -> Path:
        """The path of one of this message's fields."""
        return self.path if self.name in FREE_FORM else self.path.to(field.path_step)

    def missing(self) -> list[str]:
        """The printed paths of the required fields that this message itself lacks."""
        members = members_of(type(self.raw).DESCRIPTOR)
        names = members.missing(self.raw) if members.required else ()
        return [str(self.path.to(name)) for name in names]

    @property
    def redacted(self) -> bool:
        """Whether it lies in a field whose value must not be shown."""
        return any(node.field and node.field.redacted for node in self.with_ancestors())


def walk(
    root: RawMessage,
    enter: Callable[[Node, Field], object] | None = None,
    *,
    payloads: bool = True,
) -> Iterator[Node]:
    """Every message in `root`, parents first, by field number, at any depth.

    `enter` says which of a node's fields to go into; `payloads`, whether to open `Any`.
    """
    pending = [Node(root)]
    while pending:
        node = pending.pop()
        raw = node.raw
        if payloads and node.name == ANY:
            node.payload = payload_of(raw)
        yield node
        if node.payload is not None:
            pending.append(Node(node.payload, node))
        for descriptor, _ in reversed(raw.ListFields()):
            field = field_of(descriptor)
            if field.message is None or (enter and not enter(node, field)):
                continue
            if field.shape == "single":
                pending.append(Node(field.get(raw), node, field))
            else:
                items = reversed([*field.items(raw)])
                pending += [Node(item, node, field, key) for key, item in items]


def children_first(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes of a walk, each after all that it holds."""
    opened: list[Node] = []
    for node in nodes:
        while opened and opened[-1] is not node.parent:
            yield opened.pop()
        opened.append(node)
    yield from reversed(opened)


def outside_free_form(node: Node, field: Field) -> bool:
    """An `enter` that stays out of `Struct`, `ListValue` and `Value`."""
    return node.name not in FREE_FORM
