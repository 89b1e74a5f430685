"""Chooses the local name of each import, so that no name of the schema hides it."""

from collections import defaultdict

from ..model.index import TypeRef, relative, support_package
from ..model.names import free_name
from ..model.nodes import File
from ..model.symbols import OR_BUILDER, PROTO, Annotation, Spelled

# Every message has a `Builder` of its own, and `ops` is called on almost every line.
_PREFERRED = {(".", "Builder"): "BaseBuilder", ("._messages", "ops"): "_rt"}


class Imports(Spelled):
    """Maps an annotation to its source text, and collects the imports that it needs."""

    def __init__(self, file: File, base: str) -> None:
        super().__init__(self._name_of)
        self._file = file
        self._base = base
        self._local_names: dict[tuple[str, str], str] = {}
        self._taken = set(file.top_level_names)
        self._standard: dict[str, list[str]] = defaultdict(list)
        self._support: dict[str, list[str]] = defaultdict(list)
        self._generated: dict[str, list[str]] = defaultdict(list)
        self.annotation_imports: dict[str, str] = {}
        """The `module:class` of each imported generated class, by its local name."""

    def _name_of(self, symbol: Annotation) -> str:
        module, name = symbol.module, symbol.name
        if module not in (PROTO, OR_BUILDER):
            top, dot, rest = name.partition(".")
            return self.symbol(module, top) + dot + rest
        ref = self._file.types[name]
        path = ref.path if module == PROTO else ref.or_builder
        top, dot, rest = path.partition(".")
        return self._generated_symbol(ref, top) + dot + rest

    def symbol(self, module: str, name: str) -> str:
        """Imports a name from the standard library or, after a dot, the support code."""
        if (module, name) not in self._local_names:
            local_name = self._choose_name(module, name)
            if module.startswith("."):
                is_own = module in ("._grpc", ".rpc", "._well_known")
                base = "" if is_own else self._base
                source = support_package(self._file.folder, base) + module.rstrip(".")
                self._support[source].append(_alias(name, local_name))
            elif module != "builtins" or local_name != name:
                self._standard[module].append(_alias(name, local_name))
        return self._local_names[module, name]

    def _generated_symbol(self, ref: TypeRef, name: str) -> str:
        file = self._file
        is_own = not ref.extern and ref.module == file.module
        if is_own and name not in file.member_names:
            return name
        # A class of this module is imported under an alias if a member's name hides it.
        source = f"{ref.extern}.{ref.module}"
        if not ref.extern:
            source = relative(file.folder, ref.module)
        if (f"proto{source}", name) not in self._local_names:
            local_name = self._choose_name(f"proto{source}", name)
            self._generated[source].append(_alias(name, local_name))
            self.annotation_imports[local_name] = f"{source}:{name}"
        return self._local_names[f"proto{source}", name]

    def _choose_name(self, module: str, name: str) -> str:
        wanted = _PREFERRED.get((module, name), name)
        # `_` plus a suffix would start with `__`, which class bodies mangle.
        wanted = "x_" if wanted == "_" else wanted
        local_name = free_name(wanted, self._taken, self._file.member_names)
        self._taken.add(local_name)
        self._local_names[module, name] = local_name
        return local_name

    def standard(self) -> list[str]:
        return _statements(self._standard)

    def support(self) -> list[str]:
        return _statements(self._support)

    def generated(self) -> list[str]:
        return _statements(self._generated)

    def local(self) -> list[str]:
        return _statements(self._support | self._generated)


def _alias(name: str, local_name: str) -> str:
    return name if name == local_name else f"{name} as {local_name}"


def _statements(names: dict[str, list[str]]) -> list[str]:
    def order(module: str) -> tuple[bool, bool, int, str]:
        dots = len(module) - len(module.lstrip("."))
        return module != "__future__", dots > 0, -dots, module

    return [
        f"from {module} import {', '.join(sorted(names[module]))}"
        for module in sorted(names, key=order)
    ]
