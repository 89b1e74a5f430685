"""Finds the files that the input arguments stand for, less those that are excluded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...errors import InputError
from ...paths import Pattern, Root, display
from ...snapshot import Snapshot
from . import buf_config, go_mod, limits
from .buf_config import BufConfig
from .compiled_files import CompiledFile, read_descriptor_set

_SET_SUFFIXES = (".binpb", ".pb", ".desc", ".protoset")
_T = TypeVar("_T")


class Selection(NamedTuple):
    """The inputs that remain after `--exclude` and buf's configs."""

    # By absolute path, each with the folder or buf module that it came from, if any.
    sources: dict[Path, Root | None]
    compiled: set[Path]  # the names of the files in descriptor sets and modules
    importable: set[Path]  # the sources, and those that were left out
    buf_configs: list[BufConfig]
    omitted_by_buf: dict[Path, set[Path]]  # by config, unless that is an input itself
    unused_patterns: list[Pattern]


class InputFiles:
    """The files that the arguments name. It reads the disk once for all selections."""

    def __init__(
        self,
        inputs: Sequence[Path],
        include: Sequence[Root],
        out: Path | None,
        snapshot: Snapshot,
        note: Callable[[str], None],
    ) -> None:
        for folder, _ in include:
            if snapshot.kind(folder) != "folder":
                raise InputError(f"{folder}: no such folder (given as an include path)")
        self.includes = [Root(snapshot.absolute(r.folder), r.prefix) for r in include]
        self.compiled: list[CompiledFile] = []
        self.snapshot = snapshot
        self._out = out and snapshot.absolute(out)
        self._note = note
        self.sources_under = cache(self._sources_under)
        self._optional_config = cache(self._read_optional)
        self._folders: list[Path] = []
        self._single_files: list[Path] = []
        self._configs: list[BufConfig] = []
        # In this order a folder comes before all that it holds.
        for path in sorted({*map(snapshot.absolute, inputs)}):
            self._add(path)
        if self._out and {*self._folders} & {*self._out.parents}:
            if self.sources_under(self._out):
                note(f"{out} is the output folder, so its .proto files are not inputs")

    def _add(self, path: Path) -> None:
        if not (kind := self.snapshot.kind(path)):
            raise InputError(f"{display(path)}: no such file or folder")
        if kind == "folder":
            self._folders.append(path)
            if not self.sources_under(path):
                raise InputError(
                    f"{display(path)}: holds no .proto files (hidden folders, virtual"
                    " environments and the output folder are not searched)"
                )
        elif path.suffix.lower() == ".proto":
            self._single_files.append(path)
        elif path.suffix.lower() in _SET_SUFFIXES:
            self.compiled += read_descriptor_set(display(path), self.snapshot)
        elif path.name in buf_config.NAMES:
            self._configs.append(config := buf_config.read(path, self.snapshot))
            if not self._module_files(config, path.parent):
                raise InputError(f"{display(path)}: holds no .proto files")
        else:
            raise InputError(
                f"{display(path)}: an input is a folder, a .proto file or a descriptor set"
                f" ({', '.join(_SET_SUFFIXES)}), or else {' or '.join(buf_config.NAMES)}"
            )

    def _sources_under(self, folder: Path) -> list[Path]:
        files = self.snapshot.proto_files(folder, self._out, limits.MAX_FILES + 1)
        limits.check_count(len(files))
        return files

    def select(self, exclude: Sequence[Pattern], *, obey_buf: bool = True) -> Selection:
        """Without `obey_buf`, a buf config counts only if it is an input itself."""
        compiled = {Path(file.proto.name) for file in self.compiled}
        result = Selection({}, compiled, set(), [*self._configs], defaultdict(set), [])
        sources = result.sources
        for config in self._configs:
            sources |= self._module_files(config, config.file.parent)
        for folder in self._folders:
            files = dict.fromkeys(self.sources_under(folder), Root(folder))
            if obey_buf:
                self._apply_buf_configs(folder, files, result)
            # A file that several inputs hold keeps the root of the first.
            sources |= {f: root for f, root in files.items() if f not in sources}
        sources |= {file: None for file in self._single_files if file not in sources}
        folders = {*self._folders, *(config.file.parent for config in self._configs)}
        result.importable.update(sources, *map(self.sources_under, folders))
        if obey_buf:
            # Their configs leave nothing out, but the modules are roots for imports.
            others = {root.folder for root in self.includes}
            others.update(path.parent for path in self._single_files)
            others.update(config.file.parent for config in self._configs)
            around = map(self._config_for, sorted(others))
            result.buf_configs.extend(filter(None, around))

        used = set()
        for file in [*sources, *compiled] if exclude else ():
            if matching := {p for p in exclude if self._excludes(p, file, folders)}:
                used |= matching
                sources.pop(file, None)
                compiled.discard(file)
        result.unused_patterns.extend(p for p in exclude if p not in used)
        if not sources and not compiled:
            raise InputError("--exclude leaves no input")
        limits.check_count(len(sources))
        size = 0
        for file in map(display, sources):
            limits.check_size(size := size + file.stat().st_size, file)
        return result

    def _excludes(self, pattern: Pattern, file: Path, folders: set[Path]) -> bool:
        """A pattern that names an existing path is not read as a glob."""
        path = pattern.base / pattern.text
        if file.is_absolute() and self.snapshot.kind(path):
            return file.is_relative_to(self.snapshot.absolute(path))
        return pattern.matches(file, *folders.intersection(file.parents))

    def _apply_buf_configs(
        self, folder: Path, files: dict[Path, Root], result: Selection
    ) -> None:
        """Replaces the files under each config's folder with those of its modules."""
        below = {above for file in files for above in file.parents} - {*folder.parents}
        configs = [self._config_for(folder), *map(self._config_in, sorted(below))]
        done: list[Path] = []
        for config in filter(None, configs):
            scope = max(folder, config.file.parent)
            if any(map(scope.is_relative_to, done)):
                continue
            result.buf_configs.append(config)
            # If the config omits all of a folder that the user named, it is ignored.
            if kept := self._module_files(config, scope):
                done.append(scope)
                for file in [f for f in files if f not in kept and scope in f.parents]:
                    result.omitted_by_buf[config.file].add(file)
                    del files[file]
                files |= kept

    def _module_files(self, config: BufConfig, folder: Path) -> dict[Path, Root]:
        """The files of a config's modules that lie under a folder."""
        files: dict[Path, Root] = {}
        for module in config.modules:
            outer, inner = sorted([folder, module.folder])
            if inner.is_relative_to(outer):
                held = filter(module.holds, self.sources_under(inner))
                files |= dict.fromkeys(held, Root(inner))
        return files

    def _config_for(self, folder: Path) -> BufConfig | None:
        """The nearest buf config within the checkout, or the workspace that lists it."""
        nearest = None
        for above in (folder, *folder.parents):
            config = self._config_in(above)
            if config and nearest and all(m in config.modules for m in nearest.modules):
                return config
            nearest = nearest or config
            if nearest and nearest.is_workspace or self.snapshot.kind(above / ".git"):
                break
        return nearest

    def _config_in(self, folder: Path) -> BufConfig | None:
        return self._optional_config(buf_config.read, folder, buf_config.NAMES)

    def go_modules_in(self, folders: Iterable[Path]) -> list[go_mod.GoModule]:
        read = partial(self._optional_config, go_mod.read, names=("go.mod",))
        return [*filter(None, map(read, sorted(folders)))]

    def _read_optional(
        self, read: Callable[[Path, Snapshot], _T], folder: Path, names: Iterable[str]
    ) -> _T | None:
        """Reads the first of some configs. Nobody named it, so an error is a note."""
        for file in (folder / name for name in names):
            if self.snapshot.kind(file) == "file":
                try:
                    return read(file, self.snapshot)
                except (InputError, OSError) as error:
                    self._note(f"{str(error).rstrip('.')}; the file is ignored")
                    break
        return None
