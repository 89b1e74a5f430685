"""`schema`: a JSON Schema for a message's JSON and YAML files."""

from argparse import Namespace
from typing import Any

from ...json_schema import json_schema
from ..data_files.output import write
from ..reader import Reader
from ..runtime import runtime_of


def run(reader: Reader, given: Namespace) -> int:
    cls = reader.named_class()
    runtime = runtime_of(cls)
    types: list[Any] = runtime.message_types()
    text = json_schema(cls.DESCRIPTOR, types, runtime.descriptions_of)
    write(given.out, text.encode())
    return 0
