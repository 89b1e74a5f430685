"""Builds the views of fields, oneofs, extensions and RPCs."""

from functools import partial

from ..model import nodes
from ..model.comments import paragraphs, rename_note
from ..model.index import TypeRef
from ..model.rule_words import RuleText
from .any_hints import any_hint
from .comment_markdown import CommentRenderer
from .formatter import PageFormatter, name_html, sentence_html
from .layout import member_title
from .markdown import as_code
from .views import AccessorList, MemberView

DEPRECATED = "**Deprecated.**"
_ZEROS = {
    "string": '""',
    "bytes": 'b""',
    "bool": "False",
    "float": "0.0",
    "double": "0.0",
}


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def rule_facts(words: RuleText) -> list[str]:
    """The lines that state a declaration's rules and marks, such as "output only"."""
    facts = {"Rules": "; ".join(words.rules), "Marked": ", ".join(words.behaviors)}
    return [
        f"**{k}:** {CommentRenderer().line(text)}" for k, text in facts.items() if text
    ]


def comment_renderer(page: PageFormatter, scope: str) -> CommentRenderer:
    """A renderer that looks up the names in a comment from `scope` outwards."""
    return CommentRenderer(partial(page.reference_url, scope))


def summary_and_body(
    page: PageFormatter, scope: str, comment: str, deprecated: bool, note: str = ""
) -> tuple[str, str]:
    """A declaration's comment for its row in a table, and for its own section."""
    renderer, mark = comment_renderer(page, scope), DEPRECATED * deprecated
    summary = sentences(mark, renderer.summary(comment))
    return summary, paragraphs(mark, renderer.body(comment), note)


def message_members(page: PageFormatter, message: nodes.Message) -> list[MemberView]:
    """A message's fields as declared, with each oneof before its first member."""
    oneofs = {oneof.proto_name: oneof for oneof in message.oneofs}
    members = []
    for field in message.fields:
        if field.oneof in oneofs:
            members.append(_oneof_view(page, oneofs.pop(field.oneof), message.ref))
        members.append(_field_view(page, field, message.ref))
    return members


def _heading_and_link(
    page: PageFormatter, owner: str, full_name: str
) -> tuple[str, str]:
    name = full_name.rpartition(".")[2]
    return page.heading(member_title(owner, name), full_name), page.link(
        name, full_name
    )


def _accessors(page: PageFormatter, member: nodes.Field | nodes.Oneof) -> AccessorList:
    names = [method.name for method in member.builder_methods]
    writers = member.builder_methods[len(member.getters) :]
    # What an accessor does is the same for every field, so only the support page says it.
    groups = {
        "Message and builder": page.signatures(member.getters, explain=False),
        "Builder": page.signatures(writers, explain=False),
    }
    first, more = name_html(member.name), len(names) - 1
    if isinstance(member, nodes.Field):
        first, constant = page.signature(member.getters[0]), member.number_constant
        note = rename_note(constant, f"{member.proto_name.upper()}_FIELD_NUMBER")
        groups["Class"] = [
            (name_html(constant, f" = {member.number}"), sentence_html(note))
        ]
        names.append(constant)
    return AccessorList(f"{first} and {more} more accessors", groups, " ".join(names))


def _default(page: PageFormatter, field: nodes.Field) -> str:
    if field.shape != "single":
        return "empty"
    if field.value.is_message or (field.required and not field.default):
        return "not set"
    value = field.default or _ZEROS.get(field.value.label, "0")
    if field.value.ref and not field.default:
        value = page.links.first_values.get(field.value.ref.full_name, value)
    if field.has_presence and not field.default:
        return f"not set, which reads as {as_code(value)}"
    return as_code(value.capitalize() if field.value.label == "bool" else value)


def _common_field_view(
    page: PageFormatter, field: nodes.Field, owner: str, accessors: AccessorList
) -> MemberView:
    """What a message's field and an extension have in common."""
    scope = field.full_name.rpartition(".")[0]
    return MemberView(
        *_heading_and_link(page, owner, field.full_name),
        *summary_and_body(page, scope, field.comment, field.deprecated),
        page.proto_type(field),
        page.declaration(field),
        accessors,
        [*rule_facts(field.rules), f"**Default:** {_default(page, field)}"],
        field.number,
    )


def _field_view(page: PageFormatter, field: nodes.Field, owner: TypeRef) -> MemberView:
    view = _common_field_view(page, field, owner.path, _accessors(page, field))
    if field.oneof:
        oneof = page.link(field.oneof, f"{owner.full_name}.{field.oneof}")
        declaration = f"{view.declaration} in oneof {oneof}"
        view = view._replace(declaration=declaration, link=f"↳&nbsp;{view.link}")
    if found := page.links.any_fields.get(field.full_name):
        pointer = f"[See what fits.]({page.url(field.full_name)})"
        facts = [*(f"**Takes:** {note}" for note in found.notes), *view.facts]
        hint = any_hint(page, found, field, owner)
        view = view._replace(
            summary=sentences(view.summary, pointer), facts=facts, hint=hint
        )
    return view


def extension_view(
    page: PageFormatter, extension: nodes.Extension, owner: str
) -> MemberView:
    """`owner` is the Python path of the message that declares the extension, if one does."""
    field, extended = extension.field, extension.owner.full_name
    note = rename_note(field.name, field.proto_name)
    constant = name_html(field.name, f": {page.annotation(extension.annotation)}")
    row = constant, sentence_html("The key for `get_extension` and its like.", note)
    groups = {"Class" if owner else "Package": [row]}
    accessors = AccessorList(name_html(field.name), groups, field.name)
    view = _common_field_view(page, field, owner, accessors)
    return view._replace(
        declaration=f"{view.declaration} extends {page.link(extended, extended)}"
    )


def _oneof_view(page: PageFormatter, oneof: nodes.Oneof, owner: TypeRef) -> MemberView:
    members = [page.link(m.proto_name, m.full_name) for m in oneof.members]
    summary, body = summary_and_body(page, owner.full_name, oneof.comment, False)
    words = oneof.rules if oneof.rules.rules else RuleText(("at most one may be set",))
    return MemberView(
        *_heading_and_link(page, owner.path, f"{owner.full_name}.{oneof.proto_name}"),
        sentences(summary, f"Of these, {words.rules[0]}:"),
        body,
        "oneof",
        f"{as_code(oneof.declaration)} of {', '.join(members)}",
        _accessors(page, oneof),
        rule_facts(words),
    )


def rpc_view(page: PageFormatter, service: nodes.Service, i: int) -> MemberView:
    rpc, scope = service.rpcs[i], service.full_name
    takes = "stream " * rpc.streams_requests + page.link(
        rpc.request.path, rpc.request.full_name
    )
    gives = "stream " * rpc.streams_responses + page.link(
        rpc.response.path, rpc.response.full_name
    )
    note = rename_note(rpc.name, service.classes[0].methods[i].wanted)
    groups = {
        cls.name: [(page.signature(cls.methods[i]), "")] for cls in service.classes
    }
    title = f"{name_html(rpc.name)} on the clients and servicers"
    return MemberView(
        *_heading_and_link(page, "", f"{scope}.{rpc.proto_name}"),
        *summary_and_body(page, scope, rpc.comment, rpc.deprecated, note),
        f"{takes} → {gives}",
        as_code(rpc.declaration),
        AccessorList(title, groups, rpc.name),
        [f"**Takes:** {takes}", f"**Gives:** {gives}"],
    )
