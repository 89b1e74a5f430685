"""`[tool.protobuilders]` in pyproject.toml, and how flags override it."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError
from .paths import Pattern, Root

_KINDS: dict[str, type] = {
    "inputs": list,
    "from-module": list,
    "include": list,
    "exclude": list,
    "python": str,
    "extern": list,
    "only": list,
    "out": str,
    "docs": bool,
    "config-tools": bool,
    "policies": list,
    "allow": list,
}
_DESCRIPTIONS = {list: "a list of strings", str: "a string", bool: "true or false"}
_DEFAULT_OUT = "generated"


@dataclass(frozen=True)
class Settings:
    inputs: list[Path]
    modules: list[str]
    include: list[Root]
    exclude: list[Pattern]
    python: str | None
    externs: list[str]
    only: list[str]
    out: Path
    docs: bool
    config_tools: bool
    # For protobuilders-config.
    policies: list[Path]
    allow: list[str]
    from_project: frozenset[str]  # the keys that pyproject.toml decided


def resolve(flags: Mapping[str, Any]) -> Settings:
    """The run's settings. `flags` has the table's keys, for what was given."""
    has_inputs = "inputs" in flags or "from-module" in flags
    if has_inputs:
        flags = {"inputs": [], "from-module": [], **flags}
    # A command that names its own inputs is not ruled by a project further up.
    settings = read(flags, look_up=not has_inputs)
    if not settings.inputs and not settings.modules:
        raise InputError(
            "no input. Name a folder, a .proto file or a descriptor set, or set"
            " `inputs` under [tool.protobuilders] in pyproject.toml. See --help."
        )
    return settings


def read(flags: Mapping[str, Any], *, look_up: bool) -> Settings:
    """`flags` over the current folder's pyproject.toml, or with `look_up` the nearest."""
    project = _find_project(look_up=look_up)
    table = _read_table(project) if project else {}
    base = project.parent if project else Path()
    values = {"out": _DEFAULT_OUT, **table, **flags}

    def start(key: str) -> Path:
        """What the paths in a value are relative to."""
        return Path() if key in flags else base

    def paths(key: str) -> list[Path]:
        return [start(key) / path for path in values.get(key, [])]

    python = values.get("python")
    if python and os.path.exists(start("python") / python):  # Else it is a command.
        python = os.path.join(start("python"), python)
    return Settings(
        inputs=paths("inputs"),
        modules=values.get("from-module", []),
        include=[Root.parse(t, start("include")) for t in values.get("include", [])],
        exclude=[Pattern(text, start("exclude")) for text in values.get("exclude", [])],
        python=python,
        externs=values.get("extern", []),
        only=values.get("only", []),
        out=start("out") / values["out"],
        docs=values.get("docs", True),
        config_tools=values.get("config-tools", True),
        policies=paths("policies"),
        allow=values.get("allow", []),
        from_project=frozenset(table.keys() - flags.keys()),
    )


def _find_project(*, look_up: bool) -> Path | None:
    here = Path.cwd()
    for folder in (here, *here.parents) if look_up else (here,):
        if (folder / "pyproject.toml").is_file():
            return Path(os.path.relpath(folder), "pyproject.toml")
    return None


def _read_table(path: Path) -> dict[str, Any]:
    try:
        tools = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {})
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8; save it as UTF-8") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    table = tools.get("protobuilders", {}) if isinstance(tools, dict) else {}
    where = f"{path}: [tool.protobuilders]"
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table")
    for key, value in table.items():
        if key not in _KINDS:
            from difflib import get_close_matches

            close = get_close_matches(key, _KINDS, n=1)
            hint = f' Did you mean "{close[0]}"?' if close else ""
            raise InputError(
                f'{where} has an unknown key "{key}".{hint}'
                f" The keys are {', '.join(_KINDS)}."
            )
        if not _fits(value, _KINDS[key]):
            expected = _DESCRIPTIONS[_KINDS[key]]
            raise InputError(f"{where} {key} must be {expected}, not {value!r}")
    return table


def _fits(value: object, kind: type) -> bool:
    if isinstance(value, list):
        return kind is list and all(_fits(item, str) for item in value)
    if isinstance(value, str):
        return kind is str and bool(value) and "\0" not in value
    return isinstance(value, kind)
