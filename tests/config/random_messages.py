"""Random official messages, full of the values that formats get wrong."""

import random

from google.protobuf import message_factory

from tests.official import (
    HAS_REPEATED_EXTENSIONS,
    is_map,
    is_repeated,
    is_required,
    wire,
)

STRINGS = [
    *[
        "",
        " ",
        "a",
        "no",
        "On",
        "y",
        "null",
        "~",
        "true",
        "1.10",
        "0443",
        "0o17",
        "1e3",
    ],
    *["1_000", "1:30", "2024-01-05", ".inf", "NaN", "<<", "=", "- a", "a: b", "a #b"],
    *["*x", "&x", "!x", "@type", "'", '"', "'\"", "\\", "\\d+\\.", "é😀", "\x00\x7f"],
    *["\x85\u2028\ufeff", "a\r\nb", "a\n", "\n a\n\n", "\ta", "a \nb", "1s", "{}"],
    'function f()\n  return "a long line, to be split" # x\nend\n\n',
]
_NUMBERS = {  # By FieldDescriptor.cpp_type.
    1: [0, -1, 443, 2**31 - 1, -(2**31)],
    2: [0, 7, -(2**63), 2**53 + 1],
    3: [0, 2**32 - 1],
    4: [0, 5, 2**64 - 1],
    5: [0.0, -0.0, 0.1, 1e16, 1e-7, 5e-324, 1.7e308, float("inf"), float("nan")],
    6: [0.0, -0.0, 0.1, 3.4028234e38, 1e-45, float("-inf"), float("nan")],
    7: [False, True],
}


def random_message(cls, seed, payloads=()):
    """`payloads` are the official classes that an `Any` may hold."""
    message = cls()
    _Filler(random.Random(seed), payloads).fill(message, 0)
    return message


class _Filler:
    def __init__(self, rng, payloads):
        self.rng, self.payloads = rng, payloads

    def scalar(self, field):
        if field.enum_type:
            unknown = [] if field.enum_type.is_closed else [99, -7]
            return self.rng.choice([v.number for v in field.enum_type.values] + unknown)
        if field.type == field.TYPE_BYTES:
            return self.rng.randbytes(self.rng.randrange(6))
        return self.rng.choice(_NUMBERS.get(field.cpp_type, STRINGS))

    def fill(self, message, depth):
        # Through the class, because a field can hide any attribute.
        type(message).SetInParent(message)
        descriptor = type(message).DESCRIPTOR
        if descriptor.file.package == "google.protobuf":
            if special := getattr(self, f"fill_{descriptor.name}", None):
                return special(message, depth)
        fields = [
            *descriptor.fields,
            *descriptor.file.pool.FindAllExtensions(descriptor),
        ]
        count = min(len(fields), max(0, 7 - 2 * depth))
        for field in [*self.rng.sample(fields, count), *filter(is_required, fields)]:
            if HAS_REPEATED_EXTENSIONS or not (
                field.is_extension and is_repeated(field)
            ):
                self.fill_field(message, field, depth + 1)

    def fill_field(self, message, field, depth):
        if not (field.message_type or is_repeated(field)):
            if field.is_extension:
                message.Extensions[field] = self.scalar(field)
            else:
                setattr(message, field.name, self.scalar(field))
            return
        is_extension = field.is_extension
        value = (
            message.Extensions[field] if is_extension else getattr(message, field.name)
        )
        for _ in range(self.rng.randint(1, 3) if is_repeated(field) else 1):
            if is_map(field):
                key, item = field.message_type.fields
                if item.message_type:
                    self.fill(value[self.scalar(key)], depth)
                else:
                    value[self.scalar(key)] = self.scalar(item)
            elif field.message_type:
                self.fill(value.add() if is_repeated(field) else value, depth)
            else:
                value.append(self.scalar(field))

    def fill_Any(self, message, depth):
        if self.payloads and depth < 5 and self.rng.random() < 0.9:
            itself = message_factory.GetMessageClass(message.DESCRIPTOR)
            payload = self.rng.choice([*self.payloads, itself])()
            self.fill(payload, depth + 1)
            prefix = self.rng.choice(
                ["type.googleapis.com"] * 5 + ["types.example.org"]
            )
            message.type_url = f"{prefix}/{type(payload).DESCRIPTOR.full_name}"
            message.value = wire(payload)

    def fill_Duration(self, message, depth):
        sign = self.rng.choice([1, -1])
        message.seconds = sign * self.rng.choice([0, 1, 90, 7200, 315_576_000_000])
        message.nanos = sign * self.rng.choice([0, 0, 1, 1000, 250_000_000])

    def fill_Timestamp(self, message, depth):
        seconds = [0, -1, 3600, 1_704_448_860, -62_135_596_800, 253_402_300_799]
        message.seconds = self.rng.choice(seconds)
        message.nanos = self.rng.choice([0, 0, 1, 5000])

    def fill_FieldMask(self, message, depth):
        message.paths[:] = self.rng.sample(["a", "b_c.d"], self.rng.randrange(3))

    def fill_Value(self, message, depth):
        field = self.rng.choice(list(message.DESCRIPTOR.fields))
        if field.name == "number_value":
            message.number_value = self.rng.choice([0, -0.0, 3, 0.1, 1e22, 2.0**53 + 2])
        elif field.name == "null_value":
            message.null_value = 0
        else:
            self.fill_field(message, field, depth + 1)
