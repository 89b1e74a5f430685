"""Imports a package from the cache, in place of any other of its name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import util
from pathlib import Path
from types import ModuleType


@contextmanager
def imported(name: str, folder: Path) -> Iterator[None]:
    """The block sees the package in `folder`, whatever `sys.path` has."""
    hidden = _unload(name)
    spec = util.spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    sys.modules[name] = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
        yield
    finally:
        _unload(name)
        sys.modules.update(hidden)


def _unload(package: str) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]
    return {name: sys.modules.pop(name) for name in names}
