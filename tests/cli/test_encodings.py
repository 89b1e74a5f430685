"""A file in the wrong encoding, or with a pasted character, is named with the cause."""

import pytest

from tests.cli.helpers import proto3, write
from tests.cli.repositories import CLAY, KILN, POT, file_names

UTF_16 = [
    pytest.param(mark, codec, id=f"{codec}{'-bom' * len(mark)}")
    for mark in ("", "\ufeff")
    for codec in ("utf-16-le", "utf-16-be")
]
CONFIGS = {
    "buf.yaml": "version: v1\nbuild:\n  excludes: [drafts]\n",
    "buf.work.yaml": "version: v1\ndirectories:\n  - p\n",
    "go.mod": "// A kiln.\n\nmodule kiln\n",
}


@pytest.fixture(params=["an input", "an import"])
def error_for(request, refused):
    """The error for a text of `lib/kiln/clay.proto`, less that name."""

    def call(text):
        write(".", {"p/pot.proto": POT, "lib/kiln/clay.proto": text})
        message = refused("p", "lib" if request.param == "an input" else "-Ilib")
        return message.removeprefix("error: lib/kiln/clay.proto")

    return call


@pytest.mark.parametrize("mark, codec", UTF_16)
def test_a_source_in_utf_16(error_for, mark, codec):
    message = error_for((mark + CLAY).encode(codec))
    assert message == ": looks like UTF-16. Save it as UTF-8.\n"


@pytest.mark.parametrize(
    "line, expected",
    [
        ("message\xa0A {}", "3:8: U+00A0 NO-BREAK SPACE"),
        ("import “a.proto”;", "3:8: U+201C LEFT DOUBLE QUOTATION MARK"),
        ('import "a.proto”;', "3:16: U+201D RIGHT DOUBLE QUOTATION MARK"),
        ("/* é\né */ message Café {}", "4:17: U+00E9 LATIN SMALL LETTER E WITH ACUTE"),
        ('option go_package = "//é";\ufeff', "3:27: U+FEFF ZERO WIDTH NO-BREAK SPACE"),
        ("// it's\n\x85", "4:1: U+0085"),
    ],
)
def test_a_character_outside_strings_and_comments(error_for, line, expected):
    message = error_for(proto3(line))
    assert message == f":{expected} is allowed only in strings and comments.\n"


def test_a_no_break_space_in_latin_1(error_for):
    message = error_for(proto3("message\xa0A {}").encode("latin-1"))
    assert message == ":3:8: this is not UTF-8. Save the file as UTF-8.\n"


@pytest.mark.parametrize("end", ["", "\n"])
def test_line_ends_that_would_turn_the_schema_into_a_comment(error_for, end):
    message = error_for(f"// Clay.\n{CLAY}".replace("\n", "\r") + end)
    assert message.startswith(": its lines end in CR alone")


def test_what_may_hold_any_character(generate, out):
    text = '// “it\'s”\n/*\xa0*/ option go_package = "\\"“\xa0”";'
    config = "version: v1 # “v1”\nbuild: {excludes: [brouillés, 'a\xa0b']}"
    write("p", {"pot.proto": POT + text, "kiln/clay.proto": CLAY, "buf.yaml": config})
    write("shadowed", {"kiln/clay.proto": CLAY.encode("utf-16")})
    assert generate("p", "-Ishadowed").err == ""
    assert file_names(out, ["kiln.Clay"]) == {"kiln.Clay": KILN["kiln.Clay"]}


@pytest.mark.parametrize("name", CONFIGS)
@pytest.mark.parametrize("mark, codec", UTF_16)
def test_a_config_in_utf_16(refused, name, mark, codec):
    write(".", {name: (mark + CONFIGS[name]).encode(codec), "p/pot.proto": POT})
    cause = f"{name}: looks like UTF-16. Save it as UTF-8"
    assert refused(".").startswith(f"note: {cause}; the file is ignored\nerror: ")
    if name != "go.mod":
        assert refused(name) == f"error: {cause}.\n"


@pytest.mark.parametrize(
    "name, old, new, expected",
    [
        ("buf.yaml", "  ", "\xa0\xa0", "3:1: U+00A0 NO-BREAK SPACE"),
        ("buf.work.yaml", "- p", "- ‘p’", "3:5: U+2018 LEFT SINGLE QUOTATION MARK"),
        ("go.mod", "e kiln", "e “kiln”", "3:8: U+201C LEFT DOUBLE QUOTATION MARK"),
    ],
)
def test_a_pasted_character_in_a_config(refused, name, old, new, expected):
    write(".", {name: CONFIGS[name].replace(old, new), "p/pot.proto": POT})
    assert f"{name}:{expected}" in refused(".")
