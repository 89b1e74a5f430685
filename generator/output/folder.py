"""Reads and locks the output folder, and knows which of its files were generated."""

import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import manifest

if TYPE_CHECKING:
    from ..pipeline import Task

# In __pycache__, because version control and packaging tools already ignore that.
_CACHE = "__pycache__/protobuilders.json"


class Folder:
    """The current contents of an output folder. Links inside it are never followed.

    `ours` has the digest of each file that an earlier run wrote, by path.
    """

    def __init__(self, root: Path, kind: manifest.FolderKind) -> None:
        self.root, self.kind = root, kind
        self._prefix = os.path.join(root, "")  # Joining Paths costs more than a read.
        self._digests: dict[str, str | None] = {}
        self._obstacles: dict[str, str | None] = {"": None}
        for name in (kind.manifest, kind.journal):
            if obstacle := self.obstacle(name):
                raise InputError(obstacle)
        self.listed = manifest.read(root / kind.manifest)
        # A killed run leaves a journal, and may have written some of the files in it.
        self.journal = manifest.read(root / kind.journal)
        self.ours = dict(self.listed.files)
        self.configs = dict(self.listed.configs)
        for name, digest in self.journal.files.items():
            if self.digest(name) == digest:
                self.ours[name] = digest
                if name in self.journal.configs:
                    self.configs[name] = self.journal.configs[name]

    def obstacle(self, name: str) -> str | None:
        """Returns why no file can be written at this path, or `None` if one can."""
        return self._obstacle(name, stat.S_IFREG)

    def _obstacle(self, name: str, expected: int) -> str | None:
        parent = name.rpartition("/")[0]
        if parent not in self._obstacles:
            self._obstacles[parent] = self._obstacle(parent, stat.S_IFDIR)
        if found := self._obstacles[parent]:
            return found
        try:
            kind = stat.S_IFMT(os.lstat(self._prefix + name).st_mode)
        except FileNotFoundError:
            return None
        if kind == expected:
            return None
        path = self.root / name
        if kind == stat.S_IFLNK:
            return f"{path}: is a symbolic link, and nothing is written through one"
        wanted = "file" if expected == stat.S_IFREG else "folder"
        return f"{path}: is in the way of a generated {wanted}"

    def digest(self, name: str) -> str | None:
        """Returns the hash of the regular file at this path, if there is one."""
        if name not in self._digests:
            self._digests[name] = None
            if not self.obstacle(name):
                with suppress(FileNotFoundError), FileIO(self._prefix + name) as file:
                    self._digests[name] = manifest.digest(file.readall(), name)
        return self._digests[name]

    def cached_results(self, tasks: "list[Task]") -> dict[str, dict[str, str]]:
        """Returns the files of each task whose output is already on disk, by its key."""
        try:
            cache = json.loads((self.root / _CACHE).read_bytes())
        except (OSError, ValueError):
            return {}
        result = {}
        for task in tasks:
            files = cache.get(task.key) if isinstance(cache, dict) else None
            if isinstance(files, dict) and all(
                name in self.ours and digest and self.digest(name) == digest
                for name, digest in files.items()
            ):
                result[task.key] = files
        return result

    def save_results(self, results: Mapping[str, Mapping[str, str]]) -> None:
        """Records what each task wrote. If this fails, the next run is only slower."""
        data = json.dumps(results, sort_keys=True).encode()
        if self.digest(_CACHE) != manifest.digest(data) and not self.obstacle(_CACHE):
            with suppress(OSError):
                (self.root / _CACHE).parent.mkdir(exist_ok=True)
                (self.root / _CACHE).write_bytes(data)


@contextmanager
def locked_output(root: Path, *, create: bool) -> Iterator[None]:
    """Locks the output folder, and removes it on failure if it is new."""
    if os.path.lexists(root) and not root.is_dir():
        raise InputError(f"{root}: the output must be a folder")
    new = [path for path in (root, *root.parents) if create and not path.exists()]
    try:
        if create:
            root.mkdir(parents=True, exist_ok=True)
        with locked(root, shared=not create):
            yield
    except BaseException as error:
        with suppress(OSError):
            for path in new:
                path.rmdir()
        if isinstance(error, OSError) and error.errno and not error.filename:
            error.filename = root  # A full disk names no file.
        raise


@contextmanager
def locked(folder: Path, *, shared: bool = False, wait: bool = True) -> Iterator[bool]:
    """Locks a folder until the block or the process ends.

    Unless `wait`, it gives false at once if another run has the lock.
    """
    with ExitStack() as stack:
        is_free = True
        # There are no locks on Windows, nor on some network file systems.
        with suppress(ImportError, OSError):
            import fcntl

            stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            try:
                fcntl.flock(handle, kind if wait else kind | fcntl.LOCK_NB)
            except BlockingIOError:
                is_free = False
        yield is_free
