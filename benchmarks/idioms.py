"""How each library spells the same thing."""

from .workspace import Library

PARSE = {
    Library.OURS: "from_bytes",
    Library.PB2: "FromString",
    Library.PROTOBUF_PY: "from_binary",
    Library.PROTO_PLUS: "deserialize",
    Library.BETTERPROTO: "parse",
}

_SERIALIZE = {
    Library.OURS: "{0}.to_bytes()",
    Library.PB2: "{0}.SerializeToString()",
    Library.PROTOBUF_PY: "{0}.to_binary()",
    Library.PROTO_PLUS: "{1}.serialize({0})",
    Library.BETTERPROTO: "bytes({0})",
}

_MODULE = {
    Library.OURS: "generated.{package}",
    Library.PB2: "{file}_pb2",
    Library.PROTOBUF_PY: "gen.{file}_pb",
    Library.PROTO_PLUS: "{package}.types",
    Library.BETTERPROTO: "gen.{package}",
}


def serialize(library: Library, value: str, class_name: str) -> str:
    return _SERIALIZE[library].format(value, class_name)


def module(library: Library, package: str, file: str) -> str:
    """The module that holds the types of a `.proto` file."""
    if library is Library.PROTOBUF_PY and package == "google.protobuf":
        return "protobuf.wkt"
    dotted = file.removesuffix(".proto").replace("/", ".")
    return _MODULE[library].format(package=package, file=dotted)
