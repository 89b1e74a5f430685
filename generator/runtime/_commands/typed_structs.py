"""Opens each `TypedStruct` of xDS: a `Struct` with the name of the type that it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from .._files import decode, encode
from .._files.decode.json_yaml_decoder import LENIENT_TYPES
from .._files.decode.locations import DecodedFile
from .._files.error_lines import InvalidFile
from .._files.syntax.document import Scalar
from .._protobuf.types import RawMessage
from .._reflect.path import At, Path
from .._reflect.registry import packed, registry_of, repack, type_name
from .._reflect.walk import Node, children_first, walk
from .._reflect.well_known import SPECIAL
from .parts import Fault
from .spellings import Spellings

TYPED_STRUCTS = "udpa.type.v1.TypedStruct", "xds.type.v3.TypedStruct"


class OpenedStructs:
    """A message in which each `Any` that held a `TypedStruct` holds the named type.

    One stays as it is if the schema lacks that type, or its value does not fit.
    """

    def __init__(self, raw: RawMessage) -> None:
        self.faults: list[Fault] = []
        """What does not fit, at paths in the original."""
        self._files: dict[Path, DecodedFile] = {}
        """Each value that was opened, as YAML. Inner ones come first."""
        self.raw = self._opened(raw, Path())

    def _opened(self, raw: RawMessage, start: Path) -> RawMessage:
        if b".TypedStruct" not in raw.SerializePartialToString():
            return raw
        raw = deepcopy(raw)
        for node in children_first(walk(raw)):
            if node.payload is None:
                continue
            repack(node.raw, node.payload)
            if node.payload.DESCRIPTOR.full_name in TYPED_STRUCTS:
                self._open(node, node.payload, Path((*start, *node.path)))
        return raw

    def _open(self, node: Node, struct: RawMessage, path: Path) -> None:
        name = type_name(f"/{struct.type_url}")
        try:
            descriptor = registry_of(struct.DESCRIPTOR).find_payload(name)
        except KeyError:
            return
        if name in SPECIAL:
            return
        document = decode.parse(encode.write_message(struct.value, "yaml"), "yaml", "")
        known = len(self.faults)
        try:
            with _read_leniently(name):
                file = decode.decode(descriptor, document, "")
        except InvalidFile as error:
            for note in error.notes:
                cause = f"is not a valid {name}" if path.redacted else note.cause
                steps = note.path.before_secrets
                keys = (At(step) if isinstance(step, str) else step for step in steps)
                self.faults.append(Fault(Path((*path, "value", *keys)), cause))
            return
        for field, value in packed(self._opened(file.raw, path)).items():
            setattr(node.raw, field, value)
        self._files[path] = file
        self.faults[known:] = [
            fault._replace(path=_path_in_struct(fault.path, path, file))
            for fault in self.faults[known:]
        ]

    def spellings(self) -> list[tuple[Path, Spellings]]:
        return [(path, Spellings(file)) for path, file in self._files.items()]

    def original_path(self, path: Path) -> Path:
        """Where the value at a path of `raw` is in the original."""
        for start, file in self._files.items():
            if path[: len(start)] == start:
                path = _path_in_struct(path.before_secrets, start, file)
        return path

    def is_inside(self, path: Path) -> bool:
        return any(path[: len(start)] == start for start in self._files)


@contextmanager
def _read_leniently(name: str) -> Iterator[None]:
    added = {name} - LENIENT_TYPES
    LENIENT_TYPES.update(added)
    try:
        yield
    finally:
        LENIENT_TYPES.difference_update(added)


def _path_in_struct(path: Path, start: Path, file: DecodedFile) -> Path:
    """Names the fields after `start` as keys of the `Struct`, as far as it has them."""
    location, steps = file.root, [*start, "value"]
    for step in path[len(start) :]:
        if not (child := location.children.get(step)):
            break
        if child.entry and child.entry is not location.entry:
            key = child.entry.key
            steps.append(At(key.text) if isinstance(key, Scalar) else step)
        location = child
    return Path(steps) if location.parent else start
