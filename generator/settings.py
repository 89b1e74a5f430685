"""The settings in protobuilders.toml or pyproject.toml, and how flags override them."""

import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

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
    "files": dict,
}
_DESCRIPTIONS = {
    list: "a list of strings",
    str: "a string",
    bool: "true or false",
    dict: "a list of tables, each after a line [[files]]",
}
OWN_FILE, _PYPROJECT = "protobuilders.toml", "pyproject.toml"
_DEFAULT_OUT = "generated"


class Settings(NamedTuple):
    """The result of flags and settings. Paths are relative to the current folder."""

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
    files: list[dict[str, Any]]
    file: Path | None  # The file that the settings are in.
    from_project: frozenset[str]  # The keys that the file decided.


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
            " `inputs` under [tool.protobuilders] in pyproject.toml, or in"
            " protobuilders.toml. See --help."
        )
    return settings


def read(flags: Mapping[str, Any], *, look_up: bool) -> Settings:
    """`flags` over the current folder's settings, or with `look_up` the nearest ones."""
    project, table = _find(look_up=look_up)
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
        files=values.get("files", []),
        file=project,
        from_project=frozenset(table.keys() - flags.keys()),
    )


def _find(*, look_up: bool) -> tuple[Path | None, dict[str, Any]]:
    """The nearest file of settings. Above a pyproject.toml, only our own file counts."""
    here, python_project = Path.cwd(), None
    for folder in (here, *here.parents) if look_up else (here,):
        own, other = (Path(os.path.relpath(folder), n) for n in (OWN_FILE, _PYPROJECT))
        table = None
        if other.is_file() and not python_project:
            python_project, tools = other, _parse(other).get("tool")
            table = tools.get("protobuilders") if isinstance(tools, dict) else None
        if table is not None and own.is_file():
            raise InputError(f"{own} and {other} both have settings; keep them in one")
        if table is not None:
            return other, _checked(table, f"{other}: [tool.protobuilders]")
        if own.is_file():
            table = _parse(own)
            if "tool" in table:
                raise InputError(f"{own}: its keys go at the top, without [tool...]")
            return own, _checked(table, f"{own}:")
    return python_project, {}


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8; save it as UTF-8") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table")
    for key, value in table.items():
        require_known(key, _KINDS, where)
        if not _fits(value, _KINDS[key]):
            expected = _DESCRIPTIONS[_KINDS[key]]
            raise InputError(f"{where} {key} must be {expected}, not {value!r}")
    return table


def require_known(key: str, keys: Collection[str], where: str) -> None:
    if key not in keys:
        from difflib import get_close_matches

        close = get_close_matches(key, keys, n=1)
        hint = f' Did you mean "{close[0]}"?' if close else ""
        raise InputError(
            f'{where} has an unknown key "{key}".{hint} The keys are {", ".join(keys)}.'
        )


def _fits(value: object, kind: type) -> bool:
    if kind is dict:
        return isinstance(value, list) and all(isinstance(i, dict) for i in value)
    if isinstance(value, list):
        return kind is list and all(_fits(item, str) for item in value)
    if isinstance(value, str):
        return kind is str and bool(value) and "\0" not in value
    return isinstance(value, kind)
