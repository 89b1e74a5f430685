import pytest

from tests.any_schema import harness, schemas, static
from tests.support import SCHEMAS, write_files

AWKWARD = sorted(path.name for path in (SCHEMAS / "awkward").iterdir())


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward(name, tmp_path):
    out = tmp_path / f"{name.replace('-', '_')}_pb"
    package = harness.from_sources(SCHEMAS / "awkward" / name, out)
    assert package.exercise() > 0
    static.check_stubs(out)


def test_awkward_with_every_checker(tmp_path):
    out = tmp_path / "all_awkward_pb"
    static.check_everything(out, harness.from_all_test_schemas(out))


def test_every_word_of_our_own_code_is_usable_as_any_name(tmp_path):
    ours = schemas.words_in("generator/runtime/**/*.py", "templates/**/*.j2")
    words = sorted({*schemas.PYTHON_WORDS, *ours})
    out = tmp_path / "all_words_pb"
    package = harness.from_set(schemas.identifier_schema(words, words), out)
    assert package.exercise() > 5 * len(words)
    static.check_stubs(out)
    static.check_modules(out)


def test_random_schemas(tmp_path):
    out = tmp_path / "many_random_pb"
    package = harness.from_set(schemas.random_schema(range(100, 130)), out)
    assert package.exercise() > 1000
    static.check_everything(out, package)


def test_deep_long_and_wide_declarations(tmp_path):
    levels = [
        f"message L{i} {{ map<string, L{i}> m = 1; oneof o {{ L{i} a = 2; int32 b = 3; }}"
        for i in range(30)
    ]
    name = "x" * 300
    members = [f"int32 f{i} = {i + 1};" for i in range(600)]
    source = f"""
        syntax = "proto3";
        {"".join(levels)}{"}" * 30}
        message M{name} {{ repeated M{name} {name} = 1 [deprecated = true]; }}
        service S{name} {{ rpc R{name}(M{name}) returns (M{name}); }}
        message Wide {{ oneof o {{ {"".join(members)} }} }}
    """
    out = tmp_path / "extreme_pb"
    package = harness.from_sources(
        write_files(tmp_path / "in", {"a.proto": source}), out
    )
    assert package.exercise() == 691
    static.check_everything(out, package)
