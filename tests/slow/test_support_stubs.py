"""The support code's stubs give each public name the type that its source gives it."""

import importlib
import re
import shutil
import sys

from tests.support import packages_folder, succeed

MODULES = ["protobuilders", "protobuilders.rpc", "protobuilders._well_known"]
MODULES += ["protobuilders._grpc"]


def public_names():
    """Expressions for each function, class and member."""
    for name in MODULES:
        module = importlib.import_module(f"job_pb.{name}")
        own = [
            key
            for key, value in vars(module).items()
            if isinstance(value, type) and value.__module__.startswith(module.__name__)
        ]
        for key in getattr(module, "__all__", own):
            path, value = f"{module.__name__}.{key}", getattr(module, key)
            yield path
            if isinstance(value, type):
                members = {*vars(value), *getattr(value, "__annotations__", ())}
                for member in sorted(members):
                    if member[0] != "_":
                        yield f"cast({path}, 0).{member}"


def revealed(folder):
    command = sys.executable, "-m", "mypy", "--config-file=", "--cache-dir=/dev/null"
    text = succeed(*command, "--follow-imports=silent", "names.py", cwd=folder)
    text = re.sub(r", _\w+: \w+ =", "", text)  # A stub has no private fields.
    # A stub declares a class itself, where the source imports it from a private module.
    return re.sub(r"job_pb\.protobuilders(\.\w+)*\.(?=_?[A-Z])", "", text)


def test_stubs_lose_no_public_type(tmp_path):
    package = shutil.copytree(packages_folder() / "job_pb", tmp_path / "job_pb")
    names = list(public_names())
    lines = ["from typing import cast", *[f"import job_pb.{name}" for name in MODULES]]
    lines += [f"reveal_type({name})" for name in names]
    (tmp_path / "names.py").write_text("\n".join(lines))

    with_stubs = revealed(tmp_path)
    for stub in package.glob("protobuilders/**/*.pyi"):
        stub.unlink()
    assert with_stubs.splitlines() == revealed(tmp_path).splitlines()
    assert len(re.findall("Revealed type", with_stubs)) == len(names) > 100
