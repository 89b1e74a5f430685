"""Long lists and arrays of numbers, checked without a Python call for each."""

import struct
import sys
from collections.abc import Sequence
from operator import countOf
from typing import Any

from .._protobuf.binary import CHUNK, Packed
from .._reflect.fields import Field, Type
from .._reflect.scalars import Integer, scalar_codec

CODES = {
    Type.FLOAT: "f",
    Type.DOUBLE: "d",
    Type.BOOL: "?",
    **dict.fromkeys([Type.INT32, Type.SINT32, Type.SFIXED32], "i"),
    **dict.fromkeys([Type.INT64, Type.SINT64, Type.SFIXED64], "q"),
    **dict.fromkeys([Type.UINT32, Type.FIXED32], "I"),
    **dict.fromkeys([Type.UINT64, Type.FIXED64], "Q"),
}
"""The `struct` code of each type that an array can hold."""

_FIXED = {Type.FLOAT, Type.DOUBLE, Type.FIXED32, Type.FIXED64}
_FIXED |= {Type.SFIXED32, Type.SFIXED64}


def packed_list(field: Field, values: Sequence[object]) -> Packed | None:
    """Packs a list of numbers. `None` means that they must be checked one by one."""
    code = CODES.get(field.type)
    if code is None or code == "?":
        return None
    usual = float if code in "fd" else int
    parts = []
    for start in range(0, len(values), CHUNK):
        part = values[start : start + CHUNK]
        is_mixed = countOf(map(type, part), usual) < len(part)
        if is_mixed and not set(map(type, part)) <= {int, usual}:
            return None
        try:
            parts.append(struct.Struct(f"={len(part)}{code}").pack(*part))
        except (OverflowError, struct.error):
            return None
    return _packed(field, b"".join(parts))


def from_array(field: Field, array: Any) -> Packed | list[object] | None:
    """An array's numbers: `Packed` if they fit, or else a list to check. `None` if no array."""
    if field.type not in CODES or isinstance(array, bytes | bytearray):
        return None
    try:
        view = memoryview(array)
    except (TypeError, ValueError):
        return None
    if isinstance(view.obj, bytes | bytearray) and view.format in "Bbc":
        return None
    if not view.ndim:
        return None
    if view.ndim > 1:
        raise ValueError(
            f"expected an array of one dimension, got the shape {view.shape}"
        )
    order, code = view.format[:-1], view.format[-1]
    # A masked array's buffer shows what its mask hides.
    if code not in "?bBhHiIlLqQefd" or order not in "@=<>!" or hasattr(array, "mask"):
        return None if isinstance(array, memoryview) else list(array)
    if code in "lL":
        code = ("iI" if view.itemsize == 4 else "qQ")[code == "L"]
    data = view.tobytes()
    is_native = order in "@=" or (order == "<") == (sys.byteorder == "little")
    if not is_native or code == "e" or not len(view):
        return [*struct.unpack(f"{order.strip('@') or '='}{len(view)}{code}", data)]
    if code == CODES[field.type]:
        return _packed(field, data)
    numbers = memoryview(data).cast("B").cast(code)  # type: ignore[call-overload]
    codec = scalar_codec(field)
    if (
        isinstance(codec, Integer)
        and code not in "?fd"
        and hasattr(array, "min")
        and codec.low <= int(array.min())
        and int(array.max()) <= codec.high
    ):
        return Packed(numbers, False)
    return [*numbers.tolist()]


def _packed(field: Field, data: bytes) -> Packed:
    numbers = memoryview(data).cast("B").cast(CODES[field.type])  # type: ignore[call-overload]
    return Packed(numbers, field.type in _FIXED)
