"""All of the awkward schemas in one package; tests/slow takes them one by one."""

import shutil

from tests.any_schema import harness, static
from tests.support import SCHEMAS


def test_every_accessor_works_and_type_checks(tmp_path):
    root = tmp_path / "protos"
    for folder in [
        *(SCHEMAS / "awkward").iterdir(),
        SCHEMAS / "job",
        SCHEMAS / "kinds",
    ]:
        shutil.copytree(folder, root, dirs_exist_ok=True)
    out = tmp_path / "awkward_pb"
    package = harness.from_sources(root, out)
    assert package.exercise() > 500
    program = tmp_path / "program.py"
    program.write_text(static.typed_program(package))
    static.check_stubs(out, program)
