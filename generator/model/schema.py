"""The form in which a generated package carries a file's descriptor."""

import base64
from dataclasses import dataclass

from google.protobuf import descriptor_pb2 as pb

from .index import walk

_LINE = 80
_OLDEST_RUNTIME = (5, 29)
_EDITION_2024_RUNTIME = (6, 32)


@dataclass(frozen=True)
class Schema:
    name: str
    imports: list[str]
    needs_protobuf: tuple[int, int]
    lines: list[str]  # the descriptor in base64


def build_schema(data: bytes) -> Schema:
    file = pb.FileDescriptorProto.FromString(data)
    file.ClearField("source_code_info")
    # protoc fills in default JSON names and `_pb2` modules lack them; all must agree.
    fields = list(file.extension)
    for _, message in walk(file):
        fields += [*message.field, *message.extension]
        for nested in message.nested_type:
            fields += nested.field if nested.options.map_entry else []
    for field in fields:
        if field.json_name == _default_json_name(field.name):
            field.ClearField("json_name")
    text = base64.b64encode(file.SerializeToString(deterministic=True)).decode()
    return Schema(
        file.name,
        list(file.dependency),
        _EDITION_2024_RUNTIME if file.edition >= pb.EDITION_2024 else _OLDEST_RUNTIME,
        [text[start : start + _LINE] for start in range(0, len(text), _LINE)],
    )


def _default_json_name(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(part[:1].upper() + part[1:] for part in rest)
