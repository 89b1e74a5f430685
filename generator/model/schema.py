"""The form in which a generated package carries a file's descriptor."""

import base64
from dataclasses import dataclass

from google.protobuf import descriptor_pb2 as pb

_LINE = 80
_OLDEST_RUNTIME = (5, 29)
_EDITION_2024_RUNTIME = (6, 32)


@dataclass(frozen=True)
class Schema:
    """A file's descriptor without comments, and what is needed to load it."""

    name: str
    imports: list[str]
    needs_protobuf: tuple[int, int]
    lines: list[str]  # The descriptor in base64.


def build_schema(data: bytes) -> Schema:
    file = pb.FileDescriptorProto.FromString(data)
    file.ClearField("source_code_info")
    text = base64.b64encode(file.SerializeToString(deterministic=True)).decode()
    return Schema(
        file.name,
        list(file.dependency),
        _EDITION_2024_RUNTIME if file.edition >= pb.EDITION_2024 else _OLDEST_RUNTIME,
        [text[start : start + _LINE] for start in range(0, len(text), _LINE)],
    )
