"""Comments show as text, and the usual ones read well."""

import ast
import inspect
import re

import pytest

from generator.pipeline import Options, generate
from tests.reference import samples
from tests.reference.rendered import on_code_host

# A comment, and the tag and text of each block that it shows as.
READINGS = [
    (
        "A first paragraph that is long enough to be wrapped by\nits author.\n\nMore.",
        [
            ("p", "A first paragraph that is long enough to be wrapped by its author."),
            ("p", "More."),
        ],
    ),
    ("0: off.\n1: on.", [("p", "0: off.\n1: on.")]),
    ("# Title\n\n---\n\n+1", [("p", "# Title"), ("p", "---"), ("p", "+1")]),
    ("3. Third\n9. Ninth", [("p", "3. Third"), ("p", "9. Ninth")]),
    ("A bell\x07 and \u202eback", [("p", r"A bell\x07 and \u202eback")]),
    ("A `tick and\n\n```\na fence", [("p", "A `tick and"), ("p", "``` a fence")]),
    (
        "Such as:\n\n  a {\n\n    b: 1\n  }\nDone.",
        [("p", "Such as:"), ("pre", "a {\n\n  b: 1\n}"), ("p", "Done.")],
    ),
    ("Such as:\n    x = 1", [("p", "Such as:"), ("pre", "x = 1")]),
    ("```json\n{{ <b> }}\n* x\n```", [("pre", "{{ <b> }}\n* x")]),
    (".. code-block:: yaml\n\n - a: 1\n - b: 2", [("pre", "- a: 1\n- b: 2")]),
    ("| a | b |\n|---|---|", [("pre", "| a | b |\n|---|---|")]),
    (
        "Either:\n* one thing\n  or so\n* another\n\n  More on it.",
        [("p", "Either:"), ("ul", "one thing or so\nanother"), ("p", "More on it.")],
    ),
    (
        ".. note::\n\n  Mind ``this``.\n\nDone.",
        [("blockquote", "Note\nMind this."), ("p", "Done.")],
    ),
    ("See :ref:`the\nguide <some_label>`.", [("p", "See the guide (some_label).")]),
    ("Its :ref:`age <headers_age>`.", [("p", "Its age (headers_age).")]),
    ("An :repo:`example <a/b.yaml>`.", [("p", "An example (a/b.yaml).")]),
    ("A :ref:`rule <envoy_v3_api_msg_a.v3.B>`.", [("p", "A rule (envoy.a.v3.B).")]),
    ("See [it][far.Away], not a[i][j].", [("p", "See it (far.Away), not a[i][j].")]),
    (
        "See :ref:`some_x-header` or :option:`--mode`.",
        [("p", "See x-header (some_x-header) or --mode.")],
    ),
    (
        "A [job][Job], or [Digits][Exponent].",
        [("p", "A job (Job), or [Digits][Exponent].")],
    ),
    ("See:\n    http://a.test", [("p", "See:"), ("p", "http://a.test")]),
    ("On a [network](/docs/net).", [("p", "On a network (/docs/net).")]),
    ("Like so::\n\n  x = 1", [("p", "Like so:"), ("pre", "x = 1")]),
    (".. validated-code-block:: yaml\n  :type-name: a.B\n\n  a: 1", [("pre", "a: 1")]),
    (".. _label:\n\n#. One\n#. Two", [("ul", "One\nTwo")]),
    (
        "Either:\n\n    see :ref:`this <label>`",
        [("p", "Either:"), ("p", "see this (label)")],
    ),
    ("A.\n[#comment: see a[0],\nlater]\nB.\n[#next-free-field: 7]", [("p", "A.\nB.")]),
    ("Old. [#not-implemented-hide:]", [("p", "Not implemented.\nOld.")]),
    ("[#1], [#todo: x], `[#comment: y]`", [("p", "[#1], [#todo: x], [#comment: y]")]),
]

# A comment, and the title and address of each link in it.
ADDRESSES = [
    ("At http://a.test/b_?c=1&copy;d.", [("http://a.test/b_?c=1&copy;d",) * 2]),
    ("(https://a.test/B_(c)).", [("https://a.test/B_(c)", "https://a.test/B_%28c%29")]),
    (
        "<https://a.test>, `<https://b.test>`_",
        [(f"https://{x}.test",) * 2 for x in "ab"],
    ),
    ("`RFC\n1 <https://a.test/#x>`_", [("RFC 1", "https://a.test/#x")]),
    ("![<b> `x`]\n(https://a.test)", [("<b> x", "https://a.test")]),
    ("[http://b.test](https://a.test)", [("http://b.test", "https://a.test")]),
    ("[a](javascript:alert(1)) `b <javascript:alert(1)>`_ [c](//a.test)", []),
    ("ftp://a.test <mailto:a@a.test> [a](data:,x) www.a.test https://{host}/x", []),
]

# A comment, and the tag and text of each emphasis in it.
EMPHASIS = [
    ("Will *not* wait (*ever*), _or so_.", ["em not", "em ever", "em or so"]),
    ("**Note:** it **must not**; ***never***", ["strong Note:", "strong must not", "strong never"]),
    ("*Only `a*b` and a_b.* Or *[Default]*", ["em Only a*b and a_b.", "em [Default]"]),
    ("[The *new* way](https://a.test)", ["em new"]),
]  # fmt: skip
NOT_EMPHASIS = [
    "a * b * c, 2*i and 2*j, 8*1024*1024, * * * * *",
    "/* a remark */ and /** another **/",
    "projects/*/models/*, *x/* or {name=**} and {path=*}",
    "*.a.test or a.*, *-b.test or b-*, *a*.txt, '*' or 'a*', \"*step*\"",
    "*args and **kwargs, char *p, *q",
    "__init__, _private, _two_words_, _x_ and snake_case_",
]

# A comment, and its docstring.
DOCSTRINGS = [
    ("As ``it``\nwas *typed*: a[i][j], http://a.test", None),
    ("```\n[a][b.C]\n```", None),
    ("One\ntwo.\n[#next-free-field: 7]", "One\ntwo."),
    ("[#extension: a.b]", "Extension name: `a.b`."),
    ("See :ref:`envoy_v3_api_msg_config.route.v3.Route`.", "See `Route`."),
    ("A [Job][a.Job] or [it][a.B].", "A Job or it (a.B)."),
    ("See **:ref:`it <a_label>`**, *now*.", "See **it (a_label)**, *now*."),
    ("By `RE2 <https://a.test>`_.", "By RE2 (https://a.test)."),
    (
        ".. note::\n\n  Mind.\n\n.. code-block:: yaml\n\n  a: 1",
        "Note:\nMind.\n\n    a: 1",
    ),
]


def pages_for(comments):
    files = generate(samples.commented(comments), Options())
    return files["api-docs/notes/Notes.md"], files["api-docs/notes/Level.md"]


def page_for(*comments):
    return on_code_host(pages_for(comments)[0])


def test_random_markup_stays_text():
    comments = samples.random_comments(400)
    texts = pages_for(comments)
    samples.check_comments_are_text(comments, *map(on_code_host, texts))
    for text in texts:  # Nothing for a site's macros, snippets or attribute lists.
        assert not re.search(r"\{[{%#]|-8<|[\x00-\x09\x0b-\x1f]", text)


@pytest.fixture(scope="module")
def blocks_of():
    comments = [comment for comment, _ in READINGS + ADDRESSES + EMPHASIS]
    comments += NOT_EMPHASIS
    page = page_for(*comments)
    return lambda comment: samples.comment_blocks(page, comments.index(comment))


@pytest.mark.parametrize(("comment", "expected"), READINGS)
def test_layout_is_kept(blocks_of, comment, expected):
    blocks = blocks_of(comment)
    assert [(block.tag, block.text.strip()) for block in blocks] == expected


@pytest.mark.parametrize(("comment", "expected"), ADDRESSES)
def test_only_web_addresses_are_links(blocks_of, comment, expected):
    (paragraph,) = blocks_of(comment)
    assert paragraph.links() == expected
    assert paragraph.find("img", "b") == []


@pytest.mark.parametrize(("comment", "expected"), EMPHASIS)
def test_emphasis_shows_as_emphasis(blocks_of, comment, expected):
    (paragraph,) = blocks_of(comment)
    assert [f"{e.tag} {e.text}" for e in paragraph.find("em", "strong")] == expected


@pytest.mark.parametrize("comment", NOT_EMPHASIS)
def test_other_stars_and_underscores_stay_as_typed(blocks_of, comment):
    assert [block.text for block in blocks_of(comment)] == [comment]


def test_docstrings_have_no_raw_markup():
    files = generate(samples.commented([c for c, _ in DOCSTRINGS]), Options(docs=False))
    (stub,) = [text for path, text in files.items() if path.endswith("_notes.pyi")]
    found = [
        inspect.cleandoc(node.value.value)
        for cls in ast.parse(stub).body
        if isinstance(cls, ast.ClassDef) and cls.name == "Level"
        for node in cls.body[1:]
        if isinstance(node, ast.Expr)
    ]
    assert found == [expected or comment for comment, expected in DOCSTRINGS]


def test_lists_nest():
    (outer,) = samples.comment_blocks(page_for("Or\n- a\n  - b\n  - c\n- d"), 0)[1:]
    assert len(outer.elements) == 2
    assert [item.text for item in outer.find("ul")[0].elements] == ["b", "c"]


def test_code_shows_as_code():
    page = page_for("`a|b`, ``x < y``, `{p}_*` and `http://localhost/a_?b=1&c`.")
    expected = ["a|b", "x < y", "{p}_*", "http://localhost/a_?b=1&c"]
    (paragraph,) = samples.comment_blocks(page, 0)
    assert [code.text for code in paragraph.find("code")] == expected
    cell = page.section("Field summary").find("td")[3]
    assert [code.text for code in cell.find("code")] == expected


def test_references_to_declarations_are_links():
    page = page_for("See [the\nlevel][notes.Level] and :ref:`f <notes.Notes.f0>`.")
    assert samples.comment_blocks(page, 0)[0].links() == [
        ("the level", "Level.md"),
        ("f", "Notes.md#f0"),
    ]


def test_the_summary_is_the_first_sentence():
    summaries = {
        "Output only. The name of the shelf. More.": "Output only. The name of the shelf.",
        "A unit of the weight, e.g. Gram. More.": "A unit of the weight, e.g. Gram.",
        "A sentence that holds `a. B` as code. More.": "A sentence that holds a. B as code.",
        "A sentence that is *stressed. In* part. More.": "A sentence that is stressed. In part.",
        "No full stop\n\nMore.": "No full stop",
        "word " * 200: "word " * 48 + "…",
    }
    rows = page_for(*summaries).section("Field summary").rows()
    assert [row[3] for row in rows] == list(summaries.values())
