"""A pytest plugin: a failed `==` between messages shows the changed paths.

Turn it on in the top `conftest.py`: `pytest_plugins = ["generated.protobuilders.testing"]`.
"""

from ._compare import diff
from ._messages.message import Message
from ._messages.printing import LIMIT

__all__ = ["pytest_assertrepr_compare"]


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op != "==" or not isinstance(left, Message) or type(left) is not type(right):
        return None
    assert isinstance(right, Message)
    name, changes = type(left).__qualname__, diff(left, right)
    if not changes:
        return [
            f"{name} == {name}",
            "They mean the same, but differ in bytes, as an Any can.",
        ]
    count = f"{len(changes)} difference{'s' * (len(changes) > 1)}"
    lines, size = [f"{name} == {name}: {count}, as left -> right"], 0
    for shown, change in enumerate(changes):
        if size > LIMIT:
            return [*lines, f"<{len(changes) - shown:,} more differences>"]
        lines.append(str(change))
        size += len(lines[-1])
    return lines
