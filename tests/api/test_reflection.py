import pytest
from google.protobuf import json_format
from kinds_pb import protobuilders as pb
from kinds_pb.kinds import (
    Bag,
    Coin,
    Colour,
    Machine,
    Part,
    Size,
    Tree,
    addons,
    sample,
    unit,
)

from tests.official import HAS_REPEATED_EXTENSIONS

UNKNOWN, OTHER = b"\xf8\x7f\x01", b"\xf0\x7f\x02"


def test_fields_by_name_or_descriptor():
    fields, builder = Tree.DESCRIPTOR.fields_by_name, Tree.Builder()
    assert pb.set_field(builder, "colour", Colour.RED) is builder
    pb.set_field(builder, fields["twig"], Tree(count=1))
    pb.set_repeated_field(pb.add_repeated_field(builder, "numbers", 1), "numbers", 0, 2)
    for view in (builder, builder.build()):
        assert [(field.name, value) for field, value in pb.list_fields(view)] == [
            ("colour", Colour.RED),
            ("numbers", (2,)),
            ("twig", Tree(count=1)),
        ]
        assert pb.get_field(view, "colour") is Colour.RED
        assert pb.has_field(view, "twig") and not pb.has_field(view, "weight")
        assert pb.which_oneof(view, Tree.DESCRIPTOR.oneofs_by_name["pick"]) == "twig"
    pb.clear_oneof(pb.clear_field(builder, "numbers"), "pick")
    assert builder.build() == Tree(colour=Colour.RED)


@pytest.mark.parametrize(
    "function, arguments, error, words",
    [
        (pb.get_field, [Tree(), "lable"], ValueError, "did you mean 'label'"),
        (
            pb.get_field,
            [Tree(), Part.DESCRIPTOR.fields[0]],
            ValueError,
            "not a field of",
        ),
        (pb.get_field, [object(), "label"], TypeError, "a message or builder"),
        (pb.has_field, [Tree(), "count"], ValueError, "no presence"),
        (pb.set_field, [Tree(), "count", 1], TypeError, "a builder"),
        (pb.clear_oneof, [Tree(), "pick"], TypeError, "a builder"),
        (pb.discard_unknown_fields, [Tree()], TypeError, "a builder"),
        (
            pb.add_repeated_field,
            [Tree.Builder(), "count", 1],
            TypeError,
            "not a repeated",
        ),
        (pb.which_oneof, [Tree(), "label"], ValueError, "no oneof"),
        (pb.get_extension, [Tree(), addons.age], TypeError, "extends kinds.Machine"),
        (pb.set_extension, [Machine(), addons.age, 1], TypeError, "a builder"),
        (pb.set_extension, [Machine.Builder(), addons.crate, 3], TypeError, "Size"),
        (
            pb.add_extension,
            [Machine.Builder(), addons.age, 3],
            TypeError,
            "not a repeated",
        ),
        (pb.get_option, [Part.DESCRIPTOR, unit], TypeError, "not google.protobuf.Mess"),
        (
            pb.set_unknown_fields,
            [Tree.Builder(), b"\x10\x01"],
            ValueError,
            "Tree.count",
        ),
        (pb.merge_unknown_fields, [Tree.Builder(), b"\xff"], pb.DecodeError, "Tree"),
    ],
)
def test_misuse(function, arguments, error, words):
    with pytest.raises(error, match=words):
        function(*arguments)


def test_extensions(kinds_pb2):
    builder = Machine.Builder()
    assert pb.get_extension(builder, addons.age) == 1
    assert not pb.has_extension(builder, addons.age)
    pb.set_extension(builder, addons.crate, Size.LARGE)
    pb.set_extension(builder, addons.horn, addons.Horn(decibels=9))
    pb.add_extension(builder, addons.extras, Part(serial="s"))
    pb.add_repeated_field(builder, addons.owners.descriptor, "me")
    machine = builder.build()
    theirs = machine.to_pb2(kinds_pb2["kinds.Machine"])
    assert [field.name for field, _ in theirs.ListFields()] == [
        "horn",
        "owners",
        "extras",
        "crate",
    ]
    assert [value for _, value in pb.list_fields(machine)] == [
        addons.Horn(decibels=9),
        ("me",),
        (Part(serial="s"),),
        Size.LARGE,
    ]
    assert Machine.from_text(str(machine)) == machine
    if HAS_REPEATED_EXTENSIONS:
        assert machine.to_dict() == json_format.MessageToDict(theirs)
    else:
        with pytest.raises(ValueError, match=r"needs protobuf 6\.33"):
            machine.to_dict()
    parsed = Machine.from_json('{"[kinds.addons.horn]": {"decibels": 9}}')
    assert pb.get_extension(parsed, addons.horn).decibels == 9
    pb.clear_extension(builder, addons.horn)
    assert pb.has_extension(machine, addons.horn)
    assert not pb.has_extension(builder, addons.horn)
    with pytest.raises(pb.UninitializedError):
        pb.add_extension(builder, addons.extras, Part.Builder()).build()


def test_message_sets():
    bag = pb.set_extension(Bag.Builder(), Coin.coin, Coin(cents=5)).build()
    assert bag.to_bytes() == b"\x0b\x10\x05\x1a\x02\x08\x05\x0c"
    assert pb.get_extension(Bag.from_text(str(bag)), Coin.coin).cents == 5


def test_custom_options():
    fields = Part.DESCRIPTOR.fields_by_name
    assert [pb.get_option(fields[name], unit) for name in ("mass", "serial")] == [
        "kg",
        "",
    ]
    assert pb.get_option(Machine.DESCRIPTOR, sample) == Part(serial="s")


def test_unknown_fields():
    inner = Tree.from_bytes(OTHER)
    tree = Tree.from_bytes(Tree(left=inner, named={"k": inner}).to_bytes() + UNKNOWN)
    copied = Tree.new_builder(tree.replace(count=1)).clone()
    left = copied.left_builder()
    assert pb.unknown_fields(copied) == pb.unknown_fields(tree) == UNKNOWN
    assert pb.unknown_fields(pb.merge_unknown_fields(copied, OTHER)) == UNKNOWN + OTHER
    assert pb.unknown_fields(pb.set_unknown_fields(copied, b"")) == b""
    assert copied.left == copied.named["k"] == inner
    left.set_count(2)
    assert pb.discard_unknown_fields(copied).build() == Tree(
        count=1, left=Tree(count=2), named={"k": Tree()}
    )
