"""`diff`: what two configs mean, compared. Several in a file are paired in order."""

from argparse import Namespace
from itertools import zip_longest

from ...errors import InputError
from ..data_files.formats import is_python
from ..project import class_name
from ..reader import Reader


def run(reader: Reader, given: Namespace) -> int:
    a, b = given.a, given.b
    # The one that says what it holds is read first, and gives its type to the other.
    if is_python(a) or reader.knows_type(a) and not is_python(b):
        olds = reader.read(a)
        news = reader.read(b, like=type(olds[0].message))
    else:
        news = reader.read(b)
        olds = reader.read(a, like=type(news[0].message))
    lines = []
    for old, new in zip_longest(olds, news):
        if not (old and new):
            lines.append(f"{(old or new).title}: is not in {b if old else a}")
        elif type(old.message) is type(new.message):
            label = f"{new.title}: " * (len(olds) + len(news) > 2)
            lines += [f"{label}{c}" for c in old.runtime.diff(old.message, new.message)]
        else:
            names = class_name(type(old.message)), class_name(type(new.message))
            raise InputError(
                f"{old.title} holds a {names[0]}, and {new.title} a {names[1]}"
            )
    reader.warn_of_unused_flags()
    reader.report.finish(*lines)
    return int(bool(lines))
