"""Finds imports in the installed packages, which is the last place that is searched."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..discover.compiled_files import CompiledFile
from ..discover.python_environment import PythonEnvironment


class InstalledPackages:
    """The imports that one run takes from a Python environment."""

    def __init__(self, environment: PythonEnvironment) -> None:
        self.environment = environment
        self.compiled: dict[str, CompiledFile] = {}
        # By import, a folder of `sys.path` and the file in it.
        self._locations: dict[str, tuple[Path, str]] = {}

    def find(self, names: Collection[str]) -> dict[str, Path]:
        """For each import that is there, a source's path or its name in `compiled`."""
        sources = {}
        modules = {}
        for name in sorted(names):
            module = f"{name.removesuffix('.proto').replace('-', '_')}_pb2"
            if source := self._locate(name, name):  # Unlike a module, it has comments.
                sources[name] = source
            elif self._locate(name, f"{module.replace('.', '/')}.py"):
                if name not in self.compiled:
                    modules[module.replace("/", ".")] = name
            elif name == "buf/validate/validate.proto":
                self.compiled[name] = self._protovalidate()
        for file in self.environment.read_imports(modules) if modules else ():
            self.compiled.setdefault(file.proto.name, file)
        return {name: Path(name) for name in names if name in self.compiled} | sources

    def _locate(self, name: str, file: str) -> Path | None:
        for folder in self.environment.search_path:
            if self.environment.snapshot.kind(folder / file) == "file":
                self._locations[name] = folder, file
                return folder / file
        return None

    def _protovalidate(self) -> CompiledFile:
        """The tool's own protovalidate has this file, but as no source or `_pb2`."""
        from protovalidate import ViolationPb

        self.environment.snapshot.library("protovalidate")
        data = ViolationPb.desc().file.proto.to_binary()
        return CompiledFile(FileDescriptorProto.FromString(data), "protovalidate")

    def notes(self, names: Iterable[str]) -> Iterator[str]:
        """Says which distributions these imports were taken from."""
        origins = {name: file.origin for name, file in self.compiled.items()}
        for folder in {folder for folder, _ in self._locations.values()}:
            from importlib.metadata import distributions  # It is slow to import.

            files = {n: f for n, (at, f) in self._locations.items() if at == folder}
            origins |= dict.fromkeys(files, str(folder))
            for package in distributions(path=[str(folder)]):
                record = package.read_text("RECORD") or ""
                for name in (n for n, file in files.items() if f"{file}," in record):
                    origins[name] = f"{package.name} {package.version}, in {folder}"
        taken = defaultdict(list)
        for name in sorted(names):
            taken[origins[name]].append(name)
        for origin, (first, *rest) in taken.items():
            more = f" and {len(rest):,} more" if rest else ""
            yield f"took {first}{more} from {origin}"
