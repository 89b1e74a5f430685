"""Spans and comments, which edits rely on byte for byte."""

import pytest
from job_pb.protobuilders._editing.keep_comments import find_comments
from job_pb.protobuilders._files.syntax import parse
from job_pb.protobuilders._files.syntax.document import entries_in

ENDINGS = [("", "\n"), ("\ufeff", "\r\n")]


def saved(text, format, bom, ending):
    document = parse(bom + text.replace("\n", ending), format)

    def source(part):
        return part and document.text[part.start : part.end].replace(ending, "\n")

    return document, source


@pytest.mark.parametrize("bom, ending", ENDINGS)
@pytest.mark.parametrize(
    "format, text, expected",
    [
        (
            "text",
            "a: \"😀\" # x\n 'b';\n[p . e] < c : - 1, >\nd: [ {} , { } ]\n",
            [
                ("a: \"😀\" # x\n 'b'", "a", "\"😀\" # x\n 'b'"),
                ("[p . e] < c : - 1, >", "[p . e]", "< c : - 1, >"),
                ("c : - 1", "c", "- 1"),
                ("d: [ {} , { } ]", "d", "[ {} , { } ]"),
                ("{}", None, "{}"),
                ("{ }", None, "{ }"),
            ],
        ),
        (
            "json",
            '{"😀\\"" : [ 1.0,\n"]" ] ,"b":{}}',
            [
                ('"😀\\"" : [ 1.0,\n"]" ]', '"😀\\""', '[ 1.0,\n"]" ]'),
                ("1.0", None, "1.0"),
                ('"]"', None, '"]"'),
                ('"b":{}', '"b"', "{}"),
            ],
        ),
        (
            "yaml",
            "😀: &x !!seq # c\n- a: |\n    t\n\n-   # d\n- &y v\n\n# e\nb:\nc: *x\n",
            [
                (
                    "😀: &x !!seq # c\n- a: |\n    t\n\n-   # d\n- &y v",
                    "😀",
                    "- a: |\n    t\n\n-   # d\n- &y v",
                ),
                ("- a: |\n    t", None, "a: |\n    t"),
                ("a: |\n    t", "a", "|\n    t"),
                ("-", None, ""),
                ("- &y v", None, "v"),
                ("b:", "b", ""),
                ("c: *x", "c", "*x"),
            ],
        ),
        (
            "yaml",
            "{a: , b , ? c : [d: 1, &e , {} ,], f: !!str }",
            [
                ("a:", "a", ""),
                ("b", "b", ""),
                ("? c : [d: 1, &e , {} ,]", "c", "[d: 1, &e , {} ,]"),
                ("d: 1", None, "d: 1"),
                ("d: 1", "d", "1"),
                ("&e", None, ""),
                ("{}", None, "{}"),
                ("f: !!str", "f", ""),
            ],
        ),
    ],
)
def test_spans(format, text, expected, bom, ending):
    document, source = saved(text, format, bom, ending)
    entries = entries_in(document.root)
    assert [(source(e), source(e.key), source(e.value)) for e in entries] == expected


TEXT = """\
# header None
# proto-message: header None
# above a
a { # beside a
  # apart b

  # above b
  b: "#" # beside b
  c { d: 1 } # beside c
  # below c
} # beside a
e {
  # inside e
}
f: [
  1, # beside 1
  # above 2
  2
]
# below f
"""
YAML = """\
# header None

# above a
a: # beside a
  # above - b
  - b: "#" # beside b
    c: | # beside c
      # text
    # below c
  # above - d
  - d#e
# above f
f: {g: 1} # beside f

# apart h

h: # beside h
"""


@pytest.mark.parametrize("bom, ending", ENDINGS)
@pytest.mark.parametrize(
    "format, text, count", [("text", TEXT, 14), ("yaml", YAML, 12)]
)
def test_each_comment_has_its_owner(format, text, count, bom, ending):
    document, source = saved(text, format, bom, ending)
    comments = find_comments(document)
    assert len(comments) == count
    for comment in comments:
        position, owner = comment.text.replace("proto-message: ", "")[2:].split(" ", 1)
        assert comment.position == position, comment.text
        assert str(source(comment.owner)).startswith(owner), comment.text
