"""What a case is, and the module that checkers and Python are given."""

from dataclasses import dataclass
from textwrap import dedent, indent

HEADER = """\
import copy
import os
from collections.abc import AsyncIterator, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, assert_never, assert_type

import grpc
import kinds_pb.kinds as kinds
from job_pb import protobuilders
from job_pb.demo.job import *
from job_pb.google.protobuf import Any, Duration, Struct, Timestamp
from kinds_pb import protobuilders as ext
from kinds_pb.google.protobuf import Value
from kinds_pb.kinds import addons

BASE = Job(name="train", image="python", args=["a"], volumes=[Volume(path="/a")])
"""


@dataclass(frozen=True)
class Case:
    """A mistake and its correct twin, each the body of a function.

    `says` has patterns that a checker's complaint must hold; none if it is silent.
    `raises` is the exception or warning that running the mistake must give.
    """

    name: str
    wrong: str
    right: str
    says: tuple[str, ...] = ()
    raises: type[Exception] | None = None
    missed_by: str = ""
    needs_grpc_stubs: bool = False


def function(name, body):
    body = indent(dedent(body).strip(), "    ")
    return f"def {name}(client: SchedulerClient) -> None:\n{body}\n"


def module(cases):
    """All cases as one source, and `(case name, side)` for each line number."""
    source, owners = HEADER, {}
    for index, case in enumerate(cases):
        for side in ("wrong", "right"):
            first = source.count("\n") + 1
            source += function(f"{side}_{index}", getattr(case, side))
            lines = range(first, source.count("\n") + 1)
            owners.update(dict.fromkeys(lines, (case.name, side)))
    return source, owners
