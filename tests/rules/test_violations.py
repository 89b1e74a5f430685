"""`violations` and `validate` on the rules of a schema."""

import dataclasses
import importlib
import pickle
import sys

import pytest

from tests.rules.conftest import EDGE
from tests.support import SCHEMAS, generate, succeed, write_files


@pytest.fixture
def deployment(demo):
    return demo.Deployment(name="web", ports=[demo.Port(number=80)], image="web:1")


@pytest.fixture
def Any(rules_pb):
    return importlib.import_module("rules_pb.google.protobuf").Any


def test_a_valid_message_is_returned(pb, deployment):
    assert pb.violations(deployment) == []
    assert pb.validate(deployment) is deployment


def test_all_violations_at_once(pb, demo):
    port = demo.Port(number=70000)
    bad = demo.Deployment(
        min_replicas=2, ports=[demo.Port(number=1), port], sidecar=port
    )
    with pytest.raises(pb.ValidationError) as caught:
        pb.validate(bad)
    bounds = "must be greater than or equal to 1 and less than or equal to 65535"
    assert str(caught.value).splitlines() == [
        "min_replicas must not exceed max_replicas [replicas.order]",
        "source: exactly one field is required in oneof [required]",
        "name: must be at least 1 characters [string.min_len]",
        f"ports[1].number: {bounds} [uint32.gte_lte]",
        f"sidecar.number: {bounds} [uint32.gte_lte]",
    ]
    assert isinstance(caught.value, ValueError)
    assert caught.value.violations == pb.violations(bad)
    values = [pb.get_path(bad, v.path) for v in caught.value.violations]
    assert values == [bad, None, "", 70000, 70000]
    assert pickle.loads(pickle.dumps(caught.value)).violations == pb.violations(bad)


def test_a_violation_is_a_frozen_value(pb):
    violation = pb.Violation("a[0]", "is wrong")
    assert str(violation) == "a[0]: is wrong"
    assert {violation} == {pb.Violation("a[0]", "is wrong", "")}
    assert type(violation).__module__ == "rules_pb.protobuilders"
    with pytest.raises(dataclasses.FrozenInstanceError):
        violation.path = "b"


def test_nothing_else_validates(pb, demo, tmp_path):
    bad = demo.Deployment.Builder().build()
    pb.save(bad, tmp_path / "a.json")
    assert pb.violations(pb.load(demo.Deployment, tmp_path / "a.json"))


def test_paths_through_maps_groups_and_payloads(pb, edge, broken):
    bad = edge.Leaf(n=0)
    names = ["x", 'a"b', *(f"k{i}" for i in range(9))]
    tree = edge.Tree(
        by_name=dict.fromkeys(names, bad),
        by_flag={True: bad, False: bad},
        parts=[edge.Plain(), edge.Plain(content=edge.Box(content=edge.OldLeaf(n=0)))],
        extra=edge.Tree.Extra(leaf=bad),
    )
    assert broken(tree) == [
        ('by_name["a\\"b"].n', "int32.gt"),
        *((f'by_name["k{i}"].n', "int32.gt") for i in range(9)),
        ('by_name["x"]', "string.min_len"),
        ('by_name["x"].n', "int32.gt"),
        ("by_flag[false].n", "int32.gt"),
        ("by_flag[true].n", "int32.gt"),
        ("extra.leaf.n", "int32.gt"),
        ("parts[1].content.content.n", "int32.gt"),
    ]
    assert pb.violations(tree)[10].message == "key must be at least 2 characters"


def test_extensions(pb, edge, broken):
    builder = pb.set_extension(edge.Tree.Builder(), edge.leaf, edge.Leaf(n=0))
    tree = edge.Tree(child=pb.set_extension(builder, edge.weights, [1, 0]).build())
    assert broken(tree) == [
        ("child.[edge.weights][1]", "int32.gt"),
        ("child.[edge.leaf].n", "int32.gt"),
    ]
    assert broken(tree, allow=["edge.weights"]) == [("child.[edge.leaf].n", "int32.gt")]


def test_a_predefined_rule(edge, broken):
    assert broken(edge.Tree(slug="a")) == []
    assert broken(edge.Tree(slug="A")) == [("slug", "string.lower")]


def test_both_dialects_on_one_field(edge, broken):
    found = {n: [rule for _, rule in broken(edge.Tree(both=n))] for n in (0, 5, 20)}
    assert found == {0: ["int32.gt"], 5: [], 20: ["int32.lt", "int32.not_in"]}


def test_what_is_skipped_keeps_its_payloads_unchecked(edge, broken):
    box = edge.Box(content=edge.OldLeaf(n=0))
    assert broken(box) == [("content.n", "int32.gt")]
    assert broken(edge.Tree(ignored=edge.Leaf(n=0), skipped=box)) == []


def test_payloads_that_cannot_be_read(edge, broken, Any):
    corrupt = Any(type_url="type.googleapis.com/edge.Leaf", value=b"\xff")
    unknown = Any(type_url="type.googleapis.com/other.Leaf", value=b"\xff")
    tree = edge.Tree(parts=[Any(), unknown, corrupt])
    assert broken(tree) == [("parts[2]", "invalid_payload")]


def test_bad_rules_are_reported_and_hide_no_other(pb, edge, broken):
    faulty = edge.Faulty(bounds=0, scalar=1, sound=0)
    invalid = ["syntax", "mistyped", "regex", "bounds", "scalar"]
    assert dict(broken(faulty)) == {
        **dict.fromkeys(invalid, "invalid_rule"),
        "sound": "int32.gt",
    }
    messages = {v.path: v.message for v in pb.violations(faulty)}
    assert '"edge.Faulty.mistyped"' in messages["mistyped"]
    assert "both lt and lte" in messages["bounds"]
    assert all("\n" not in message for message in messages.values())
    allow = [f"edge.Faulty.{name}" for name in invalid]
    assert broken(faulty, allow=allow) == [("sound", "int32.gt")]


def test_a_rule_that_fails_on_one_value(edge, broken):
    leaves = {"a": edge.Leaf(n=0), "b": edge.Leaf()}
    more = [edge.Ratio(by=0, picked=True), edge.Ratio(by=5, leaves=leaves)]
    box = edge.Box(content=edge.Ratio(by=2, more=more, picked=True))
    assert broken(box) == [
        ("content.more[0]", "invalid_rule"),
        ("content.more[1]", "ratio.whole"),
        ("content.more[1].choice", "required"),
        ("content.more[1].leaves", "map.max_pairs"),
        ('content.more[1].leaves["a"].n', "int32.gt"),
    ]
    not_utf8 = edge.Ratio.from_bytes(b"\x08\x01\x2a\x01\xff\x30\x01")
    assert broken(not_utf8) == [("label", "invalid_rule")]


def test_allow_leaves_out_a_declarations_own_rules(edge, demo, broken):
    tree = edge.Tree(child=edge.Tree(id=13, slug="A"))
    by_field, by_message = ("child", "child.id"), ("child", "tree.id")
    inner = ("child.slug", "string.lower")
    assert broken(tree) == [by_field, by_message, inner]
    assert broken(tree, allow=["edge.Tree.child"]) == [by_message, inner]
    assert broken(tree, allow=iter(["edge.Tree"])) == [by_field, inner]
    allow = [f"demo.rules.Deployment.{name}" for name in ("source", "name", "ports")]
    assert broken(demo.Deployment(), allow=allow) == []


def test_bad_arguments(pb, deployment):
    with pytest.raises(ValueError, match="did you mean 'demo.rules.Port.number'"):
        pb.violations(deployment, allow=["demo.rules.Port.numbr"])
    for name in ("", "demo.rules", "string.min_len", "Port"):
        with pytest.raises(ValueError, match="is not the name of a policy"):
            pb.validate(deployment, allow=[name])
    with pytest.raises(TypeError, match="allow: expected a list"):
        pb.violations(deployment, allow="demo.rules.Port")
    with pytest.raises(TypeError, match="expected a message"):
        pb.violations(deployment.to_builder())


def test_too_deep_to_check(pb, edge):
    root = inner = edge.Tree.Builder()
    for _ in range(120):
        inner = inner.child_builder()
    with pytest.raises(ValueError, match="more than 100 deep"):
        pb.violations(root.build())


def test_redacted_values_are_not_shown(pb, edge, broken):
    def shown(**fields):
        return [str(v) for v in pb.violations(edge.Login(**fields))]

    both = [
        v.message for v in pb.violations(edge.Login(user="root", password="hunter2"))
    ]
    assert both == ["root has <redacted>", "weak:<redacted>"]
    assert shown(password="at") == [
        "password: must be at least 3 characters [string.min_len]"
    ]
    tokens = {"s3cret": edge.Leaf(n=0)}
    assert broken(edge.Login(tokens=tokens)) == [("tokens", "int32.gt")]
    sealed = edge.Login(sealed=edge.Tree(by_name=tokens))
    assert broken(sealed) == [("sealed.by_name", "int32.gt")]


def run_in(folder, code):
    return succeed(sys.executable, "-c", code, cwd=folder).splitlines()


def test_protovalidate_is_needed_only_for_rules(rules_pb):
    code = """
import sys
from rules_pb import edge, protobuilders as pb
print(pb.violations(edge.Plain(content=edge.Plain())), "protovalidate" in sys.modules)
sys.modules["protovalidate"] = None
for message in (edge.Leaf(), edge.Tree.Extra(), edge.Plain(content=edge.OldLeaf())):
    try:
        pb.violations(message)
    except ImportError as error:
        print(error.name, "pip install 'protovalidate" in str(error))
del sys.modules["protovalidate"]

from concurrent.futures import ThreadPoolExecutor
messages = [edge.Tree(both=0), edge.Leaf(n=0), edge.Ratio(picked=True)] * 4
print({len(found) for found in ThreadPoolExecutor(12).map(pb.violations, messages)})
"""
    assert run_in(rules_pb, code) == ["[] False", *["protovalidate True"] * 3, "{1}"]


def test_rules_survive_only_and_a_newer_validate_proto(tmp_path):
    """`--only` drops unused options, and the import of a predefined rule's file."""
    known = (SCHEMAS / "rules/validate/validate.proto").read_text()
    newer = known.replace("BoolRules {", "BoolRules { optional bool rare = 9;")
    schema = """
        edition = "2023";
        import "buf/validate/validate.proto";
        import "edge/predefined.proto";
        import "validate/validate.proto";
        message M {
          string slug = 1 [(buf.validate.field).string.(edge.lower) = true];
          bool flag = 2 [(validate.rules).bool.rare = true];
          int32 by = 3 [(buf.validate.field).cel_expression = "1 / this == 1"];
          option (buf.validate.message).oneof = {fields: ["tags", "flag"]};
          repeated string tags = 4 [(buf.validate.field).repeated.min_items = 2];
        }
    """
    files = {"m.proto": schema, "validate/validate.proto": newer}
    files["edge/predefined.proto"] = (EDGE / "edge/predefined.proto").read_text()
    write_files(tmp_path / "in", files)
    generate(tmp_path / "in", "--only=M", "--no-docs", out=tmp_path / "small")
    code = """
from small import M, protobuilders as pb
for m in (M(slug="A", flag=True), M(slug="A", by=0)):
    print(*(f"{v.path}={v.rule}" for v in pb.violations(m)))
"""
    assert run_in(tmp_path, code) == [
        "slug=string.lower flag=invalid_rule",
        "slug=string.lower by=invalid_rule",
    ]
