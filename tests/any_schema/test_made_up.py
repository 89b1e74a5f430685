"""Quick versions; tests/slow has more words and seeds, and runs every checker."""

from tests.any_schema import harness, schemas, static


def test_python_and_template_words_are_usable_as_any_name(tmp_path):
    words = sorted({*schemas.PYTHON_WORDS, *schemas.words_in("templates/python/*")})
    packages = [
        "class",
        "protobuilders",
        "typing",
        "_schema",
        "__init__",
        "__pycache__",
    ]
    files = schemas.identifier_schema(words, packages)
    assert harness.from_set(files, tmp_path / "words_pb").exercise() > 4 * len(words)


def test_random_schemas(tmp_path):
    out = tmp_path / "random_pb"
    assert harness.from_set(schemas.random_schema(range(3)), out).exercise() > 100
    static.check_black(out / "seed0")
