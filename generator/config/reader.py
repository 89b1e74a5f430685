"""Reads a config of any format into a message."""

import re
import sys
import tokenize
from pathlib import Path
from typing import Any

from ..errors import InputError
from .evaluate import evaluate
from .packages import Project, support_of, tool_of

PYTHON = "python"
SUFFIXES = {
    ".py": PYTHON,
    **dict.fromkeys([".txtpb", ".pbtxt", ".textproto"], "text"),
    ".json": "json",
    **dict.fromkeys([".yaml", ".yml"], "yaml"),
    **dict.fromkeys([".binpb", ".pb"], "binary"),
}

_HEADER_SIZE = 1 << 16
_HEADER = re.compile(r"\s*#\s*proto-(file|message):\s*(\S+)")
_ACCEPTING = (
    "note: to keep a deprecated field, add"
    ' warnings.filterwarnings("ignore", "FULL.NAME is deprecated") above its use'
)


class Reader:
    def __init__(self, type: str | None, package: str | None, format: str | None):
        self.project = Project(package)
        self.named = None if type is None else self.project.class_in_flag(type)
        self.other_format = format

    def format(self, file: str) -> str:
        format = SUFFIXES.get(Path(file).suffix.lower(), self.other_format)
        if Path(file).is_dir():
            raise InputError(f"{file}: is a folder; name the files in it")
        if format is None:
            raise InputError(
                f"{file}: its suffix is none of {', '.join(SUFFIXES)}; pass --format"
            )
        return format

    def header(self, file: str) -> dict[str, str]:
        """The `# proto-file:` and `# proto-message:` among a file's first comments."""
        found = {}
        if self.format(file) in ("text", "yaml") and Path(file).is_file():
            with open(file, encoding="utf-8-sig", errors="replace") as stream:
                for line in stream.read(_HEADER_SIZE).split("\n"):
                    if match := _HEADER.match(line):
                        found[match[1]] = match[2]
                    elif line.strip() != "---" and line.strip()[:1] not in ("", "#"):
                        break
        return found

    def knows_type(self, file: str) -> bool:
        is_python = self.format(file) == PYTHON
        return is_python or bool(self.named) or "message" in self.header(file)

    def read(self, file: str, *, strict: bool = False, like: Any = None) -> Any:
        """`strict` refuses deprecations. `like` is the class if nothing names one."""
        if self.format(file) == PYTHON:
            return self._python(file, strict)
        Path(file).stat()
        cls = self._class(file, like)
        try:
            return support_of(cls).load(cls, file, format=self.format(file))
        except (ValueError, ImportError) as error:
            raise InputError(str(error)) from None

    def _class(self, file: str, like: Any) -> Any:
        header = self.header(file)
        if self.named or "message" not in header:
            if not (self.named or like):
                raise InputError(
                    f"{file}: name its message, as in "
                    f"--type {self.project.package}.my.package.MyMessage"
                )
            return self.named or like
        if like and like.DESCRIPTOR.full_name == header["message"]:
            return like
        try:
            return self.project.class_in_header(
                header["message"], header.get("file", "")
            )
        except LookupError as error:
            raise InputError(f"{file}: # proto-message: {error}") from None

    def _python(self, file: str, strict: bool) -> Any:
        config, deprecations = evaluate(file)
        if deprecations and strict:
            raise InputError("\n".join([*deprecations, _ACCEPTING]))
        for line in deprecations:
            print(line.replace(": error: ", ": warning: ", 1), file=sys.stderr)
        if self.named and type(config) is not self.named:
            raise InputError(
                f"{file}: error: `config` is a {class_name(type(config))}, and --type "
                f"asks for a {class_name(self.named)}"
            )
        return config

    def has_comments(self, file: str, cls: type) -> bool:
        if not Path(file).is_file():
            return False
        if self.format(file) != PYTHON:
            return bool(tool_of(cls).has_comments(file, self.format(file)))
        with open(file, "rb") as stream:
            tokens = tokenize.tokenize(stream.readline)
            return any(token.type == tokenize.COMMENT for token in tokens)


def class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
