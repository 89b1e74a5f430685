"""What a page says about an `Any`: the types that fit, and where each type goes."""

from ..model import nodes
from ..model.index import TypeRef
from .any_types import AnyField, Plugin, PluginUse
from .formatter import PageFormatter
from .layout import PACKAGE
from .views import AnyHint


def any_hint(
    page: PageFormatter, found: AnyField, field: nodes.Field, owner: TypeRef
) -> AnyHint | None:
    """The list of what fits a field, with an example."""
    if found.decided_by:
        links = [page.member_link(name, short=True) for name in found.decided_by]
        title = "What fits depends on the field that holds this message, such as"
        return AnyHint(title, links)
    if not found.example:
        return None
    items = [f"{page.link(t.path, t.full_name)} `{name}`" for name, t in found.plugins]
    example = _example(found, found.example, field, owner)
    return AnyHint("Types known to fit (the list may be partial)", items, example)


def plugin_facts(
    page: PageFormatter, use: PluginUse, message: nodes.Message
) -> list[str]:
    """The lines that say where a message goes, and what to call it there."""
    fields = ", ".join(page.member_link(name, short=True) for name in use.fields)
    return [
        f"**Goes in:** {fields}",
        *([] if use.name in message.comment else [f"**Extension name:** `{use.name}`"]),
        f"**`@type` in a file:** `type.googleapis.com/{message.ref.full_name}`",
    ]


def _example(
    found: AnyField, plugin: Plugin, field: nodes.Field, owner: TypeRef
) -> str:
    imports: dict[str, str] = {}

    def imported(ref: TypeRef) -> str:
        name, dot, rest = ref.path.partition(".")
        line = plain = f"from {'.'.join([PACKAGE, *ref.package])} import {name}"
        while imports.setdefault(name, line) != line:
            name += "_"
            line = f"{plain} as {name}"
        return name + dot + rest

    def call(ref: TypeRef, keyword: str, value: str, has_name: bool) -> str:
        arguments = f'name="{plugin.name}",\n' * has_name + f"{keyword}={value},"
        return f"{imported(ref)}(\n{arguments}".replace("\n", "\n    ") + "\n)"

    value = f"{imported(plugin.type)}()"
    if found.inner and field.value.ref:
        value = call(field.value.ref, found.inner, value, found.has_name)
    if field.key:
        value = f'{{"{plugin.name}": {value}}}'
    elif field.shape == "list":
        value = f"[{value}]"
    value = call(owner, field.name, value, found.has_name and not found.inner)
    return "\n".join([*sorted(imports.values()), "", value])
