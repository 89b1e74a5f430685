"""The peers' environment, and each library's generated code, kept under build/."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from .processes import ROOT, Command, progress, run, timed

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
JOB = ROOT / "tests" / "schemas" / "job"
ENVIRONMENT = ROOT / "build" / "envs" / "benchmarks"
BUILD = ROOT / "build" / "benchmarks"


class Library(StrEnum):
    OURS = "protobuilders"
    PB2 = "_pb2"
    PROTOBUF_PY = "protobuf-py"
    PROTO_PLUS = "proto-plus"
    BETTERPROTO = "betterproto2"


# Each peer's protoc plugins, and the package that they write into.
_PLUGINS = {
    Library.PB2: (("python", "mypy"), ""),
    Library.PROTOBUF_PY: (("py",), "gen"),
    Library.PROTO_PLUS: (("python_gapic",), ""),
    Library.BETTERPROTO: (("python_betterproto2",), "gen"),
}


def pinned_versions() -> dict[str, str]:
    lines = REQUIREMENTS.read_text("utf-8").splitlines()
    return dict(line.split("==") for line in lines if "==" in line)


def read_set(path: Path) -> FileDescriptorSet:
    return FileDescriptorSet.FromString(path.read_bytes())


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def our_command(schema: Path, folder: Path) -> Command:
    return [sys.executable, "-m", "generator", schema, "--out", folder / "generated"]


def _files(path: Path) -> list[Path]:
    found = [path, *sorted(path.rglob("*"))]
    return [p for p in found if p.is_file() and "__pycache__" not in p.parts]


def _refresh(folder: Path, sources: Iterable[Path], make: Callable[[], object]) -> None:
    """Makes `folder` anew, unless it was made from the same sources."""
    digest = hashlib.sha256(f"{sys.version}{folder}".encode())
    for source in sources:
        for path in _files(source):
            digest.update(path.read_bytes())
    stamp = folder / "made-from"
    if not stamp.is_file() or stamp.read_bytes() != digest.digest():
        progress(f"Making {folder.relative_to(ROOT)}")
        emptied(folder)
        make()
        stamp.write_bytes(digest.digest())


class Workspace:
    def __init__(self, corpus: Path, effort: float, baselines_only: bool) -> None:
        self.corpus = corpus
        self.envoy = corpus / "envoy.binpb"
        self.python = ENVIRONMENT / "bin" / "python"
        self.baselines_only = baselines_only
        self.libraries = [Library.OURS, Library.PB2] if baselines_only else [*Library]
        self._effort = effort
        _refresh(ENVIRONMENT, [REQUIREMENTS], self._install)

    def _install(self) -> None:
        run([sys.executable, "-m", "venv", ENVIRONMENT])
        run([self.python, "-m", "pip", "install", "-r", REQUIREMENTS])

    def rounds(self, usual: int) -> int:
        return max(1, round(usual * self._effort))

    def generate(self, library: Library, schema: Path, folder: Path) -> float:
        """Runs a library's generator, and returns the seconds that it took."""
        if library is Library.OURS:
            return timed(our_command(schema, folder))
        if schema.is_dir():
            source = f"-I{schema}"
            names = [str(path.relative_to(schema)) for path in schema.rglob("*.proto")]
        else:
            source = f"--descriptor_set_in={schema}"
            names = [file.name for file in read_set(schema).file]
        if library is not Library.BETTERPROTO:
            # The other runtimes bring the well-known types with them.
            names = [name for name in names if not name.startswith("google/protobuf/")]
        plugins, package = _PLUGINS[library]
        (folder / package).mkdir(exist_ok=True)
        outputs = [f"--{plugin}_out={folder / package}" for plugin in plugins]
        return timed(
            [self.python, "-m", "grpc_tools.protoc", source, *outputs, *names],
            cwd=folder,
            PATH=f"{self.python.parent}{os.pathsep}{os.environ['PATH']}",
        )

    def code(self, library: Library, schema: Path) -> Path:
        """The folder from which a library's code for a schema can be imported."""
        folder = BUILD / "code" / schema.stem / library
        tools = [REQUIREMENTS, Path(__file__)]
        if library is Library.OURS:
            tools += [ROOT / "generator", ROOT / "templates"]
        _refresh(
            folder, [schema, *tools], lambda: self.generate(library, schema, folder)
        )
        return folder
