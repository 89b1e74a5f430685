"""The user's settings, and the schemas and message classes that they lead to."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from importlib import import_module, util
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import settings
from ..errors import FatalError, InputError
from ..paths import Pattern, Root
from ..resources import PACKAGE
from . import table
from .report import Report
from .runtime import SUPPORT, Header, is_message_class, is_package, runtime_in
from .schemas.headers import find_proto
from .schemas.importing import imported

if TYPE_CHECKING:
    from .runtime import Message, Runtime
    from .schemas.cache import Request

_ALIAS = "_protobuilders_schema_"


class Project:
    """Finds schemas: in the flags, a generated package, the settings, or a file's header.

    `flags` has the keys of the settings. Closing `resources` releases cached schemas.
    """

    def __init__(
        self,
        package: str | None,
        flags: Mapping[str, Any],
        resources: ExitStack,
        report: Report,
    ) -> None:
        self._resources, self._report = resources, report
        self._has_schema_flag = "inputs" in flags or "from-module" in flags
        if self._has_schema_flag:
            flags = {"inputs": [], "from-module": [], "only": [], "extern": [], **flags}
        # A folder with a package of its own ignores the settings further up.
        look_up = not is_package(Path(*(package or "generated").split(".")))
        others = {key: value for key, value in flags.items() if key != "exclude"}
        self.settings = settings.read(others, look_up=look_up)
        self.exclude = [
            Pattern(t, may_be_unused=True) for t in flags.get("exclude", ())
        ]
        """`--exclude`, which leaves out configs as well as `.proto` files."""
        self.table = table.entries_of(self.settings)
        out = self.settings.out
        relative = os.path.relpath(out) if out.is_absolute() else os.path.normpath(out)
        parts = [part for part in Path(relative).parts if part != ".."]
        if len(parts) > 1 and parts[0] == "src":
            del parts[0]
        self.package = package or ".".join(parts)
        above = Path(os.path.abspath(out)).parents[max(len(parts) - 1, 0)]
        self.roots = list(dict.fromkeys([os.getcwd(), str(above)]))
        """Where imports come from."""
        sys.path[:0] = [root for root in self.roots if root not in sys.path]
        self._numbers = itertools.count()
        self._by_files: dict[tuple[Path, ...], Runtime | str] = {}

    # Schemas

    @cached_property
    def _has_package(self) -> bool:
        """Whether the user has generated one. It may also be installed."""
        parts = self.package.split(".")
        if any(is_package(Path(root, *parts)) for root in self.roots):
            return True
        try:
            spec = util.find_spec(f"{self.package}.{SUPPORT}")
        except (ImportError, ValueError):
            return False
        # A checkout of this tool has a `generated` of its own, which is not the user's.
        ours = PACKAGE.parent.joinpath(*parts)
        return bool(spec and spec.origin and not Path(spec.origin).is_relative_to(ours))

    @cached_property
    def cached_root(self) -> Path | None:
        """The folder in the cache that has the project's package, if the user has none."""
        given = self.settings
        has_inputs = given.inputs or given.modules
        if not self._has_schema_flag and (not has_inputs or self._has_package):
            return None
        try:
            request = self._request(self.package, given.inputs, given.modules)
            return self._import(
                replace(request, only=given.only, externs=given.externs)
            )
        except InputError as error:
            raise FatalError(str(error)) from None

    def prepare_schema(self) -> None:
        """Fills the cache now, if the project's schema comes from there."""
        _ = self.cached_root

    @cached_property
    def runtime(self) -> Runtime | None:
        """The project's own schema, if it has one."""
        is_there = self.cached_root or self._has_package
        return runtime_in(self.package) if is_there else None

    def runtime_for(self, file: str, header: Header) -> Runtime:
        """The schema of a data file. Raises `LookupError` if there is none."""
        if found := self.runtime or self._in_header(file, header):
            return found
        cause = (
            f"found no generated package {self.package!r} from the current folder;"
            " name it with --package, or give the schema with --schema or --from-module"
        )
        if header.file:
            cause = f"found no {header.file} in the folders above it, and {cause}"
        raise LookupError(cause)

    def _in_header(self, file: str, header: Header) -> Runtime | None:
        include = self.settings.include
        if not (header.file and find_proto(header.file, file, include)):
            return None
        found = []
        for name in header.file, *header.imports:
            if not (each := find_proto(name, file, include)):
                raise LookupError(f"found no {name} in the folders above it")
            found.append(each)
        paths, roots = zip(*found, strict=True)
        if paths not in self._by_files:
            self._by_files[paths] = self._from_files(paths, [*dict.fromkeys(roots)])
        if isinstance(runtime := self._by_files[paths], str):
            raise InputError(runtime)
        return runtime

    def _from_files(
        self, paths: Sequence[Path], roots: Sequence[Root]
    ) -> Runtime | str:
        """The schema in some files, or its error, which is then the same for each config."""
        try:
            return self.other_schema(paths, roots)
        except InputError as error:
            return str(error)

    def other_schema(
        self, inputs: Sequence[Path], roots: Sequence[Root] = ()
    ) -> Runtime:
        """A schema beside the project's own, under a name that nothing else imports."""
        request, name = (
            self._request("schema", inputs),
            f"{_ALIAS}{next(self._numbers)}",
        )
        self._import(replace(request, include=[*request.include, *roots]), name)
        return runtime_in(name)

    def _request(
        self, name: str, inputs: Sequence[Path], modules: Sequence[str] = ()
    ) -> Request:
        from .schemas.cache import Request

        given = self.settings
        exclude = [*given.exclude, *self.exclude]
        return Request(name, inputs, modules, given.include, exclude, given.python)

    def _import(self, request: Request, alias: str = "") -> Path:
        from .schemas.cache import Cache

        cache = Cache(self._resources, lambda text: self._report.note(f"note: {text}"))
        root = cache.package_for(request)
        folder, name = root.joinpath(*request.name.split(".")), alias or request.name
        self._resources.enter_context(imported(name, folder))
        runtime_in(name).set_title("the schema")
        return root

    # Classes

    def class_in_header(self, file: str, header: Header) -> type[Message]:
        """A header never picks what is imported, since data files are not code."""
        return self._class(header.message, file, header)

    def class_named(self, name: str, file: str, header: Header) -> type[Message]:
        """`generated.demo.Job`, or just `demo.Job` in the schema of `file`."""
        parts = name.split(".")
        if not all(part.isidentifier() for part in parts[name.startswith(".") :]):
            raise LookupError("expected a name such as generated.demo.Job")
        for size in range(1, len(parts)):
            package, rest = ".".join(parts[:size]), parts[size:]
            if package == self.package and self.cached_root or _is_generated(package):
                runtime = runtime_in(package)
                return _attribute(package, rest) or runtime.class_named(".".join(rest))
        return self._class(name, file, header)

    def _class(self, name: str, file: str, header: Header) -> type[Message]:
        try:
            return self.runtime_for(file, header).class_named(name, header.file)
        except LookupError:
            # The project's own schema need not cover every config in the repository.
            if self._has_schema_flag or not (other := self._in_header(file, header)):
                raise
            return other.class_named(name, header.file)


def _is_generated(package: str) -> bool:
    """Looks without importing, since `tensorflow` in a proto name is a package too."""
    return any(is_package(Path(folder, *package.split("."))) for folder in sys.path)


def _attribute(package: str, path: list[str]) -> type[Message] | None:
    """The message class at a Python path, which differs from a proto name if renamed."""
    found: Any = import_module(package)
    for name in path:
        try:
            found = getattr(found, name, None) or import_module(
                f"{found.__name__}.{name}"
            )
        except (ModuleNotFoundError, AttributeError):
            return None
    return found if is_message_class(found) else None


def class_name(cls: type[Message]) -> str:
    """Its Python path; or its proto name, if its package has no name of the user's."""
    if cls.__module__.startswith(_ALIAS):
        return str(cls.DESCRIPTOR.full_name)
    return f"{cls.__module__}.{cls.__qualname__}"
