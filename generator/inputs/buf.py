"""What `buf.yaml` and `buf.work.yaml` say: where the modules are, and what they omit."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..paths import shown
from .text_encoding import encoding_error

NAMES = ("buf.work.yaml", "buf.yaml")


class Module(NamedTuple):
    folder: Path
    includes: list[Path]
    excludes: list[Path]

    def holds(self, file: Path) -> bool:
        return any(
            map(file.is_relative_to, self.includes or [self.folder])
        ) and not any(map(file.is_relative_to, self.excludes))


class Workspace(NamedTuple):
    file: Path
    modules: list[Module]
    deps: list[str]  # only those that are not among the modules
    is_lone_module: bool  # which a workspace further up may list


def config_in(folder: Path) -> Path | None:
    return next(filter(os.path.isfile, (folder / name for name in NAMES)), None)


def read(file: Path) -> Workspace:
    modules, deps, names, is_lone_module = _read(file)
    for module in modules:
        if not module.folder.is_dir():
            raise InputError(f"{shown(file)}: {shown(module.folder)} is not a folder")
    remote = [dep for dep in dict.fromkeys(deps) if not _is_among(dep, names)]
    return Workspace(file, modules, remote, is_lone_module)


def _is_among(dep: str, names: list[str]) -> bool:
    """A dep is `host/owner/name`, and perhaps `:label`."""
    return any(f"{dep}:".startswith(f"{name}:") for name in names)


def _read(file: Path) -> tuple[list[Module], list[str], list[str], bool]:
    """The modules, the deps, the modules' names, and whether it is one v1 module."""
    top = _Table(file, _load(file))
    version = top.values.get("version", "v1beta1")
    deps, names = top.strings("deps"), [top.text("name")]
    modules: list[Module] = []
    if file.name == "buf.work.yaml":
        for folder in top.paths("directories"):
            if (own := folder / "buf.yaml").is_file():
                inner, more_deps, more_names, _ = _read(own)
                modules, deps, names = (
                    modules + inner,
                    deps + more_deps,
                    names + more_names,
                )
            else:
                modules.append(Module(folder, [], []))
        if not modules:
            raise InputError(f"{shown(file)}: lists no directories")
        return modules, deps, names, False
    if version == "v2":
        for entry in top.items("modules") or [{}]:
            table = _Table(file, entry, "each of modules")
            folder = table.path(table.text("path"))
            modules.append(Module(folder, *map(table.paths, ("includes", "excludes"))))
            names.append(table.text("name"))
        return modules, deps, names, False
    if version not in ("v1", "v1beta1"):
        raise InputError(f"{shown(file)}: version must be v1beta1, v1 or v2")
    build = _Table(file, top.values.get("build"), "build")
    for folder in build.paths("roots") or [file.parent]:
        modules.append(Module(folder, [], build.paths("excludes")))
    return modules, deps, names, True


def _load(file: Path) -> object:
    import yaml

    if message := encoding_error(file, data := file.read_bytes(), "#.*"):
        raise InputError(message)
    try:
        # This loader keeps a folder called `2024` or `no` a string.
        return yaml.load(data, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{shown(file)}{line}: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{shown(file)}: is not YAML in UTF-8") from None


class _Table:
    """A mapping in the file. All paths in it are relative to the file."""

    def __init__(self, file: Path, values: object, what: str = "the file") -> None:
        self._file = file
        if values and not isinstance(values, dict):
            raise self._error(f"{what} must be a mapping")
        self.values: Mapping[str, object] = values if isinstance(values, dict) else {}

    def _error(self, cause: str) -> InputError:
        return InputError(f"{shown(self._file)}: {cause}")

    def text(self, key: str) -> str:
        if not isinstance(value := self.values.get(key, ""), str):
            raise self._error(f"{key} must be a string")
        return value

    def items(self, key: str) -> list[object]:
        if not isinstance(value := self.values.get(key) or [], list):
            raise self._error(f"{key} must be a list")
        return value

    def strings(self, key: str) -> list[str]:
        strings = [item for item in self.items(key) if isinstance(item, str)]
        if strings != self.items(key):
            raise self._error(f"{key} must be a list of strings")
        return strings

    def paths(self, key: str) -> list[Path]:
        return [self.path(text) for text in self.strings(key)]

    def path(self, text: str) -> Path:
        path = Path(os.path.normpath(self._file.parent / text))
        if not path.is_relative_to(self._file.parent):
            raise self._error(f"{text} lies outside this file's folder")
        return path
