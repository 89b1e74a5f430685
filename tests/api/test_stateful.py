"""Drives a builder and an official message through the same random operations.

The official side holds no handles: a sub-builder is modelled by its path, which is
moved or dropped by the contract's rules.
"""

import json

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)
from kinds_pb import protobuilders as pb
from kinds_pb.kinds import Colour, Tree

from tests.official import our_wire, wire

SCALARS = st.sampled_from(
    [("label", ""), ("label", "é"), ("count", 0), ("count", -3), ("weight", 0.0)]
    + [("colour", Colour.RED), ("colour", Colour(9)), ("leaf", ""), ("leaf", "x")]
)
TREES = st.sampled_from(
    [
        Tree(),
        Tree.from_text("children {count: 1} children {left {}} children {} numbers: 1"),
        Tree(count=4, numbers=[1], leaf="y"),
        Tree(
            left=Tree(label="l"), children=[Tree(count=1)], named={"a": Tree(count=2)}
        ),
        Tree(branch=Tree(twig=Tree()), left=Tree(named={"b": Tree()}), notes={1: "n"}),
    ]
)
SINGLES = st.sampled_from(["left", "right", "branch", "twig"])
KEYS = st.sampled_from("ab")
UNKNOWN = b"\xf8\x06\x01"
PICK = st.integers(0, 50)


def follow(message, path):
    for name, where in path:
        message = getattr(message, name)
        message = message if where is None else message[where]
    return message


class Twins(RuleBasedStateMachine):
    official = None

    def __init__(self):
        super().__init__()
        self.attached, self.detached, self.reads = [], [], []

    @initialize(start=st.none() | TREES)
    def start(self, start):
        self.root = Tree.Builder() if start is None else start.to_builder()
        self.model = self.twin(start or Tree())
        self.attached = [(self.root, ())]

    def pick(self, n):
        builder, path = self.attached[n % len(self.attached)]
        return builder, follow(self.model, path), path

    def twin(self, tree):
        return self.official.FromString(tree.to_bytes())

    def remap(self, path, move):
        """`move` gives the new step below `path`, or None to detach."""
        kept, depth = [], len(path)
        for builder, other in self.attached:
            if other[:depth] == path and len(other) > depth:
                step = move(*other[depth])
                if step is None:
                    self.detached.append(builder)
                    continue
                other = (*path, step, *other[depth + 1 :])
            kept.append((builder, other))
        self.attached = kept

    def detach(self, path, name, where=...):
        self.remap(
            path, lambda n, w: None if n == name and where in (..., w) else (n, w)
        )

    def settle_oneof(self, path):
        case = follow(self.model, path).WhichOneof("pick")
        for name in {"branch", "twig"} - {case}:
            self.detach(path, name)

    def settle_merge(self, path, source):
        self.settle_oneof(path)
        for key in source.named:
            self.detach(path, "named", key)
        for name in ("left", "right", "branch", "twig"):
            if source.HasField(name):
                self.settle_merge((*path, (name, None)), getattr(source, name))

    @rule(n=PICK, pair=SCALARS)
    def set_scalar(self, n, pair):
        builder, model, path = self.pick(n)
        assert getattr(builder, f"set_{pair[0]}")(pair[1]) is builder
        setattr(model, *pair)
        self.settle_oneof(path)

    @rule(n=PICK, name=st.sampled_from([*Tree.DESCRIPTOR.fields_by_name, "pick"]))
    def clear_field(self, n, name):
        builder, model, path = self.pick(n)
        getattr(builder, f"clear_{name}")()
        model.ClearField(name)
        self.detach(path, name)
        self.settle_oneof(path)

    @rule(n=PICK, name=SINGLES, tree=TREES)
    def set_message(self, n, name, tree):
        builder, model, path = self.pick(n)
        getattr(builder, f"set_{name}")(tree)
        getattr(model, name).CopyFrom(self.twin(tree))
        self.detach(path, name)
        self.settle_oneof(path)

    @rule(n=PICK, name=SINGLES, tree=TREES)
    def merge_message(self, n, name, tree):
        builder, model, path = self.pick(n)
        getattr(builder, f"merge_{name}")(tree)
        getattr(model, name).SetInParent()
        getattr(model, name).MergeFrom(self.twin(tree))
        self.settle_oneof(path)
        self.settle_merge((*path, (name, None)), self.twin(tree))

    @rule(n=PICK, name=SINGLES)
    def field_builder(self, n, name):
        builder, model, path = self.pick(n)
        sub = getattr(builder, f"{name}_builder")()
        getattr(model, name).SetInParent()
        self.settle_oneof(path)
        self.attached.append((sub, (*path, (name, None))))

    @rule(n=PICK, key=KEYS)
    def entry_builder(self, n, key):
        builder, model, path = self.pick(n)
        model.named.get_or_create(key)
        self.attached.append((builder.named_builder(key), (*path, ("named", key))))

    @rule(n=PICK, key=KEYS, tree=st.none() | TREES)
    def put_or_remove_entry(self, n, key, tree):
        builder, model, path = self.pick(n)
        if tree is None:
            builder.remove_named(key)
            model.named.get_or_create(key)
            del model.named[key]
        else:
            builder.put_named(key, tree)
            model.named[key].CopyFrom(self.twin(tree))
        self.detach(path, "named", key)

    @rule(n=PICK, i=PICK)
    def element_builder(self, n, i):
        builder, model, path = self.pick(n)
        i %= len(model.children) + 1
        if i == len(model.children):
            model.children.add()
            sub = builder.add_children_builder()
        else:
            sub = builder.children_builder(i)
        self.attached.append((sub, (*path, ("children", i))))

    @rule(n=PICK, i=PICK, tree=TREES, how=st.sampled_from(["insert", "set", "remove"]))
    def change_list(self, n, i, tree, how):
        builder, model, path = self.pick(n)
        how = how if model.children else "insert"
        i %= len(model.children) + (how == "insert")
        if how == "insert":
            builder.insert_children(i, tree)
            model.children.insert(i, self.twin(tree))
        elif how == "set":
            builder.set_children_at(i, tree)
            model.children[i].CopyFrom(self.twin(tree))
        else:
            builder.remove_children(i)
            del model.children[i]
        if how != "insert":
            self.detach(path, "children", i)
        shift = {"insert": 1, "set": 0, "remove": -1}[how]
        self.remap(
            path, lambda n, w: (n, w + shift if n == "children" and w >= i else w)
        )

    @rule(n=PICK, value=st.integers(-2, 2))
    def add_scalars(self, n, value):
        builder, model, _ = self.pick(n)
        builder.add_numbers(value).put_notes(value, "note")
        model.numbers.append(value)
        model.notes[value] = "note"

    @rule(n=PICK, tree=TREES, how=st.sampled_from(["", "_bytes", "_text", "_json"]))
    def merge(self, n, tree, how):
        builder, model, path = self.pick(n)
        source = getattr(tree, f"to{how}")() if how else tree
        getattr(builder, f"merge_from{how}")(source)
        model.MergeFrom(self.twin(tree))
        self.settle_merge(path, self.twin(tree))

    @rule(n=PICK, tree=st.none() | TREES)
    def clear_or_copy(self, n, tree):
        builder, model, path = self.pick(n)
        builder.clear() if tree is None else builder.copy_from(tree)
        model.CopyFrom(self.twin(tree or Tree()))
        self.remap(path, lambda name, where: None)

    @rule(n=PICK)
    def all_element_builders(self, n):
        builder, _, path = self.pick(n)
        subs = enumerate(builder.children_builders())
        self.attached += [(sub, (*path, ("children", i))) for i, sub in subs]

    @rule(n=PICK, count=st.integers(-3, 1))
    def remove_some(self, n, count):
        builder, model, path = self.pick(n)
        kept = [i for i, child in enumerate(model.children) if child.count != count]
        builder.remove_children_if(lambda child: child.count == count)
        builder.remove_numbers_if(lambda number: number == count)
        for index in reversed(range(len(model.children))):
            if index not in kept:
                del model.children[index]
        model.numbers[:] = [number for number in model.numbers if number != count]

        def move(name, where):
            if name != "children":
                return name, where
            return (name, kept.index(where)) if where in kept else None

        self.remap(path, move)

    @rule(n=PICK, count=st.integers(0, 2))
    def set_by_path(self, n, count):
        _, model, path = self.pick(n)
        steps = [
            name if at is None else f"{name}[{json.dumps(at)}]" for name, at in path
        ]
        pb.set_path(self.root, ".".join([*steps, "count"]), count)
        model.count = count

    @rule(n=PICK, add=st.booleans())
    def change_unknown_fields(self, n, add):
        builder, model, _ = self.pick(n)
        if add:
            pb.merge_unknown_fields(builder, UNKNOWN)
            model.MergeFromString(UNKNOWN)
        else:
            pb.discard_unknown_fields(builder)
            model.DiscardUnknownFields()

    # Reads are steps of their own, so that changes pile up between them.

    @rule(n=PICK, name=st.sampled_from([*Tree.DESCRIPTOR.fields_by_name]))
    def read_field(self, n, name):
        builder, model, _ = self.pick(n)
        expected = getattr(Tree.from_bytes(wire(model)), name)
        self.reads.append((getattr(builder, name), expected))
        assert builder.pick_case == model.WhichOneof("pick")
        assert builder.has_left() == model.HasField("left")

    @rule(n=PICK, at_once=st.booleans())
    def build(self, n, at_once):
        builder, model, _ = self.pick(n)
        self.reads.append((built := builder.build(), Tree.from_bytes(wire(model))))
        self.reads.append((built.replace(count=7), self.reads[-1][1].replace(count=7)))
        assert repr(built) == repr(self.reads[-2][1])
        assert not at_once or our_wire(built) == wire(model)

    @rule()
    def write_to_detached(self):
        for builder in self.detached:
            builder.add_numbers(666)

    def teardown(self):
        self.write_to_detached()
        for builder, path in self.attached:
            assert our_wire(builder) == wire(follow(self.model, path))
        for value, expected in self.reads:
            assert value == expected


def test_a_builder_behaves_as_the_official_message(kinds_pb2):
    Twins.official = kinds_pb2["kinds.Tree"]
    budget = settings(max_examples=80, stateful_step_count=40)
    run_state_machine_as_test(Twins, settings=budget)
