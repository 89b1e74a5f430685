"""Feeds the same valid and damaged data to our readers and to the official ones."""

import random

from google.protobuf import json_format, text_format

from tests.official import is_map, is_repeated, is_required, our_wire, wire

_NUMBERS = {  # By FieldDescriptor.cpp_type.
    1: [0, -1, 2**31 - 1],
    2: [0, -(2**63), 2**53 + 1],
    3: [0, 2**32 - 1],
    4: [0, 2**64 - 1],
    5: [0.0, -0.0, 0.1, 1e308, float("inf"), float("nan")],
    6: [0.0, 0.1, 3e38, float("-inf")],
    7: [False, True],
}
_JUNK = [*b'{}[]<>:,"\\-.0e9 \n\0\xff', *range(256)]
_WORDS = [b"null", b"true", b"1e999", b'""', b"[]", b"{}", b"-1", b'"\\ud800"', b"1.5"]


def _scalar(field, rng):
    if field.enum_type:
        return rng.choice(list(field.enum_type.values)).number
    if field.cpp_type in _NUMBERS:
        return rng.choice(_NUMBERS[field.cpp_type])
    text = rng.choice(["", "a", 'é"\\\n'])
    return text.encode() if field.type == field.TYPE_BYTES else text


def _fill(message, rng, depth=0):
    message.SetInParent()
    descriptor = message.DESCRIPTOR
    if descriptor.full_name == "google.protobuf.Any":
        return
    chosen = rng.sample(
        list(descriptor.fields), min(len(descriptor.fields), 6 - 2 * depth)
    )
    for field in [*chosen, *filter(is_required, descriptor.fields)]:
        value = getattr(message, field.name)
        if is_map(field):
            key, item = field.message_type.fields
            if item.message_type:
                _fill(value[_scalar(key, rng)], rng, depth + 1)
            else:
                value[_scalar(key, rng)] = _scalar(item, rng)
        elif field.message_type:
            if depth < 3:
                _fill(value.add() if is_repeated(field) else value, rng, depth + 1)
        elif is_repeated(field):
            value.extend([_scalar(field, rng), _scalar(field, rng)])
        else:
            setattr(message, field.name, _scalar(field, rng))


def _damage(data, rng):
    at = rng.randrange(len(data) + 1)
    match rng.randrange(4):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + bytes([rng.choice(_JUNK)]) + data[at + 1 :]
        case 2:
            return rng.randbytes(rng.randrange(12))
    lines = data.split(b"\n")
    line = rng.randrange(len(lines))
    name, colon, value = lines[line].partition(b": ")
    lines[line] = name + colon + rng.choice(_WORDS) + b"," * value.endswith(b",")
    return b"\n".join(lines)


def _attempt(action, *arguments):
    try:
        return action(*arguments)
    except Exception:
        return None


def check_agreement(cls, decode_error, official, rounds):
    """Returns how many inputs both sides accepted, and how many both refused."""
    theirs, pool = official[cls.DESCRIPTOR.full_name], official.pool
    formats = [
        (cls.from_bytes, theirs.FromString, wire),
        (
            cls.from_json,
            lambda data: json_format.Parse(data, theirs(), descriptor_pool=pool),
            lambda message: json_format.MessageToJson(
                message, descriptor_pool=pool
            ).encode(),
        ),
        (
            cls.from_text,
            lambda data: text_format.Parse(
                data.decode(), theirs(), descriptor_pool=pool
            ),
            lambda message: text_format.MessageToString(
                message, descriptor_pool=pool
            ).encode(),
        ),
    ]
    rng = random.Random(cls.DESCRIPTOR.full_name)
    accepted = refused = 0
    for _ in range(rounds):
        source = theirs()
        _fill(source, rng)
        ours = cls.from_bytes(wire(source), partial=True)
        assert ours.to_text() == text_format.MessageToString(source, as_utf8=True)
        assert _attempt(ours.to_dict) == _attempt(json_format.MessageToDict, source)
        for read, read_official, write_official in formats:
            valid = _attempt(write_official, source)
            if valid is None:  # Such as a Timestamp out of range, in JSON.
                continue
            for data in [valid, *(_damage(valid, rng) for _ in range(6))]:
                expected = _attempt(read_official, data)
                try:
                    got = read(data)
                except decode_error as error:
                    # The official JSON reader also takes some malformed data.
                    is_mask = "lowerCamelCase paths" in str(error)  # with a space
                    is_json = read == cls.from_json and (data != valid or is_mask)
                    assert expected is None or is_json, data
                    refused += 1
                except ValueError as error:
                    assert type(error).__name__ == "UninitializedError", data
                    assert not expected.IsInitialized(), data
                else:
                    assert expected is not None, data
                    assert our_wire(got) == wire(expected), data
                    accepted += 1
    return accepted, refused
