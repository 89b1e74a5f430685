"""Envoy's checks on a schema that lacks most fields. tests/slow asks the real Envoy."""

from pathlib import Path

import pytest

TYPE = "--type envoy.config.bootstrap.v3.Bootstrap"
URL = "type.googleapis.com/envoy.config.bootstrap.v3.Plugin"


def typed_struct(value, package="xds.type.v3", url=URL):
    return f"{{'@type': a/{package}.TypedStruct, type_url: {url},\n value: {value}}}"


@pytest.fixture
def check(small):
    def check(text, flags=""):
        return small(f"check a.yaml {TYPE} {flags}", {"a.yaml": text})[1][:-1]

    return check


def test_fields_that_the_schema_lacks_are_unset(check):
    assert check("static_resources: {clusters: [{name: a}, {name: a}]}") == [
        "a.yaml:1:43: static_resources.clusters[1].name: repeats the name of"
        " clusters[0].name [cluster_names_are_unique]"
    ]


def test_a_pattern_must_match_the_whole_string(check):
    assert check("header_prefix: ab") == check("header_prefix: a-b", "--no-rules") == []
    (error,) = check("header_prefix: a-b")
    assert error.endswith("[string.pattern]")


@pytest.mark.parametrize("package", ["xds.type.v3", "udpa.type.v1"])
@pytest.mark.parametrize(
    "value, start, rule",
    [
        ("{maxSize: 10}", '2:10: plugin.value["maxSize"]: ', "uint32.lte"),
        (
            "{max_size: x}",
            '2:10: plugin.value["max_size"]',
            "typed_structs_fit_their_type",
        ),
        ("{old_name: a}", '2:10: warning: plugin.value["old_name"]', "deprecated"),
        (
            "{delays: [-1s]}",
            '2:19: plugin.value["delays"][0]',
            "durations_are_not_negative",
        ),
        (
            f"{{inner: {typed_struct('{max_size: 10}')}}}",
            '3:10: plugin.value["inner"]["value"]["max_size"]: ',
            "uint32.lte",
        ),
    ],
)
def test_a_typed_struct_is_checked_as_its_type(check, package, value, start, rule):
    (line,) = check(f"plugin: {typed_struct(value, package)}")
    assert line.startswith(f"a.yaml:{start}") and line.endswith(f"[{rule}]")


def test_a_typed_struct_of_an_unknown_type_is_left_alone(check):
    assert check(f"plugin: {typed_struct('{a: 1}', url='a/acme.Plugin')}") == []


def test_no_check_shows_a_secret(check):
    texts = [
        "secret_manager: {local_cluster_name: Zq7}\nstatic_resources: {clusters: {name: Zq}}",
        "secret_manager: {local_cluster_name: 777}",
        f"plugin: {typed_struct('{pin: Zq7}')}",
        f"plugin: {typed_struct('{pin: 7_7_7}')}",
        f"plugin: {{'@type': {URL}, pin: 7_7_7}}",
    ]
    for text in texts:
        said = "".join(check(text))
        assert said and not any(part in said for part in ("Zq", "777", "7_7")), said


def test_commands_open_and_edit_one_value_for_a_list(small):
    files = {
        "a.yaml": "# why\n\nnode_context_params: a\n",
        "b.json": '{"node_context_params": "a"}',
    }
    assert small(f"diff a.yaml b.json {TYPE}", files) == (0, [])
    assert small(f"set a.yaml b.json header_prefix=y {TYPE}")[0] == 0
    assert Path("a.yaml").read_text().endswith('"y"\nnode_context_params: a\n')
    for assignment, result in (
        ("[0]=b", ["b"]),
        ("+=c", ["b", "c"]),
        ("[0]=null", ["c"]),
    ):
        for name in files:
            assert small(f"set {name} node_context_params{assignment} {TYPE}")[0] == 0
            _, lines = small(f"get {name} node_context_params[*] {TYPE}")
            assert [line[-1] for line in lines] == result
    assert "# why" in Path("a.yaml").read_text()


def test_other_types_keep_the_general_rules_of_spelling(small):
    files = {"a.yaml": "old_name: 12\ndelays: [{seconds: 1}]", "b.yaml": "delays: 1s"}
    code, lines = small("check a.yaml --type Plugin --allow deprecated", files)
    assert code == 0 and len(lines) == 3 and "Envoy" not in "".join(lines)
    assert small("check b.yaml --type Plugin")[0] == 1
