"""Builds the views of messages, enums and services."""

from ..model import nodes
from ..model.comments import rename_note
from ..model.scopes import join
from ..model.signatures import THIS, Parameter
from . import member_views, support
from .any_hints import plugin_facts
from .formatter import PageFormatter, name_html, sentence_html
from .layout import SUPPORT
from .markdown import as_code, escape
from .member_views import DEPRECATED, extension_view, sentences, summary_and_body
from .views import AccessorList, TypeView


def _type_view(
    page: PageFormatter, kind: str, node: nodes.Message | nodes.Enum
) -> TypeView:
    """What a message and an enum have in common."""
    ref, note = node.ref, rename_note(node.name, node.proto_name)
    return TypeView(
        kind,
        page.heading(f"{kind.capitalize()} {ref.path}", ref.full_name),
        *summary_and_body(page, ref.full_name, node.comment, ref.deprecated, note),
        link=page.link(ref.path.partition(".")[2], ref.full_name),
        name=ref.path,
        used_by=[
            page.member_link(join(scope, name)) + f" ({how})" * (how != "field")
            for how, scope, name in page.links.uses.get(ref.full_name, ())
        ],
    )


def enum_view(page: PageFormatter, enum: nodes.Enum) -> TypeView:
    renderer = member_views.comment_renderer(page, enum.ref.full_name)
    first_names: dict[int, str] = {}
    rows = []
    for value in enum.values:
        original = first_names.setdefault(value.number, value.name)
        description = sentences(
            DEPRECATED * value.deprecated,
            "" if original == value.name else f"An alias of `{original}`.",
            rename_note(value.name, value.proto_name),
            renderer.cell(value.comment),
        )
        rows.append((f"`{value.name}`", str(value.number), description))
    return _type_view(page, "enum", enum)._replace(rows=rows, is_closed=enum.closed)


def message_view(page: PageFormatter, message: nodes.Message) -> TypeView:
    view = _type_view(page, "message", message)
    facts, in_any = member_views.rule_facts(message.rules), []
    if use := page.links.plugin_uses.get(message.ref.full_name):
        facts += plugin_facts(page, use, message)
        in_any = [f"{page.member_link(field)} (in an `Any`)" for field in use.fields]
    children = [enum_view(page, enum) for enum in message.enums]
    children += [message_view(page, child) for child in message.messages]
    return view._replace(
        facts=facts,
        members=member_views.message_members(page, message),
        extensions=[extension_view(page, e, view.name) for e in message.extensions],
        nested=[nested for child in children for nested in (child, *child.nested)],
        keywords=page.parameters(message.own_methods[0]),
        methods=_methods(page, message),
        used_by=[*in_any, *view.used_by],
    )


def _methods(page: PageFormatter, message: nodes.Message) -> AccessorList:
    methods = list(message.own_methods[1:])  # The first is the constructor.
    for i, method in enumerate(methods):
        if method.name == "replace" and message.fields:
            parameters = THIS, Parameter("**fields", kind="keyword")
            summary = f"{method.summary} Takes the constructor's keywords."
            methods[i] = method._replace(parameters=parameters, summary=summary)
    names = [message.or_builder]
    if message.base.module != ".":  # A well-known type, with methods of its own.
        base = support.definition(message.base.module[1:], message.base.name)
        methods += base.methods
        names += [method.name for method in base.methods]
    note = rename_note(message.or_builder, f"{message.proto_name}OrBuilder")
    alias = sentence_html("This message or its builder.", note)
    groups = {
        "Class": page.signatures(m for m in methods if m.is_classmethod),
        "Message": page.signatures(m for m in methods if not m.is_classmethod),
        "Builder": page.signatures(message.own_builder_methods),
        "Type": [(name_html(message.ref.or_builder), alias)],
    }
    return AccessorList("Methods", groups, " ".join(names))


def extensions_view(page: PageFormatter, file: nodes.File) -> TypeView:
    """The extensions that a file declares outside any message."""
    heading = f"Extensions in {as_code(file.name.rpartition('/')[2])}"
    members = [extension_view(page, extension, "") for extension in file.extensions]
    return TypeView("extensions", heading, extensions=members)


def service_view(page: PageFormatter, service: nodes.Service) -> TypeView:
    rows = []
    for cls in service.classes:
        base = f"[`{cls.base.name}`](../{SUPPORT}#{support.anchors()[cls.base.name]})"
        purpose = cls.doc.partition("\n")[0]  # The service's comment follows this line.
        note = rename_note(cls.name, service.proto_name + cls.role)
        rows.append((f"`{cls.name}`", base, sentences(purpose, note)))
    return TypeView(
        "service",
        escape(f"Service {service.proto_name}"),
        *summary_and_body(page, service.full_name, service.comment, service.deprecated),
        members=[
            member_views.rpc_view(page, service, i) for i in range(len(service.rpcs))
        ],
        rows=rows,
    )
