"""protos/ is TensorFlow's own schema, cut down to what ConfigProto reaches."""

import sys

import pytest
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorSet,
)

from tests.support import ROOT, succeed

PROTOS = ROOT / "protos"
CONFIG = ".tensorflow.ConfigProto"
CHILDREN = {
    "FileDescriptorProto": ("message_type", "enum_type"),
    "DescriptorProto": ("field", "oneof_decl", "nested_type", "enum_type"),
    "EnumDescriptorProto": ("value",),
}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    out = tmp_path_factory.mktemp("tensorflow") / "set.binpb"
    names = [path.relative_to(PROTOS).as_posix() for path in PROTOS.rglob("*.proto")]
    protoc = (sys.executable, "-m", "grpc_tools.protoc", "--include_source_info")
    succeed(*protoc, "-I.", f"--descriptor_set_out={out}", *names, cwd=PROTOS)
    return FileDescriptorSet.FromString(out.read_bytes())


@pytest.fixture(scope="module")
def theirs(corpus):
    return FileDescriptorSet.FromString((corpus / "tensorflow.binpb").read_bytes())


def declarations(parent, scope, path=()):
    """Yields `(full name, source path, descriptor)` for all that is in `parent`."""
    for kind in CHILDREN.get(type(parent).__name__, ()):
        number = parent.DESCRIPTOR.fields_by_name[kind].number
        for index, child in enumerate(getattr(parent, kind)):
            name, place = f"{scope}.{child.name}", (*path, number, index)
            yield name, place, child
            yield from declarations(child, name, place)


def types(files):
    return {
        name: (file, item)
        for file in files.file
        for name, _, item in declarations(file, f".{file.package}")
        if isinstance(item, DescriptorProto | EnumDescriptorProto)
    }


def reachable(files):
    known, found, pending = types(files), {}, [CONFIG]
    while pending:
        name = pending.pop()
        if name and name not in found:
            found[name] = _, item = known[name]
            pending += [field.type_name for field in getattr(item, "field", ())]
    return found


def facts(file, item):
    """All that a type declares, but for its nested types, which have their own."""
    members = item.field if isinstance(item, DescriptorProto) else item.value
    rest = type(item)()
    rest.CopyFrom(item)
    for kind in {"field", "value", "nested_type", "enum_type"}:
        if kind in rest.DESCRIPTOR.fields_by_name:
            rest.ClearField(kind)
    return {
        "file": (file.name, file.syntax, file.options.deprecated),
        "oneofs, reserved ranges and options": rest,
        **{f"member {member.name}": member for member in members},
    }


def test_has_the_types_that_tensorflows_config_reaches(ours, theirs):
    assert set(types(ours)) == set(reachable(theirs))


def test_every_field_and_value_is_tensorflows(ours, theirs):
    declared = types(ours)
    for name, original in reachable(theirs).items():
        assert facts(*declared[name]) == facts(*original), name


def test_has_nothing_that_the_config_does_not_reach(ours):
    assert set(types(ours)) == set(reachable(ours))


def test_everything_has_a_comment(ours):
    entries = {
        name
        for name, (_, item) in types(ours).items()
        if isinstance(item, DescriptorProto) and item.options.map_entry
    }
    comments = {}
    for file in ours.file:
        leading = {
            tuple(location.path): location.leading_comments.strip()
            for location in file.source_code_info.location
        }
        for name, path, _ in declarations(file, f".{file.package}"):
            if entries.isdisjoint({name, name.rpartition(".")[0]}):
                comments[name] = leading[path]
    assert f"{CONFIG}.Experimental.use_tfrt" in comments
    assert [name for name, comment in comments.items() if not comment] == []


def test_every_file_credits_tensorflow_in_a_detached_header(ours):
    for file in ours.file:
        header = "".join(
            comment
            for location in file.source_code_info.location
            for comment in location.leading_detached_comments
        )
        assert "The TensorFlow Authors" in header, file.name
        assert "Apache License, Version 2.0" in header, file.name
