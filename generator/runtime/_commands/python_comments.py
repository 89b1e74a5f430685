"""Writes a message as Python, with the comments of the file that it came from."""

import re

from .._operations.python_code import Code, ModuleNames
from .._operations.to_source import SourceWriter, write_module
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, members_of
from .._reflect.path import Path
from .convert_comments import DetachedComment, DetachedComments

_TOOLS = "type|fmt|yapf|mypy|pyright|pyrefly|ty|ruff|isort|flake8|pylint|pragma"
_DIRECTIVE = re.compile(rf"(?<=[#;])\s*+(?=(?:{_TOOLS})\s*:|noqa|nosec)", re.IGNORECASE)
_CODING = re.compile("coding[:=]")


def commented_source(
    raw: RawMessage, comments: list[DetachedComment]
) -> tuple[str, list[DetachedComment]]:
    """Returns the module's source, and the comments that found no place in it."""
    writers = []

    def new_writer(names: ModuleNames) -> SourceWriter:
        writers.append(_CommentingWriter(names, DetachedComments(comments)))
        return writers[-1]

    return write_module(raw, new_writer), writers[-1].comments.left()


def _without_directives(comment: DetachedComment) -> str:
    """Returns a comment, changed so that no tool reads it as `# type:` or `# noqa`."""
    return re.sub("^#(?=[^ #])", "# ", _DIRECTIVE.sub(" > ", comment.line))


class _CommentingWriter(SourceWriter):
    def __init__(self, names: ModuleNames, comments: DetachedComments) -> None:
        super().__init__(names)
        self.comments = comments

    def header(self) -> list[str]:
        lines = [*map(_without_directives, self.comments.take(Path()))]
        # Python looks for the file's encoding in its first two lines.
        return ["#", "#", *lines] if any(map(_CODING.search, lines[:2])) else lines

    def commented(self, code: Code, path: Path) -> Code:
        for comment in self.comments.take(path):
            text = _without_directives(comment)
            if comment.position == "below":
                code = code._replace(below=(*code.below, text))
            elif comment.position == "beside" and not code.beside:
                code = code._replace(beside=text)
            else:
                above = (*code.above, *filter(None, [code.beside]), text)
                code = code._replace(above=above, beside="")
        return code

    def fields_to_write(self, raw: RawMessage, path: Path) -> set[Field]:
        """A zero is written out too if it has a comment."""
        paths = self.comments.by_path
        fields = members_of(type(raw).DESCRIPTOR).fields if paths else []
        zeros = (f for f in fields if not (f.has_presence or f.deprecated))
        found = super().fields_to_write(raw, path)
        return found | {field for field in zeros if path.to(field.step) in paths}
