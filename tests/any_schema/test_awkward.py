"""All of the awkward schemas in one package; tests/slow takes them one by one."""

from tests.any_schema import harness, static


def test_every_accessor_works_and_type_checks(tmp_path):
    out = tmp_path / "awkward_pb"
    package = harness.from_all_test_schemas(out)
    assert package.exercise() > 500
    program = tmp_path / "program.py"
    program.write_text(static.typed_program(package))
    static.check_stubs(out, program)
