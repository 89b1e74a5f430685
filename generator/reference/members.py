"""Describes fields, oneofs, extensions and RPCs: what each means, then its accessors."""

from collections.abc import Iterable
from functools import partial

from ..model import nodes
from ..model.comments import paragraphs, rename_note
from ..model.index import TypeRef
from ..model.rule_words import Words
from ..model.signatures import Method
from .any_hints import any_hint
from .layout import Links, member_title
from .markdown import literal
from .prose import Prose
from .spelling import Spelling, named, sentence
from .views import Accessors, Entry, Member

DEPRECATED = "**Deprecated.**"
_ZEROS = {"string": '""', "bytes": 'b""', "bool": "False"}
_ZEROS |= dict.fromkeys(["float", "double"], "0.0")


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def rule_lines(words: Words) -> list[str]:
    facts = {"Rules": "; ".join(words.rules), "Marked": ", ".join(words.behaviors)}
    return [f"**{name}:** {Prose().line(text)}" for name, text in facts.items() if text]


class Members:
    def __init__(self, types: dict[str, TypeRef], links: Links) -> None:
        self._links = links
        self.spell = Spelling(types, links)

    def prose(self, scope: str) -> Prose:
        return Prose(partial(self.spell.mentioned, scope))

    def comment(
        self, scope: str, comment: str, deprecated: bool, *notes: str
    ) -> tuple[str, str]:
        """The summary and the body."""
        summary, body = self.prose(scope).summary_and_body(comment)
        mark = DEPRECATED * deprecated
        return sentences(mark, summary), paragraphs(mark, body, *notes)

    def entries(self, methods: Iterable[Method], explain: bool = True) -> list[Entry]:
        return [
            (
                self.spell.signature(m),
                sentence(f"{m.summary * explain} {rename_note(m.name, m.wanted)}"),
            )
            for m in methods
        ]

    def of_message(self, message: nodes.Message) -> list[Member]:
        """The fields as declared, each oneof before its first member."""
        oneofs = {oneof.proto_name: oneof for oneof in message.oneofs}
        members = []
        for field in message.fields:
            if field.oneof in oneofs:
                members.append(self._oneof(oneofs.pop(field.oneof), message.ref))
            members.append(self._field(field, message.ref))
        return members

    def _titles(self, owner: str, name: str, full: str) -> tuple[str, str]:
        heading = self.spell.heading(member_title(owner, name), full)
        return heading, self.spell.link(name, full)

    def _accessors(self, member: nodes.Field | nodes.Oneof) -> Accessors:
        """What each does is the same for all fields, so the support page says it."""
        shared = {method.name for method in member.getters}
        writers = [m for m in member.builder_methods if m.name not in shared]
        groups = {
            "Message and builder": self.entries(member.getters, explain=False),
            "Builder": self.entries(writers, explain=False),
        }
        first, constants = named(member.name), []
        if isinstance(member, nodes.Field):
            first = self.spell.signature(member.getters[0])
            constant, wanted = (
                member.number_constant,
                f"{member.proto_name.upper()}_FIELD_NUMBER",
            )
            groups["Class"] = [
                (
                    named(constant, f" = {member.number}"),
                    sentence(rename_note(constant, wanted)),
                )
            ]
            constants.append(constant)
        names = [method.name for method in (*member.getters, *writers)]
        title = f"{first} and {len(names) - 1} more accessors"
        return Accessors(title, groups, " ".join([*names, *constants]))

    def _default(self, field: nodes.Field) -> str:
        ref = field.value.ref
        if field.shape != "single":
            return "empty"
        if field.value.is_message or (field.required and not field.default):
            return "not set"
        value = field.default or _ZEROS.get(field.value.label, "0")
        if ref and not field.default:
            value = self._links.first_values.get(ref.full_name, value)
        if field.has_presence and not field.default:
            return f"not set, which reads as {literal(value)}"
        return literal(value.capitalize() if field.value.label == "bool" else value)

    def _field(self, field: nodes.Field, owner: TypeRef) -> Member:
        heading, link = self._titles(owner.path, field.proto_name, field.full_name)
        summary, body = self.comment(owner.full_name, field.comment, field.deprecated)
        declaration = self.spell.declaration(field)
        if field.oneof:
            oneof = self.spell.link(field.oneof, f"{owner.full_name}.{field.oneof}")
            declaration, link = f"{declaration} in oneof {oneof}", f"↳&nbsp;{link}"
        facts = [*rule_lines(field.rules), f"**Default:** {self._default(field)}"]
        hint = None
        if found := self._links.any_fields.get(field.full_name):
            facts[:0] = [f"**Takes:** {note}" for note in found.notes]
            hint = any_hint(found, field, owner, self.spell)
            summary = sentences(
                summary, f"[See what fits.]({self.spell.url(field.full_name)})"
            )
        return Member(
            heading,
            link,
            self.spell.proto_type(field),
            str(field.number),
            summary,
            declaration,
            body,
            self._accessors(field),
            facts,
            hint,
        )

    def _oneof(self, oneof: nodes.Oneof, owner: TypeRef) -> Member:
        name = oneof.proto_name
        members = [self.spell.link(m.proto_name, m.full_name) for m in oneof.members]
        summary, body = self.comment(owner.full_name, oneof.comment, False)
        words = oneof.rules if oneof.rules.rules else Words(("at most one may be set",))
        return Member(
            *self._titles(owner.path, name, f"{owner.full_name}.{name}"),
            "oneof",
            "",
            sentences(summary, f"Of these, {words.rules[0]}:"),
            f"{literal(oneof.declaration)} of {', '.join(members)}",
            body,
            self._accessors(oneof),
            rule_lines(words),
        )

    def extension(self, extension: nodes.Extension, scope: str) -> Member:
        field, owner = extension.field, extension.owner.full_name
        summary, body = self.comment(field.full_name, field.comment, field.deprecated)
        note = rename_note(field.name, field.proto_name)
        constant = (
            named(field.name, f": {self.spell.plain(extension.annotation)}"),
            sentence(f"The key for `get_extension` and its like. {note}"),
        )
        return Member(
            *self._titles(scope, field.proto_name, field.full_name),
            self.spell.proto_type(field),
            str(field.number),
            summary,
            f"{self.spell.declaration(field)} extends {self.spell.link(owner, owner)}",
            body,
            Accessors(
                named(field.name),
                {"Class" if scope else "Package": [constant]},
                field.name,
            ),
            [*rule_lines(field.rules), f"**Default:** {self._default(field)}"],
        )

    def rpc(self, service: nodes.Service, i: int) -> Member:
        rpc, scope = service.rpcs[i], service.full_name
        request, response = (
            "stream " * streams + self.spell.link(ref.path, ref.full_name)
            for ref, streams in (
                (rpc.request, rpc.streams_requests),
                (rpc.response, rpc.streams_responses),
            )
        )
        note = rename_note(rpc.name, service.classes[0].methods[i].wanted)
        summary, body = self.comment(scope, rpc.comment, rpc.deprecated, note)
        groups = {
            cls.name: [(self.spell.signature(cls.methods[i]), "")]
            for cls in service.classes
        }
        return Member(
            *self._titles("", rpc.proto_name, f"{scope}.{rpc.proto_name}"),
            f"{request} → {response}",
            "",
            summary,
            literal(rpc.declaration),
            body,
            Accessors(
                f"{named(rpc.name)} on the clients and servicers", groups, rpc.name
            ),
            [f"**Takes:** {request}", f"**Gives:** {response}"],
        )
