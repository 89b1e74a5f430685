"""Turns the messages, enums and services of one file into what their pages print."""

from ..model import nodes
from ..model.comments import rename_note
from ..model.index import TypeRef
from ..model.signatures import THIS, Parameter
from . import support
from .any_hints import plugin_facts
from .layout import SUPPORT, Links, full_name
from .markdown import escape, literal
from .members import DEPRECATED, Members, rule_lines, sentences
from .spelling import named, sentence
from .views import Accessors, Entry, Type


class Describer:
    def __init__(self, file: nodes.File, links: Links) -> None:
        self._links = links
        self._members = Members(file.types, links)
        self._spell = self._members.spell

    def _used_by(self, ref: TypeRef) -> list[str]:
        return [
            self._spell.member_link(full_name(use.scope, use.name))
            + ("" if use.kind == "field" else f" ({use.kind})")
            for use in self._links.uses.get(ref.full_name, ())
        ]

    def _type(self, kind: str, node: nodes.Message | nodes.Enum) -> Type:
        ref, note = node.ref, rename_note(node.name, node.proto_name)
        return Type(
            kind,
            self._spell.heading(f"{kind.capitalize()} {ref.path}", ref.full_name),
            self._spell.link(ref.path.partition(".")[2], ref.full_name),
            *self._members.comment(ref.full_name, node.comment, ref.deprecated, note),
            name=ref.path,
            used_by=self._used_by(ref),
        )

    def enum(self, enum: nodes.Enum) -> Type:
        prose = self._members.prose(enum.ref.full_name)
        first: dict[int, str] = {}
        values = []
        for value in enum.values:
            original = first.setdefault(value.number, value.name)
            description = sentences(
                DEPRECATED * value.deprecated,
                "" if original == value.name else f"An alias of `{original}`.",
                rename_note(value.name, value.proto_name),
                prose.cell(value.comment),
            )
            values.append((f"`{value.name}`", str(value.number), description))
        return self._type("enum", enum)._replace(rows=values, is_closed=enum.closed)

    def message(self, message: nodes.Message) -> Type:
        ref, view = message.ref, self._type("message", message)
        facts = rule_lines(message.rules)
        if use := self._links.plugin_uses.get(ref.full_name):
            facts += plugin_facts(use, message, self._spell)
            inside = [f"{self._spell.member_link(f)} (in an `Any`)" for f in use.fields]
            view = view._replace(used_by=[*inside, *view.used_by])
        return view._replace(
            facts=facts,
            members=self._members.of_message(message),
            extensions=[
                self._members.extension(e, ref.path) for e in message.extensions
            ],
            nested=[
                *map(self.enum, message.enums),
                *map(self.message, message.messages),
            ],
            keywords=self._spell.parameters(message.own_methods[0]),
            methods=self._methods(message),
        )

    def _methods(self, message: nodes.Message) -> Accessors:
        entries = self._members.entries
        methods = list(message.own_methods[1:])
        for i, method in enumerate(methods):
            if method.name == "replace" and message.fields:
                methods[i] = method._replace(
                    parameters=(THIS, Parameter("**fields", kind="keyword")),
                    summary=f"{method.summary} Takes the constructor's keywords.",
                )
        names = [message.or_builder]
        if message.base.module != ".":  # A well-known type, with methods of its own.
            base = support.definition(message.base.module[1:], message.base.name)
            methods += base.methods
            names += [method.name for method in base.methods]
        note = rename_note(message.or_builder, f"{message.proto_name}OrBuilder")
        alias: Entry = (
            named(message.ref.or_builder),
            sentence(f"This message or its builder. {note}"),
        )
        groups = {
            "Class": entries(m for m in methods if m.is_classmethod),
            "Message": entries(m for m in methods if not m.is_classmethod),
            "Builder": entries(message.own_builder_methods),
            "Type": [alias],
        }
        return Accessors("Methods", groups, " ".join(names))

    def extensions(self, file: nodes.File) -> Type:
        heading = f"Extensions in {literal(file.name.rpartition('/')[2])}"
        members = [self._members.extension(e, "") for e in file.extensions]
        return Type("extensions", heading, "", "", "", extensions=members)

    def service(self, service: nodes.Service) -> Type:
        rows = [
            (
                f"`{cls.name}`",
                f"[`{cls.base.name}`](../{SUPPORT}#{support.anchors()[cls.base.name]})",
                # Our own summary comes first; the comment follows it.
                sentences(
                    cls.doc.partition("\n")[0],
                    rename_note(cls.name, service.proto_name + cls.role),
                ),
            )
            for cls in service.classes
        ]
        scope = service.full_name
        return Type(
            "service",
            escape(f"Service {service.proto_name}"),
            "",
            *self._members.comment(scope, service.comment, service.deprecated),
            members=[self._members.rpc(service, i) for i in range(len(service.rpcs))],
            rows=rows,
        )
