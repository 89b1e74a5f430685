import array
import io
import json
import tracemalloc
from types import MappingProxyType

import pytest
from google.protobuf import json_format, proto, text_format
from kinds_pb.google.protobuf import Any
from kinds_pb.kinds import Machine, Scalars, Tree, WellKnown, addons
from kinds_pb.protobuilders import DecodeError, set_extension

from tests.agreement import check_agreement
from tests.official import HAS_REPEATED_EXTENSIONS

TREE = Tree(label="é", named={"k": Tree(count=1)}, numbers=[1, 2])


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("cls", [Scalars, Tree, WellKnown, Machine])
def test_valid_and_damaged_data_agrees_with_the_official_runtime(cls, kinds_pb2):
    accepted, refused = check_agreement(cls, DecodeError, kinds_pb2, rounds=15)
    assert accepted > 30 and refused > 30


def test_a_repeated_extension_has_its_json_name_or_is_refused():
    machine = set_extension(Machine.Builder(), addons.owners, ["a"]).build()
    for message in (machine, Any.pack(machine)):
        if HAS_REPEATED_EXTENSIONS:
            assert message.to_dict()["[kinds.addons.owners]"] == ["a"]
            continue
        for write in (message.to_dict, message.to_json):
            with pytest.raises(ValueError, match=r"addons\.owners.*protobuf 6\.33"):
                write()


def test_options_agree_with_the_official_printers(kinds_pb2):
    ours = Scalars(one_int64=1)
    theirs = ours.to_pb2(kinds_pb2["kinds.Scalars"])
    assert ours.to_dict(proto_names=True, defaults=True) == json_format.MessageToDict(
        theirs,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
    )
    assert ours.to_json() == json_format.MessageToJson(theirs)
    assert ours.to_json(indent=None) == '{"oneInt64": "1"}'
    assert ours.to_text(one_line=True) == text_format.MessageToString(
        theirs, as_one_line=True
    )


def test_ignore_unknown():
    for read, data in [
        (Tree.from_text, "oops { a: 1 } count: 1"),
        (Tree.from_json, '{"oops": {}, "count": 1}'),
        (Tree.from_dict, {"oops": {}, "count": 1}),
    ]:
        assert read(data, ignore_unknown=True) == Tree(count=1)
        with pytest.raises(DecodeError, match="oops"):
            read(data)


def test_any_bytes_like():
    data = TREE.to_bytes()
    for like in (bytearray(data), memoryview(data), array.array("B", data)):
        assert (
            Tree.from_bytes(like)
            == Tree.Builder().merge_from_bytes(like).build()
            == TREE
        )


def test_readers_repack_any_deterministically():
    notes = {n: "x" for n in range(30)}
    message = WellKnown(anys=[WellKnown(any_by_name={"k": Tree(notes=notes)})])
    assert WellKnown.from_text(message.to_text()) == message
    assert WellKnown.from_json(message.to_json()) == message
    assert WellKnown.from_dict(MappingProxyType(message.to_dict())) == message


def test_any_finds_only_the_packages_own_types():
    for name in ("google.protobuf.Empty", "kinds.Tree.label", "kinds.Nope", ""):
        with pytest.raises(DecodeError):
            Any.from_dict({"@type": f"type.googleapis.com/{name}"})


def test_a_corrupt_any_prints_as_bytes_in_text_and_is_an_error_in_json():
    message = WellKnown(any=Any(type_url="x/kinds.Tree", value=b"\xff"))
    assert WellKnown.from_text(str(message)) == message
    with pytest.raises(ValueError, match="kinds.WellKnown"):
        message.to_json()


def nested(levels):
    builder = innermost = Tree.Builder()
    for _ in range(levels - 1):
        innermost = innermost.left_builder()
    return builder.build()


@pytest.mark.parametrize("levels", [100, 102, 5000])
def test_nesting_stops_at_100(levels):
    inner = levels - 1
    text, data = "left {" * inner + "}" * inner, '{"left":' * inner + "{}" + "}" * inner
    readers = [
        lambda: Tree.from_text(text),
        lambda: Tree.from_json(data),
        lambda: Tree.from_bytes(nested(min(levels, 200)).to_bytes()),
        lambda: Tree.Builder().merge_from_text(text).build(),
    ]
    for read in readers:
        if levels <= 100:
            assert read() == nested(levels)
        else:
            with pytest.raises(DecodeError):
                read()


@pytest.mark.parametrize("levels", [100, 150])
def test_nesting_counts_inside_any(levels):
    text = "[type.googleapis.com/kinds.Tree] {" + "left {" * (levels - 1) + "}" * levels
    data = {"@type": "x/kinds.Tree", **nested(levels + 1).to_dict()}
    for read in (lambda: Any.from_text(text), lambda: Any.from_json(json.dumps(data))):
        with pytest.raises(DecodeError, match="deep"):
            read()


def test_delimited_streams(kinds_pb2):
    messages = [TREE, Tree(), Tree(label="x" * 200_000)]
    ours, theirs = io.BytesIO(), io.BytesIO()
    for message in messages:
        message.write_delimited(ours)
        proto.serialize_length_prefixed(message.to_pb2(kinds_pb2["kinds.Tree"]), theirs)
    assert ours.getvalue() == theirs.getvalue()
    ours.seek(0)
    assert [Tree.read_delimited(ours) for _ in range(4)] == [*messages, None]


def test_any_truncation_raises():
    stream = io.BytesIO()
    Tree(label="x" * 130, count=1).write_delimited(stream)
    for end in range(1, stream.tell()):
        with pytest.raises(DecodeError):
            Tree.read_delimited(io.BytesIO(stream.getvalue()[:end]))


@pytest.mark.parametrize(
    "prefix", [b"\xff\xff\xff\xff\x07", b"\xff" * 9 + b"\x01", b"\xff" * 11]
)
def test_a_false_length_allocates_nothing(prefix, tmp_path):
    (tmp_path / "data").write_bytes(prefix + b"abc")
    tracemalloc.start()
    try:
        with open(tmp_path / "data", "rb") as file, pytest.raises(DecodeError):
            Tree.read_delimited(file)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
