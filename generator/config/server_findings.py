"""Runs a server's own checks on a config, and adds their findings to the others."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from .configs import Config, Finding
from .problems import Problem
from .runtime import Place

if TYPE_CHECKING:
    from .runtime import Spellings
    from .servers.checks import Server


def of_spellings(
    server: Server, config: Config, spellings: Spellings, allow: Container[str]
) -> Iterator[Problem]:
    for rule, fault in server.spelling_faults(spellings, allow):
        finding = Finding(config, fault.path, fault.message, rule, fault.severity)
        yield finding.at(Place(config.file, *fault.position or ()))


def of_values(
    server: Server,
    config: Config,
    allow: Container[str],
    against_schema: Callable[[Config], list[Finding]],
) -> tuple[list[Finding], list[Finding]]:
    """The server's findings, and those of `against_schema` inside each `TypedStruct`."""
    message, structs = config.runtime.open_structs(config.message)
    faults = server.faults(config.runtime.part_of(message), allow)
    own = [
        Finding(config, structs.original_path(path), text, rule, severity)
        for rule, (path, text, severity, _) in faults
    ]
    own += [
        Finding(config, fault.path, fault.message, rule)
        for rule, fault in server.struct_faults(structs, allow)
    ]
    if message is config.message:
        return own, []
    # Python reports no deprecation of a `Struct`'s keys, so it goes without its script.
    opened = replace(config, message=message, data=None, script=None)
    return own, [
        each._replace(config=config, path=structs.original_path(each.path))
        for each in against_schema(opened)
        if each.path and structs.is_inside(each.path)
    ]


def merged(
    others: list[Finding], servers: list[Finding], policies: set[str]
) -> list[Finding]:
    """Drops a policy's copy of a server's finding, and a server's echo of the schema's."""
    messages: dict[object, list[str]] = {}
    for each in servers:
        messages.setdefault((each.rule, each.path), []).append(each.message)
    others = [
        each
        for each in others
        if each.rule not in policies
        or not any(
            message.startswith(each.message)
            for message in messages.get((each.rule, each.path), ())
        )
    ]
    broken = {
        f.path for f in others if f.severity == "error" and f.rule not in policies
    }
    return others + [each for each in servers if each.path not in broken]
