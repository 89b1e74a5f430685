"""`diff`: what two configs mean, compared."""

from argparse import Namespace

from ...errors import InputError
from ..data_files.formats import is_python
from ..project import class_name
from ..reader import Reader


def run(reader: Reader, given: Namespace) -> int:
    a, b = given.a, given.b
    # The one that says what it holds is read first, and lends its type to the other.
    if is_python(a) or reader.knows_type(a) and not is_python(b):
        old = reader.read(a)
        new = reader.read(b, like=type(old.message))
    else:
        new = reader.read(b)
        old = reader.read(a, like=type(new.message))
    if type(old.message) is not type(new.message):
        names = class_name(type(old.message)), class_name(type(new.message))
        raise InputError(f"{a} holds a {names[0]}, and {b} a {names[1]}")
    changes = old.runtime.diff(old.message, new.message)
    reader.warn_of_unused_flags()
    reader.report.finish(*map(str, changes))
    return int(bool(changes))
