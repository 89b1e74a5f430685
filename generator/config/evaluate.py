"""Runs a Python config, and takes its `config`."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ..errors import InputError
from . import blame
from .packages import root_of


class Evaluated(NamedTuple):
    config: Any
    deprecations: list[str]  # each as `file:line:column: cause`


def evaluate(file: str) -> Evaluated:
    path = Path(file).absolute()
    _refuse_second_package(path.parent, file)
    module = ModuleType(path.stem)
    with _neighbours(path, module), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DeprecationWarning)
        source = Path(file).read_bytes()
        try:
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(blame.exception(error, file)) from None
    deprecations = []
    for warning in caught:
        if not issubclass(warning.category, DeprecationWarning):
            print(blame.warning(warning, "warning"), file=sys.stderr)
        elif blame.is_unexcused(warning):
            deprecations.append(blame.warning(warning, "error"))
    return Evaluated(_config(module, file), list(dict.fromkeys(deprecations)))


def _refuse_second_package(folder: Path, file: str) -> None:
    """One process can import only one package of a name."""
    for package in blame.generated_packages():
        beside = folder.joinpath(*package.split("."))
        loaded, *_ = sys.modules[package].__path__
        if (beside / "protobuilders").is_dir() and not beside.samefile(loaded):
            raise InputError(
                f"{file}: error: the package {package} beside it is not the one in use,"
                f" {loaded}; give this file to a command of its own"
            )


def _config(module: ModuleType, file: str) -> Any:
    if not hasattr(module, "config"):
        raise InputError(f"{file}: error: a Python config must define `config`")
    config, place = module.config, blame.assignment(file, "config")
    if root_of(type(config)) is None:
        found = "the class" if isinstance(config, type) else "a value of type"
        name = (config if isinstance(config, type) else type(config)).__qualname__
        hint = "; call .build() on it" * hasattr(type(config), "build_partial")
        raise InputError(
            f"{place}: error: `config` must be a generated message, not {found} "
            f"{name}{hint}"
        )
    if missing := ", ".join(config.find_initialization_errors()):
        raise InputError(f"{place}: error: `config` lacks required fields: {missing}")
    return config


class _FreshLoader(machinery.SourceFileLoader):
    """Cached bytecode misses an edit made within a second, so it is not used."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


@contextlib.contextmanager
def _neighbours(path: Path, module: ModuleType) -> Iterator[None]:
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
    search, known, here = sys.path[:], set(sys.modules), os.getcwd()
    sys.modules[module.__name__] = module
    sys.path[:0] = dict.fromkeys([str(folder), str(top)])
    sys.path_importer_cache[str(folder)] = machinery.FileFinder(
        str(folder),
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_FreshLoader, machinery.SOURCE_SUFFIXES),
    )
    try:
        yield
    finally:
        os.chdir(here)
        sys.path[:] = search
        sys.path_importer_cache.pop(str(folder), None)
        new = [name for name in sys.modules if name not in known]
        generated = blame.generated_packages()
        for name in new:
            is_parent = any(f"{root}.".startswith(f"{name}.") for root in generated)
            source = getattr(sys.modules[name], "__file__", None)
            if source and not is_parent and blame.is_users(source):
                del sys.modules[name]
