"""Extracts the comments of declarations from a file's source info."""

from google.protobuf import descriptor_pb2 as pb

from ..markup.blocks import dedent

Path = tuple[int, ...]


def text_of(value: str | bytes) -> str:
    """Decodes a proto2 string, which protobuf gives as bytes if it is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="replace")


def collect(file: pb.FileDescriptorProto) -> dict[Path, str]:
    """The leading and trailing comment of each declaration, by its path."""
    comments = {}
    for location in file.source_code_info.location:
        leading, trailing = location.leading_comments, location.trailing_comments
        if leading or trailing:
            comments[tuple(location.path)] = paragraphs(_tidy(leading), _tidy(trailing))
    return comments


def _tidy(comment: str | bytes) -> str:
    if not comment:
        return ""
    lines = [line.rstrip() for line in text_of(comment).rstrip().split("\n")]
    if lines[0] == "*":  # Left over from `/**`.
        del lines[0]
    elif all(line == "/" or line.startswith("/ ") for line in lines):  # From `///`.
        lines = [line[1:] for line in lines]
    if len(lines) == 1:
        return lines[0].strip()
    # protoc unindents a block comment's later lines, but not its first.
    return "\n".join(dedent(lines)).strip()


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def rename_note(name: str, wanted: str) -> str:
    if name == wanted or not wanted:
        return ""
    return f"Named `{name}`, because `{wanted}` is taken or reserved in Python."
