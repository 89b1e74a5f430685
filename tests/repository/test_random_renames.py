"""After random renames, an upgraded file gives the bytes that the old one gave.

Each seed is one proto package, so that one pair of schemas serves them all. The official
runtime writes the old files and reads the new ones.
"""

import json
import random
from pathlib import Path

import yaml
from google.protobuf import descriptor_pb2 as pb
from google.protobuf import descriptor_pool, json_format, message_factory, text_format
from google.protobuf.any_pb2 import DESCRIPTOR as ANY

SEEDS = 25
F = pb.FieldDescriptorProto
SCALARS = {F.TYPE_INT32: [1, -7], F.TYPE_STRING: ["a", "b, c: d"], F.TYPE_BOOL: [True]}


def schema(seed, rename):
    """`rename(kind, names)` gives the names of one scope. The shape depends on the seed."""
    rng, package = random.Random(seed), f"p{seed}"
    file = pb.FileDescriptorProto(
        name=f"{package}.proto", package=package, syntax="proto3"
    )
    file.dependency.append(ANY.name)
    enum = file.enum_type.add(name="Kind")
    for number, name in enumerate(rename(["ZERO", "ONE", "TWO", "THREE"])):
        enum.value.add(name=name, number=number)
    names = ["Root", *rename(["Alpha", "Beta", "Gamma"])]
    for index, name in enumerate(names):
        message = file.message_type.add(name=name)
        types = [f".{package}.{other}" for other in names[index + 1 :]]
        types += [".google.protobuf.Any"] * (index == 0)
        kinds = [*types, *rng.choices([*SCALARS, F.TYPE_ENUM], k=4)]
        fields = rename(
            [rng.choice(["f{}", "some_f{}"]).format(n) for n in range(len(kinds))]
        )
        for number, (name, kind) in enumerate(zip(fields, kinds, strict=True), 1):
            field = message.field.add(
                name=name, number=number, label=rng.choice([1, 1, 3])
            )
            if isinstance(kind, str):
                field.type, field.type_name = F.TYPE_MESSAGE, kind
            elif kind == F.TYPE_ENUM:
                field.type, field.type_name = kind, f".{package}.Kind"
            else:
                field.type = kind
    return file


def renamer(seed):
    rng = random.Random(-seed)

    def rename(names):
        names = [name + "X" * (rng.random() < 0.3) for name in names]
        if rng.random() < 0.6:
            a, b = rng.sample(range(len(names)), 2)
            names[a], names[b] = names[b], names[a]
        return names

    return rename


def fill(message, rng, classes):
    for field in message.DESCRIPTOR.fields:
        for _ in range(rng.choice([0, 1, 1, 2] if field.is_repeated else [0, 1, 1])):
            holder = getattr(message, field.name)
            if field.message_type:
                inner = holder.add() if field.is_repeated else holder
                if field.message_type.name == "Any":
                    inner.Pack(fill(rng.choice(classes)(), rng, classes))
                else:
                    fill(inner, rng, classes).SetInParent()
                continue
            value = rng.choice(SCALARS.get(field.type, [1, 2, 3]))
            (
                holder.append(value)
                if field.is_repeated
                else setattr(message, field.name, value)
            )
    return message


def bytes_of(message, classes):
    """With each `Any`'s URL replaced by its type's position, which a rename keeps."""
    for field, value in message.ListFields():
        if field.message_type and field.message_type.name == "Any":
            for each in value if field.is_repeated else [value]:
                (index,) = (i for i, c in enumerate(classes) if each.Is(c.DESCRIPTOR))
                each.type_url = str(index)
    return message.SerializeToString(deterministic=True)


def pool_of(name, files):
    files = [pb.FileDescriptorProto.FromString(ANY.serialized_pb), *files]
    Path(name).write_bytes(pb.FileDescriptorSet(file=files).SerializeToString())
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    return pool


def classes_of(pool, file):
    names = (f"{file.package}.{message.name}" for message in file.message_type)
    return [
        message_factory.GetMessageClass(pool.FindMessageTypeByName(n)) for n in names
    ]


def test_every_format_keeps_its_bytes(config):
    olds = [schema(seed, list) for seed in range(SEEDS)]
    news = [schema(seed, renamer(seed)) for seed in range(SEEDS)]
    old_pool, new_pool = pool_of("old.binpb", olds), pool_of("new.binpb", news)
    files, expected, table = {}, {}, 'inputs = ["new.binpb"]\n'
    for seed, file in enumerate(olds):
        root, *others = classes_of(old_pool, file)
        message = fill(root(), random.Random(seed), others)
        options = {"preserving_proto_field_name": seed % 2, "descriptor_pool": old_pool}
        data = json.loads(json_format.MessageToJson(message, **options))
        files[f"{seed}/a.json"] = json.dumps(data, indent=seed % 3 or None)
        files[f"{seed}/a.yaml"] = yaml.dump(
            data, default_flow_style=[False, None][seed % 2]
        )
        files[f"{seed}/a.txtpb"] = text_format.MessageToString(
            message, descriptor_pool=old_pool
        )
        table += f'[[files]]\nmatch = "{seed}/*"\ntype = "p{seed}.Root"\n'
        expected[seed] = bytes_of(message, others)

    result = config(
        "upgrade --old-schema old.binpb", {**files, "protobuilders.toml": table}
    )
    assert result.code == 0, result.err
    assert sum(Path(name).read_text() != files[name] for name in files) > 2 * SEEDS
    for name in files:
        seed, text = int(Path(name).parent.name), Path(name).read_text()
        root, *others = classes_of(new_pool, news[seed])
        if name.endswith("txtpb"):
            message = text_format.Parse(text, root(), descriptor_pool=new_pool)
        else:
            message = json_format.ParseDict(
                yaml.safe_load(text), root(), False, new_pool
            )
        assert bytes_of(message, others) == expected[seed], name
    assert config("upgrade --old-schema old.binpb --check").code == 0
