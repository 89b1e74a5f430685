"""Finds the files that the arguments stand for, and the roots that they give."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..errors import InputError
from ..paths import Pattern, Root, absolute, shown
from . import buf, limits
from .walk import sources_under

SET_SUFFIXES = (".binpb", ".pb", ".desc", ".protoset")


@dataclass
class Found:
    """All paths are absolute."""

    # The sources to generate, each with the folder or buf module that it came with.
    files: dict[Path, Root | None] = field(default_factory=dict)
    includes: list[Root] = field(default_factory=list)
    left_out: list[Path] = field(default_factory=list)  # but there to be imported
    workspaces: list[buf.Workspace] = field(default_factory=list)
    # The files that each buf config that was not itself an input leaves out.
    omitted: dict[Path, list[Path]] = field(default_factory=dict)
    used_patterns: set[Pattern] = field(default_factory=set)


class Search:
    """Looks at the disk once, for any number of selections."""

    def __init__(
        self,
        inputs: Sequence[Path],
        include: Sequence[Root],
        skip: Path | None,
        note: Callable[[str], None],
    ) -> None:
        for root in include:
            if not root.folder.is_dir():
                raise InputError(
                    f"{root.folder}: no such folder (given as an include path)"
                )
        self._includes = [Root(absolute(r.folder), r.prefix) for r in include]
        self._skip = skip
        self.note = cache(note)  # Once, however many selections are made.
        self._listings: dict[Path, list[Path]] = {}
        self._configs: dict[Path, buf.Workspace | None] = {}
        self._folders: list[Path] = []
        self._lone: list[Path] = []
        self.sets: list[Path] = []
        self._given_configs: list[buf.Workspace] = []
        # In this order a folder comes before all that it holds.
        for path in sorted({absolute(path) for path in inputs}):
            self._classify(path)
        if skip and {*self._folders} & {*absolute(skip).parents} and skip.is_dir():
            if self.listing(absolute(skip)):
                note(f"{skip} is the output folder, so its .proto files are not inputs")

    def _classify(self, path: Path) -> None:
        if path.is_dir():
            self._folders.append(path)
            if not self.listing(path):
                raise InputError(
                    f"{shown(path)}: holds no .proto files (hidden folders, virtual"
                    " environments and the output folder are not searched)"
                )
        elif not path.exists():
            raise InputError(f"{shown(path)}: no such file or folder")
        elif path.suffix.lower() == ".proto":
            self._lone.append(path)
        elif path.suffix.lower() in SET_SUFFIXES:
            self.sets.append(path)
        elif path.name in buf.NAMES:
            self._given_configs.append(buf.read(path))
        else:
            raise InputError(
                f"{shown(path)}: an input is a folder, a .proto file or a descriptor set"
                f" ({', '.join(SET_SUFFIXES)}), or else {' or '.join(buf.NAMES)}"
            )

    def listing(self, folder: Path) -> list[Path]:
        if folder not in self._listings:
            self._listings[folder] = sources_under(folder, self._skip)
        return self._listings[folder]

    def select(self, exclude: Sequence[Pattern], *, obey_buf: bool = True) -> Found:
        """Without `obey_buf`, a buf config counts only if it is an input."""
        found = Found(includes=self._includes)
        for workspace in self._given_configs:
            folder = workspace.file.parent
            if not (held := self._held(workspace, folder)):
                raise InputError(f"{shown(workspace.file)}: holds no .proto files")
            found.workspaces.append(workspace)
            found.files |= held
            found.left_out += self.listing(folder)
        for folder in self._folders:
            files: dict[Path, Root | None]
            files = dict.fromkeys(self.listing(folder), Root(folder))
            found.left_out += files
            if obey_buf:
                self._obey_buf(folder, files, found)
            found.files = files | found.files
        found.files = dict.fromkeys(self._lone) | found.files
        if obey_buf:
            near = [*self._lone, *(w.file for w in self._given_configs)]
            near += [root.folder / "-" for root in self._includes]
            for folder in sorted({path.parent for path in near}):
                found.workspaces += filter(None, [self._config_around(folder)])
        self._exclude(exclude, found)
        limits.check_count(len(found.files))
        size = 0
        for file in found.files:
            size += shown(file).stat().st_size
            limits.check_size(size, shown(file))
        return found

    def _exclude(self, patterns: Sequence[Pattern], found: Found) -> None:
        folders = {*self._folders, *(w.file.parent for w in self._given_configs)}
        for file in [*found.files] if patterns else ():
            around = folders.intersection(file.parents)
            if covering := [p for p in patterns if p.covers(file, *around)]:
                found.used_patterns.update(covering)
                found.left_out.append(file)
                del found.files[file]
        found.left_out = sorted(set(found.left_out) - found.files.keys())

    def _obey_buf(
        self, folder: Path, files: dict[Path, Root | None], found: Found
    ) -> None:
        """Puts what a config holds in place of what lies in its folder."""
        around = self._config_around(folder)
        below = {above for file in files for above in file.parents} - {*folder.parents}
        ruled: list[Path] = []
        for workspace in filter(None, [around, *map(self._config, sorted(below))]):
            scope = max(folder, workspace.file.parent)
            if any(map(scope.is_relative_to, ruled)):
                continue
            # A folder that was named although the config omits it all is wanted.
            if held := self._held(workspace, scope):
                ruled.append(scope)
                omitted = [f for f in files if f not in held and scope in f.parents]
                for file in omitted:
                    del files[file]
                files.update(held)
                if omitted:
                    found.omitted.setdefault(workspace.file, []).extend(omitted)
            found.workspaces.append(workspace)

    def _held(self, workspace: buf.Workspace, scope: Path) -> dict[Path, Root | None]:
        """The workspace's files under a folder."""
        held: dict[Path, Root | None] = {}
        for module in workspace.modules:
            outer, inner = sorted([scope, module.folder])
            if inner.is_relative_to(outer):
                files = filter(module.holds, self.listing(inner))
                held.update(dict.fromkeys(files, Root(inner)))
        return held

    def _config_around(self, folder: Path) -> buf.Workspace | None:
        """The nearest config, or the workspace that lists it."""
        nearest = None
        for workspace in filter(None, map(self._config, _up_to_checkout(folder))):
            if nearest is None:
                nearest = workspace
                if not workspace.is_lone_module:
                    break
            elif all(module in workspace.modules for module in nearest.modules):
                return workspace
        return nearest

    def _config(self, folder: Path) -> buf.Workspace | None:
        if folder not in self._configs:
            self._configs[folder] = None
            try:
                if file := buf.config_in(folder):
                    self._configs[folder] = buf.read(file)
            except (InputError, OSError) as error:
                self.note(f"{str(error).rstrip('.')}; the file is ignored")
        return self._configs[folder]


def _up_to_checkout(folder: Path) -> Iterable[Path]:
    for above in (folder, *folder.parents):
        yield above
        if (above / ".git").exists():
            break
