"""Lazy imports and caches that are safe with threads and with `os.fork`."""

import builtins
import functools
import importlib
import os
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_changed = threading.Condition(threading.Lock())
_loaders: list[int] = []


@contextmanager
def loading() -> Iterator[None]:
    """Delays any fork until the block ends, or the child would inherit a held lock."""
    with _changed:
        _loaders.append(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _loaders.remove(threading.get_ident())
            _changed.notify_all()


def _before_fork() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: set(_loaders) <= {threading.get_ident()})


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_changed.release,
        after_in_child=_changed.release,
    )


def import_module(name: str) -> ModuleType:
    with loading():
        return importlib.import_module(name)


@contextmanager
def needed(feature: str, package: str) -> Iterator[None]:
    """Wraps the import of an optional library, to say what to install if it fails."""
    try:
        with loading():
            yield
    except ImportError as error:
        text = f"{feature} needs {package}: pip install {package}"
        raise ImportError(text, name=error.name) from error


def import_for_annotations(namespace: dict[str, Any], names: dict[str, str]) -> None:
    """Lets `typing.get_type_hints` find what a module imports only for type checkers.

    `names` maps each name to its `module` or `module:attribute`. Annotations are
    evaluated with the module's builtins, so those import a name when it is asked for.
    """

    def find(name: str) -> object:
        if name not in names:
            return vars(builtins)[name]
        module, _, attribute = names[name].partition(":")
        found = importlib.import_module(module, namespace["__package__"])
        return getattr(found, attribute) if attribute else found

    namespace["__builtins__"] = fallback = OnDemand(find)
    fallback["__import__"] = builtins.__import__  # C code looks it up directly.


class OnDemand(dict[K, V]):
    """A `dict` that computes a missing value. Racing threads all get the same one."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self.make = make

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self.make(key))


if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: PLC0414
else:

    class cached_property(functools.cached_property):
        """The standard one without its lock of Python 3.11, which a fork can copy."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self.func(instance)
            setattr(instance, self.attrname, value)
            return value


def lazy_exports(
    package: str, modules: dict[str, list[str]], left_out: Container[str] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of a package that imports on demand.

    `modules` has the names in each module; each dot before a module's name leads one
    package up. `left_out` has the names that `--no-config-tools` has removed.
    """
    homes = {name: module for module, names in modules.items() for name in names}
    namespace = vars(sys.modules[package])

    def get(name: str) -> object:
        if name in left_out:
            # `from ... import` would replace an `AttributeError` with its own text.
            is_import = sys._getframe(1).f_code.co_name == "_handle_fromlist"
            text = f"{package} has no {name}: it was generated with --no-config-tools"
            raise (ImportError if is_import else AttributeError)(text)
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
