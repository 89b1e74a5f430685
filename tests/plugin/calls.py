"""Calls on `limits.proto`, each with what the plugin says of it."""

HEADER = """\
import enum
import warnings
from typing import Any, Final

from limits_pb import protobuilders as pb
from limits_pb.limits import Buf, Chosen, Disabled, Pgv, Plain, Port

LIMIT: Final = 70000
NUMBER: int = 70000
FLAG: bool = bool(NUMBER)
NOTHING: str | None = None
UNKNOWN: Any = None
Alias = Port

class Level(enum.IntEnum):
    def __new__(cls, value: int) -> "Level":
        member = int.__new__(cls, 1)
        return member
    HIGH = 70000

class Foreign:
    __checks__: Final = "not ours"
    def __init__(self, *, number: int) -> None: ...
"""

# Each gives a message or a builder, and is also run to see that the verdict is true.
RULES = {
    "Port(number=70000)": '"Port.number" must be 1 to 65535, not 70000',
    "Port(number=0)": '"Port.number" must be 1 to 65535, not 0',
    "Port(number=1)": "",
    "Port(number=2**16 - 1)": "",
    "Port(number=2**16)": '"Port.number" must be 1 to 65535, not 65536',
    "Port(number=LIMIT)": '"Port.number" must be 1 to 65535, not 70000',
    "Alias(number=70000)": '"Port.number" must be 1 to 65535, not 70000',
    "Port().replace(name='')": '"Port.name" must not be empty',
    "Port(name='ééé')": "",
    "Port.Builder().set_name('abcd')": '"Port.name" must have 1 to 3 characters, not 4',
    "Port.Inner(gap=-5)": '"Port.Inner.gap" must be less than -5 or more than 5, not -5',
    "Port.Inner(gap=-6)": "",
    "Buf(lazy=0)": "",
    "Buf(lazy=1)": '"Buf.lazy" must be more than 9, not 1',
    "Buf(eager=0)": '"Buf.eager" must be more than 9, not 0',
    "Buf(never=1)": "",
    "Buf(share=0.1)": "",
    "Buf(share=0.100000001)": "",
    "Buf(share=1e-60)": '"Buf.share" must be more than 0 and at most 0.1, not 1e-60',
    r"Buf(key=b'\xff\'')": "",
    r"Buf(key=b'\\x41')": '"Buf.key" must have exactly 2 bytes, not 4',
    "Buf(short='éé')": '"Buf.short" must have at most 3 bytes in UTF-8, not 4',
    "Buf(scheme='ftp')": '"Buf.scheme" must be \'http\' or \'a"""\\\\\'',
    'Buf(scheme=\'a"""\\\\\')': "",
    "Buf(odd=13)": '"Buf.odd" must not be 13',
    "Buf(codes=[])": '"Buf.codes" must not be empty',
    "Buf(codes=(1, 2, 3))": '"Buf.codes" must have 1 to 2 items, not 3',
    "Buf(codes=[1, 2, *()])": "",
    "Buf(codes=[*[1], 600])": 'An item of "Buf.codes" must be less than 600, not 600',
    "Buf.Builder().add_codes(600)": 'An item of "Buf.codes" must be less than 600, not 600',
    "Buf.Builder().add_codes(1).add_all_codes([])": "",
    "Buf(codes=[1]).to_builder().insert_codes(-1, 599)": "",
    "Buf(named={'ab': 1, 'cd': 2})": '"Buf.named" must have at most 1 entry, not 2',
    "Buf(named={'ab': 1, 'a' + 'b': 2})": "",
    "Buf(named={'a': 1})": 'A key of "Buf.named" must have at least 2 characters, not 1',
    "Buf.Builder().put_named('ab', -1)": 'A value of "Buf.named" must be at least 0, not -1',
    "Buf.Builder().remove_named('a')": "",
    "Buf(wrapped=4)": '"Buf.wrapped" must be at least 5, not 4',
    "Buf(wrapped=None)": "",
    "Buf(wrapped=5).to_builder().merge_wrapped(0)": "",
    "Chosen(a='')": "",
    "Chosen(a='x')": '"Chosen.a" must have at least 2 characters, not 1',
    "Pgv(port=65536)": '"Pgv.port" must be at most 65535, not 65536',
    "Pgv(host='')": "",
    "Pgv(host='a')": '"Pgv.host" must have at least 3 characters, not 1',
    "Disabled(port=65536)": "",
}

_INT32 = "(int32) holds -2147483648 to 2147483647"
_ONEOF = '"port" and "path" are both in oneof "source" of "Plain"; give only one'

# Each is also run: those with a complaint raise, and the others do not.
TYPES = {
    "Plain(pin=-7771)": '"Plain.pin" (uint32) holds 0 to 4294967295, not <redacted>',
    **{
        call: f'"{call[3:].partition("(")[0]}" takes two messages of one class,'
        ' not "Plain" and "Port"'
        for call in (
            "pb.diff(Plain(), Port())",
            "pb.overlay(Plain(), Port())",
            "pb.changed_fields(Plain(), Port())",
            "pb.update_fields(Plain(), Port(), [])",
        )
    },
    "pb.overlay(Plain(), Plain())": "",
    'pb.override(Plain(), {"from": 1})': "",
    'pb.override(Plain(), {"from": True})': '"Plain.from_" takes a number, not a bool',
    "Plain(from_=True)": '"Plain.from_" takes a number, not a bool',
    "Plain(double=FLAG)": '"Plain.double" takes a number, not a bool',
    "Plain(maybe=FLAG or None)": '"Plain.maybe" takes a number, not a bool',
    "Plain(maybe=FLAG and 3)": "",
    "Plain(flag=True)": "",
    "Plain(row=[1, False])": 'An item of "Plain.row" takes a number, not a bool',
    "Buf(wrapped=True)": '"Buf.wrapped" takes a number, not a bool',
    "Plain(from_=-(2**31))": "",
    "Plain.Builder().set_from(2**31)": f'"Plain.from_" {_INT32}, not 2147483648',
    "Plain(row=[1]).to_builder().set_row_at(0, 2**31)": f'An item of "Plain.row" {_INT32}, not 2147483648',
    "Plain.Builder().set_row_at_('a')": "",
    "Plain.Builder().set_sail_(-1)": f'"Plain.sail" (uint64) holds 0 to {2**64 - 1}, not -1',
    "Plain(fixed=2**64 - 1)": "",
    "Plain(single=3.4e38, double=1e308)": "",
    "Plain(single=1e999)": "",
    "Plain(single=-3.5e38)": '"Plain.single" (float) cannot hold -3.5e+38',
    "Plain(double=10**400)": '"Plain.double" (double) cannot hold a number of 1329 bits',
    "Buf.Builder().ports_builder(-1)": 'A key of "Buf.ports" (uint32) holds 0 to 4294967295, not -1',
    "Buf.Builder().edit_ports(1, lambda p: p.set_number(True))": '"Port.number" takes a number, not a bool',
    "Plain(port=Port(), path='')": _ONEOF,
    "Plain().replace(port=Port.Builder(), path=str(1))": _ONEOF,
    "Plain(port=Port(), path=None, flag=True)": "",
    "Plain(port=Port(), path=NOTHING)": "",
    "Plain(port=Port(), path=UNKNOWN)": "",
    "Plain(port=Port(), **(UNKNOWN or {}))": "",
    "Plain.Builder().set_port(Port()).set_path('')": "",
    "Port(number=NUMBER)": "",
    "Port(number=Level.HIGH)": "",
    "Foreign(number=True)": "",
}

DEPRECATIONS = {
    "Plain(old=1)": "limits.Plain.old is deprecated",
    "Plain().replace(old=1)": "limits.Plain.old is deprecated",
    "Plain().replace(older=None)": "",
    "Plain(old=1)  # type: ignore[deprecated]": "",
    "[Plain()] + [Plain(old=1)]  # type: ignore[deprecated]": "",
}

ACCEPTED = """\
import warnings

from limits_pb.limits import Plain, Port

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "limits.Plain.older is deprecated")
    config = Plain(
        older="x",
        port=Port(number=0),  # type: ignore[proto-rule]
    )
"""
