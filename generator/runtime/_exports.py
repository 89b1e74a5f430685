"""Lets a package's `__init__.py` hand on names without importing their modules."""

import sys
from collections.abc import Callable

from ._loading import import_module


def lazy(
    package: str, modules: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of `package`.

    Each dot before a module's name leads one package up.
    """
    homes = {name: module for module, names in modules.items() for name in names}
    namespace = vars(sys.modules[package])

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = homes[name].lstrip(".")
        parent = package.rsplit(".", len(homes[name]) - len(home))[0]
        value = getattr(import_module(f"{parent}.{home}"), name)
        if prepare := getattr(value, "__on_import__", None):
            prepare()
        namespace[name] = value
        return value

    return get, lambda: sorted({*namespace, *homes}), list(homes)
