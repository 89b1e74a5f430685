"""Sets up imports for a running Python config, and undoes them afterwards."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType

from ...errors import InputError
from ...resources import PACKAGE
from ..runtime import SUPPORT, imported_packages
from . import tracebacks


@lru_cache(maxsize=64)  # Many configs import the same base, each afresh.
def compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


class _FreshLoader(machinery.SourceFileLoader):
    """A loader that skips cached bytecode, which misses an edit within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.get_data(self.path), self.path)


def installed_packages(python: str) -> list[str]:
    """The folders of another environment's packages, without its standard library."""
    from ...inputs import search_path

    folders = [path for path in search_path(python) if path.is_dir()]
    standard = [path for path in folders if (path / "os.py").is_file()]
    standard += [path / "lib-dynload" for path in standard]
    others = (str(path) for path in folders if path not in standard)
    return [path for path in others if path not in sys.path]


def refuse_second_package(folder: Path, file: str) -> None:
    """Raises if the folder has another generated package of an imported name."""
    for package in imported_packages():
        beside = folder.joinpath(*package.split("."))
        loaded, *_ = sys.modules[package].__path__
        if (beside / SUPPORT).is_dir() and not beside.samefile(loaded):
            raise InputError(
                f"{file}: error: the package {package} beside it is not the one in use,"
                f" {loaded}; give this file to a command of its own"
            )


@contextmanager
def importing_beside(path: Path, module: ModuleType) -> Iterator[None]:
    """Lets a config import the files beside it, and forgets them afterwards.

    The next config may have a `base.py` of its own.
    """
    folder = top = path.parent
    while (top / "__init__.py").is_file() and top.name.isidentifier():
        top = top.parent
    module.__file__ = str(path)
    module.__package__ = ".".join(folder.relative_to(top).parts)
    # dataclasses and the like look a module up by its name.
    module.__name__ = f"{module.__package__}.__config__".lstrip(".")
    search, here = sys.path[:], os.getcwd()
    sys.path[:0] = dict.fromkeys([str(folder), str(top)])
    sys.path_importer_cache[str(folder)] = machinery.FileFinder(
        str(folder),
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_FreshLoader, machinery.SOURCE_SUFFIXES),
    )
    ours, known = _hide_generator(), set(sys.modules)
    sys.modules[module.__name__] = module
    try:
        yield
    finally:
        os.chdir(here)
        sys.path[:] = search
        sys.path_importer_cache.pop(str(folder), None)
        _unload(sys.modules.keys() - known)
        sys.modules.update(ours)


def _unload(names: set[str]) -> None:
    """Drops the user's modules, but no package with C code, which loads only once."""
    files = {name: getattr(sys.modules[name], "__file__", None) for name in names}
    suffixes = tuple(machinery.EXTENSION_SUFFIXES)
    native = {n.split(".")[0] for n in names if str(files[n]).endswith(suffixes)}
    generated = imported_packages()
    for name, file in files.items():
        is_parent = any(f"{root}.".startswith(f"{name}.") for root in generated)
        if file and not is_parent and name.split(".")[0] not in native:
            if tracebacks.is_users(file):
                del sys.modules[name]


def _hide_generator() -> dict[str, ModuleType]:
    """Takes this program out of `sys.modules` if the user has a `generator` too."""
    # `find_spec` would list a large folder of configs once for each file in it.
    files = (
        os.path.join(folder, PACKAGE.name + ending)
        for folder in sys.path
        for ending in (".py", f"{os.sep}__init__.py")
    )
    first = next(filter(os.path.isfile, files), None)
    if first is None or os.path.samefile(first, PACKAGE / "__init__.py"):
        return {}
    names = [name for name in sys.modules if name.partition(".")[0] == PACKAGE.name]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def each_package(found: Callable[[str], None]) -> Iterator[None]:
    """Calls `found` for each generated package, before the block makes its messages."""

    class Loader(machinery.SourceFileLoader):
        """Loads a package's support code, and then calls `found`."""

        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            if f"{self.name}._schema.index" in sys.modules:
                found(self.name.rpartition(".")[0])

    class Finder:
        """Gives each `protobuilders` package that loader."""

        def find_spec(
            self, name: str, path: Sequence[str] | None, target: object = None
        ) -> machinery.ModuleSpec | None:
            if not name.endswith(f".{SUPPORT}"):
                return None
            spec = machinery.PathFinder.find_spec(name, path)
            if spec and isinstance(spec.loader, machinery.SourceFileLoader):
                spec.loader = Loader(name, spec.loader.path)
            return spec

    for package in imported_packages():
        found(package)
    sys.meta_path.insert(0, finder := Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
