"""Reads `buf.yaml` and `buf.work.yaml`: where the modules are, and what they omit."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ...paths import display
from ...snapshot import Snapshot
from .text_encoding import encoding_error

NAMES = ("buf.work.yaml", "buf.yaml")
_KINDS: dict[type, str] = {str: "string", list: "list", dict: "mapping"}


class BufModule(NamedTuple):
    """A folder of .proto files that is the root of their imports."""

    folder: Path
    includes: list[Path]
    excludes: list[Path]

    def holds(self, file: Path) -> bool:
        is_included = any(map(file.is_relative_to, self.includes or [self.folder]))
        return is_included and not any(map(file.is_relative_to, self.excludes))


class BufConfig(NamedTuple):
    """One config file. A `buf.work.yaml` includes what its modules' own files say."""

    file: Path
    modules: list[BufModule]
    names: list[str]  # of the modules in buf's registry
    deps: list[str]  # each `host/owner/name`, perhaps with `:label`
    is_workspace: bool = True  # If not, a workspace in a folder above may list it.

    def remote_deps(self) -> list[str]:
        own = tuple(f"{name}:" for name in self.names)
        return [dep for dep in self.deps if not f"{dep}:".startswith(own)]


def read(file: Path, snapshot: Snapshot) -> BufConfig:
    top = _Mapping(file, _parse(file, snapshot.read(file)), "the file")
    modules: list[BufModule] = []
    names, deps = [top.get("name", str)], top.strings("deps")
    is_workspace = True
    if file.name == "buf.work.yaml":
        for folder in top.paths("directories"):
            if snapshot.kind(folder / "buf.yaml") == "file":
                inner = read(folder / "buf.yaml", snapshot)
                modules += inner.modules
                names += inner.names
                deps += inner.deps
            else:
                modules.append(BufModule(folder, [], []))
        if not modules:
            raise top.error("lists no directories")
    elif top.get("version", str) == "v2":
        for values in top.get("modules", list) or [{}]:
            entry = _Mapping(file, values, "each of modules")
            folder = entry.path(entry.get("path", str))
            modules += [BufModule(folder, *map(entry.paths, ("includes", "excludes")))]
            names.append(entry.get("name", str))
    elif top.get("version", str) in ("", "v1beta1", "v1"):
        build, is_workspace = _Mapping(file, top.get("build", dict), "build"), False
        for folder in build.paths("roots") or [file.parent]:
            modules.append(BufModule(folder, [], build.paths("excludes")))
    else:
        raise top.error("version must be v1beta1, v1 or v2")
    for module in modules:
        if snapshot.kind(module.folder) != "folder":
            raise top.error(f"{display(module.folder)} is not a folder")
    return BufConfig(file, modules, names, deps, is_workspace)


def _parse(file: Path, data: bytes) -> object:
    import yaml  # It is slow to import, and most runs meet no config.

    if message := encoding_error(file, data, "#.*"):
        raise InputError(message)
    try:
        # This loader keeps a folder called `2024` or `no` a string.
        return yaml.load(data, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{display(file)}{line}: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{display(file)}: is not YAML in UTF-8") from None


class _Mapping:
    """A YAML mapping whose values are checked as they are read."""

    def __init__(self, file: Path, values: object, description: str) -> None:
        self._file = file
        self._values = self._checked(values, dict, description)

    def error(self, cause: str) -> InputError:
        return InputError(f"{display(self._file)}: {cause}")

    def _checked(self, value: object, kind: type, description: str) -> Any:
        if value and not isinstance(value, kind):
            raise self.error(f"{description} must be a {_KINDS[kind]}")
        return value or kind()

    def get(self, key: str, kind: type) -> Any:
        return self._checked(self._values.get(key), kind, key)

    def strings(self, key: str) -> list[str]:
        return [self._checked(v, str, f"each of {key}") for v in self.get(key, list)]

    def paths(self, key: str) -> list[Path]:
        return [self.path(text) for text in self.strings(key)]

    def path(self, text: str) -> Path:
        path = Path(os.path.normpath(self._file.parent / text))
        if not path.is_relative_to(self._file.parent):
            raise self.error(f"{text} lies outside this file's folder")
        return path
