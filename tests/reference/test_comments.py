"""How comments read on a page and in a docstring, and that none is run as markup."""

import ast
import inspect
import re
from itertools import pairwise

import pytest

from tests.reference import samples
from tests.reference.rendered import on_code_host
from tests.support import generate, write_files

# A comment, and the tag and text of each block that it shows as.
LAYOUTS = [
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

# A comment, and its summary in a table.
SUMMARIES = [
    ("Output only. The name of the shelf. More.", "Output only. The name of the shelf."),
    ("A unit of the weight, e.g. Gram. More.", "A unit of the weight, e.g. Gram."),
    ("A sentence that holds `a. B` as code. More.", "A sentence that holds a. B as code."),
    ("A sentence that is *stressed. In* part. More.", "A sentence that is stressed. In part."),
    ("No full stop\n\nMore.", "No full stop"),
    ("word " * 200, "word " * 48 + "…"),
]  # fmt: skip
NESTED_LIST = "Or\n- a\n  - b\n  - c\n- d"
CODE = "`a|b`, ``x < y``, `{p}_*` and `http://localhost/a_?b=1&c`."
REFERENCES = "See [the\nlevel][notes.Level] and :ref:`f <notes.Notes.f0>`."

COMMENTS = [c for c, _ in LAYOUTS + ADDRESSES + EMPHASIS + DOCSTRINGS + SUMMARIES]
COMMENTS += [*NOT_EMPHASIS, NESTED_LIST, CODE, REFERENCES]
RANDOM = samples.random_comments(400)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comments")
    sets = {
        "notes": samples.commented(COMMENTS),
        "fuzz": samples.commented(RANDOM, "fuzz"),
    }
    files = {f"{name}.binpb": value.SerializeToString() for name, value in sets.items()}
    write_files(folder, files)
    return generate(*files, out=folder / "generated")


@pytest.fixture(scope="module")
def page(package):
    return on_code_host((package / "api-docs/notes/Notes.md").read_text("utf-8"))


@pytest.fixture(scope="module")
def blocks_of(page):
    return lambda comment: samples.comment_blocks(page, COMMENTS.index(comment))


@pytest.fixture(scope="module")
def summary_of(page):
    cells = page.section("Field summary").find("td")[3::4]
    return dict(zip(COMMENTS, cells, strict=True)).get


def test_random_markup_stays_text(package):
    paths = [package / f"api-docs/fuzz/{name}.md" for name in ("Notes", "Level")]
    texts = [path.read_bytes().decode() for path in paths]
    samples.check_comments_are_text(RANDOM, *map(on_code_host, texts))
    for text in texts:  # Nothing for a site's macros, snippets or attribute lists.
        assert not re.search(r"\{[{%#]|-8<|[\x00-\x09\x0b-\x1f]", text)


@pytest.mark.parametrize(("comment", "expected"), LAYOUTS)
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


def test_docstrings_have_no_raw_markup(package):
    stub = ast.parse((package / "notes/_notes.pyi").read_text("utf-8"))
    (level,) = [node for node in stub.body if getattr(node, "name", "") == "Level"]
    docstrings = {
        ast.unparse(value.targets[0]): inspect.cleandoc(following.value.value)
        for value, following in pairwise(level.body)
        if isinstance(value, ast.Assign) and isinstance(following, ast.Expr)
    }
    found = [docstrings[f"V{COMMENTS.index(comment)}"] for comment, _ in DOCSTRINGS]
    assert found == [expected or comment for comment, expected in DOCSTRINGS]


def test_lists_nest(blocks_of):
    (outer,) = blocks_of(NESTED_LIST)[1:]
    assert len(outer.elements) == 2
    assert [item.text for item in outer.find("ul")[0].elements] == ["b", "c"]


def test_code_shows_as_code(blocks_of, summary_of):
    expected = ["a|b", "x < y", "{p}_*", "http://localhost/a_?b=1&c"]
    for element in *blocks_of(CODE), summary_of(CODE):
        assert [code.text for code in element.find("code")] == expected


def test_references_to_declarations_are_links(blocks_of):
    (paragraph,) = blocks_of(REFERENCES)
    assert paragraph.links() == [("the level", "Level.md"), ("f", "Notes.md#f0")]


@pytest.mark.parametrize(("comment", "expected"), SUMMARIES)
def test_the_summary_is_the_first_sentence(summary_of, comment, expected):
    assert summary_of(comment).text == expected
