"""Schemas with clashing names and random comments, for the quick and the slow tests."""

import random
import re

from google.protobuf import descriptor_pb2 as pb

from tests.support import SCHEMAS, write_files

LONG = "L" * 300

CLASHES = {
    "clash.proto": f"""
        syntax = "proto2";
        package clash;
        message index {{ optional README a = 1; optional Index b = 2; }}
        message Index {{ optional Aux aux = 1; }}
        message README {{ extensions 10 to 20; }}
        message Aux {{}}
        message {LONG}a {{ optional {LONG}b b = 1; }}
        message {LONG}b {{}}
        message Message {{
          message A {{ optional Message b = 1; message A {{ optional Message b = 1; }} }}
          message a {{}}
          enum AA {{ X = 0; }}
          optional A ab = 1;
          optional a AB = 2;
          optional AA message = 3;
          optional A.A __config = 4;
          optional Message _x_ = 5;
          oneof Ab {{ int32 values = 6; }}
          extend README {{ optional Message inner = 11; }}
        }}
        service message {{
          rpc Get(index) returns (Index);
          rpc GET(index) returns (Index);
        }}
        extend README {{ optional index outer = 10; repeated int32 OUTER = 12; }}
    """,
    "<b>odd | name`.proto": """
        syntax = "proto2";
        package clash;
        import "clash.proto";
        extend README { optional string odd = 13 [default = "<b>`|\\n{{ x }}"]; }
    """,
    **{
        f"package{i}.proto": f'syntax = "proto3"; package {name}; message M {{}}'
        for i, name in enumerate(
            "Twin twin notes.md templates search assets README.md index.html protobuilders.md "
            "site.css site.js sitemap.xml true _private_".split()
        )
    },
}

MARKUP_PIECES = [
    *"` `` | \\ * ** _ __ ~~ $ # > < & ! [ ] ( ) { } : = - + . \" ' a b1 é".split(),
    *["\n", "\n", "\n\n", "\n\n", "\n  ", "\n    ", "\n\t", " ", " ", "  \n"],
    *["\n```\n", "\n~~~\n", "\n# ", "\n- ", "\n  * ", "\n1. ", "\n7) ", "\n===\n"],
    *["\n---\n", "\n> ", "\n| a | b |\n|---|---|\n", "\n!!! note\n", "\n: "],
    *[" *a", "a* ", " **a", "a** ", " _ab", "ab_ "],
    *["<b>", "</td>", "</code>", "</pre>", "<!--", "-->", "<div>", "<?", "&amp;", "&#"],
    *["<script>document.title='ran'</script>", "<img src=x onerror=alert(1)>"],
    *["[a](b)", "![a](b)", "\n[a]: b\n", "[^1]", "<http://localhost/>", "\n[TOC]\n"],
    *["http://localhost/a_b_", "{{ x }}", "{% raw %}", "{# x", "{: #id }", "{.class}"],
    *['\n--8<-- "mkdocs.yml"\n', "\x00", "\x02", "\x1b", "\u202e"],
]


def awkward_inputs(folder):
    """The import roots of the awkward schemas, and of names that clash in pages."""
    return [*sorted((SCHEMAS / "awkward").iterdir()), write_files(folder, CLASHES)]


def random_comments(count):
    rng = random.Random(1)
    return [
        "".join(rng.choices(MARKUP_PIECES, k=rng.randint(1, 14))) + "\n\nEnd."
        for _ in range(count)
    ]


def commented(comments, package="notes"):
    """A set in which field `Notes.f<i>` and value `Level.V<i>` have `comments[i]`."""
    file = pb.FileDescriptorProto(
        name=f"{package}.proto", package=package, syntax="proto3"
    )
    message, enum = file.message_type.add(name="Notes"), file.enum_type.add(
        name="Level"
    )
    for i, comment in enumerate(comments):
        message.field.add(
            name=f"f{i}", number=i + 1, type="TYPE_BOOL", label="LABEL_OPTIONAL"
        )
        enum.value.add(name=f"V{i}", number=i)
        for path in [4, 0, 2, i], [5, 0, 2, i]:
            file.source_code_info.location.add(path=path, leading_comments=comment)
    return pb.FileDescriptorSet(file=[file])


def comment_blocks(page, i):
    """The blocks between a field's declaration and its default."""
    return page.section(f"f{i}").elements[1:-2]


def _without_layout(text):
    """The text without what may turn into layout: spaces, bullets, backticks and emphasis."""
    text = re.sub("[\x00\x02\x1b\u202e]", lambda c: ascii(c[0])[1:-1], text)
    return re.sub(r"[\s`*_+•<>-]", "", text)


def check_comments_are_text(comments, message_page, enum_page):
    # A site wraps a code block in a `div` and its lines in `span`s.
    allowed = "p br wbr ul li code pre div span a em strong".split()
    summaries = message_page.section("Field summary").find("tbody")[0].elements
    values = enum_page.find("tbody")[0].elements
    for i, (comment, summary, value) in enumerate(
        zip(comments, summaries, values, strict=True)
    ):
        blocks, cell = comment_blocks(message_page, i), value.elements[2]
        assert _without_layout("".join(b.text for b in blocks)) == _without_layout(
            comment
        ), comment
        assert _without_layout(cell.text) == _without_layout(comment), comment
        sentence = _without_layout(summary.elements[3].text)
        assert sentence in _without_layout(comment), comment
        inner = [
            e for part in (*blocks, cell, summary.elements[3]) for e in part.find()
        ]
        for element in [*blocks, *inner]:
            assert element.tag in allowed, comment
            if element.tag == "a":
                assert element.attributes.keys() == {"href"}, comment
                assert element.attributes["href"].startswith(
                    "http://localhost/"
                ), comment
            else:
                assert element.attributes in ({}, {"class": "highlight"}), comment
