"""Reads the schemas that are installed in a Python environment: ours, or `--python`'s."""

import base64
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ...errors import InputError
from ...snapshot import Snapshot
from .compiled_files import CompiledFile, checked_files

_SCRIPT = Path(__file__).with_name("dump_modules.py")


class PythonEnvironment:
    """An interpreter and its packages, which are asked through `dump_modules.py`."""

    def __init__(self, python: str | None, snapshot: Snapshot) -> None:
        """`python` is an interpreter, a command, or a virtual environment's folder."""
        self.snapshot = snapshot
        found = sys.executable
        if python:
            inside = ("bin/python", "Scripts/python.exe", "python.exe")
            candidates = [*(os.path.join(python, name) for name in inside), python]
            if not (found := next(filter(None, map(snapshot.which, candidates)), "")):
                raise InputError(
                    f"--python {python}: is neither a Python interpreter nor the folder"
                    " of a virtual environment"
                )
        # Resolving links would lead out of a virtual environment.
        self.python = os.path.abspath(found)

    @cached_property
    def search_path(self) -> list[Path]:
        return [Path(entry) for entry in self._ask([])["path"]]

    def read_modules(
        self, names: Iterable[str], siblings: bool
    ) -> tuple[list[CompiledFile], list[CompiledFile]]:
        """The files of `_pb2` modules and packages, and those that their siblings add."""
        answer = self._ask(sorted({*names}), search_cwd=True, siblings=siblings)
        return _decode(answer["files"]), _decode(answer["siblings"])

    def read_imports(self, imports: Mapping[str, str]) -> list[CompiledFile]:
        """The files of some modules. `imports` has the name that each is imported by."""
        answer = self._ask([*imports])
        # Some packages compile a file under another name than its importers use.
        names = {answer["names"][module]: name for module, name in imports.items()}
        files = _decode(answer["files"])
        for proto, _, _ in files:
            proto.name = names.get(proto.name, proto.name)
            proto.dependency[:] = [names.get(name, name) for name in proto.dependency]
        return files

    def _ask(self, modules: list[str], **options: bool) -> Any:
        request = {"modules": modules, "search_cwd": False, "siblings": False} | options
        # Packages print, start threads and register options with the runtime when they
        # are imported, so even our own environment is asked in another process.
        with tempfile.TemporaryDirectory() as temporary:
            out = Path(temporary, "out")
            command = [self.python, "-B", str(_SCRIPT), str(out), json.dumps(request)]
            result = subprocess.run(command, input=b"", capture_output=True)
            if not out.exists():
                when = f"while importing {', '.join(modules)}" if modules else "at once"
                last = result.stderr.decode(errors="replace").strip().split("\n")[-1]
                raise InputError(
                    f"{self.python} ended with {result.returncode} {when}. {last}"
                )
            answer = json.loads(out.read_bytes())
        if "error" in answer:
            raise InputError(answer["error"])
        self.snapshot.watch(answer.get("watch", ()))
        # A launcher, such as pyenv's, may start another interpreter next time.
        if "watch" not in answer or answer["executable"] != self.python:
            self.snapshot.invalidate()
        return answer


def _decode(texts: list[str]) -> list[CompiledFile]:
    protos = map(FileDescriptorProto.FromString, map(base64.b64decode, texts))
    return checked_files(protos, "the installed modules")
