"""Builds the model of a service's client and servicer classes."""

from google.protobuf import descriptor_pb2 as pb

from ..markup.plain import plain
from . import scopes
from . import symbols as s
from .comments import Path, paragraphs, rename_note
from .fields import Context
from .methods import deprecation, details
from .names import Key, snake_case
from .nodes import Rpc, Service, ServiceClass
from .signatures import THIS, Method, Parameter, positional

_SUMMARIES = {
    "Client": "Calls `{}` over a `grpc.Channel`.",
    "AsyncClient": "Calls `{}` over a `grpc.aio.Channel`.",
    "Servicer": "Subclass this to serve `{}` from a `grpc.Server`.",
    "AsyncServicer": "Subclass this to serve `{}` from a `grpc.aio.Server`.",
}


def _grpc(name: str) -> s.Annotation:
    return s.Annotation("._grpc", name)


def _public(name: str) -> s.Annotation:
    return s.Annotation(".rpc", name)


_CALL_OPTIONS = [
    Parameter(name, annotation | s.NONE, "keyword", "None")
    for name, annotation in [
        ("timeout", s.FLOAT),
        ("metadata", _public("Metadata")),
        ("credentials", _grpc("grpc.CallCredentials")),
        ("wait_for_ready", s.BOOL),
        ("compression", _grpc("grpc.Compression")),
    ]
]


def build_service(
    proto: pb.ServiceDescriptorProto,
    path: Path,
    names: dict[Key, str],
    context: Context,
) -> Service:
    full_name = scopes.join(context.package, proto.name)
    rpc_names = scopes.service_names(proto)
    rpcs = tuple(
        _rpc(method, rpc_names["rpc", method.name], (*path, 2, i), context)
        for i, method in enumerate(proto.method)
    )
    comment = context.comments.get(path, "")
    classes = []
    for role in scopes.SERVICE_CLASSES:
        name, is_servicer = names[role, proto.name], role.endswith("Servicer")
        make = _servicer_method if is_servicer else _client_method
        doc = paragraphs(
            _SUMMARIES[role].format(full_name),
            plain(comment),
            rename_note(name, proto.name + role),
        )
        methods = tuple(
            make(rpc, role.startswith("Async"))._replace(
                details=details(rpc.comment, rpc.declaration),
                brief=details(rpc.comment, rpc.declaration),
                proto_name=rpc.proto_name,
                wanted="" if rpc.name == wanted else wanted,
                # A servicer has to implement a deprecated method all the same.
                deprecation=deprecation(
                    f"{full_name}.{rpc.proto_name}", rpc.deprecated and not is_servicer
                ),
            )
            for rpc in rpcs
            for wanted in [snake_case(rpc.proto_name)]
        )
        warning = deprecation(full_name, proto.options.deprecated and not is_servicer)
        classes.append(ServiceClass(name, role, _grpc(role), methods, doc, warning))
    return Service(
        proto.name, full_name, rpcs, tuple(classes), proto.options.deprecated, comment
    )


def _rpc(
    proto: pb.MethodDescriptorProto, name: str, path: Path, context: Context
) -> Rpc:
    def side(type_name: str, streams: bool) -> str:
        name = context.relative(type_name[1:], context.package)
        return f"stream {name}" if streams else name

    return Rpc(
        name,
        proto.name,
        context.types[proto.input_type[1:]],
        context.types[proto.output_type[1:]],
        proto.client_streaming,
        proto.server_streaming,
        proto.options.deprecated,
        context.comments.get(path, ""),
        f"rpc {proto.name}({side(proto.input_type, proto.client_streaming)}) "
        f"returns ({side(proto.output_type, proto.server_streaming)});",
    )


def _client_method(rpc: Rpc, is_async: bool) -> Method:
    takes = s.or_builder(rpc.request.full_name)
    request = Parameter("request", takes)
    if rpc.streams_requests:
        stream = s.ITERABLE.of(takes)
        request = Parameter(
            "requests", stream | s.ASYNC_ITERABLE.of(takes) if is_async else stream
        )
    returns = s.generated(rpc.response.full_name)
    if is_async or rpc.streams_responses:
        call = "ResponseStream" if rpc.streams_responses else "Response"
        returns = _public(f"Async{call}" if is_async else call).of(returns)
    passed = [request, *_CALL_OPTIONS]
    return Method(
        rpc.name,
        (THIS, *passed),
        returns,
        "",
        body="rpc",
        function="call",
        arguments=", ".join([f'"{rpc.proto_name}"', *[p.name for p in passed]]),
    )


def _servicer_method(rpc: Rpc, is_async: bool) -> Method:
    stream = s.ASYNC_ITERATOR if is_async else s.ITERATOR
    takes = s.generated(rpc.request.full_name)
    gives = s.generated(rpc.response.full_name)
    request = "request", takes
    if rpc.streams_requests:
        request = "requests", stream.of(takes)
    context, body = _grpc("grpc.ServicerContext"), "abort"
    if is_async:
        context = _grpc("grpc.aio.ServicerContext").of(takes, gives)
        body = "abort_yield" if rpc.streams_responses else "abort_await"
    return Method(
        rpc.name,
        positional([request, ("context", context)]),
        stream.of(gives) if rpc.streams_responses else gives,
        "",
        body=body,
        function="unimplemented_async" if is_async else "unimplemented",
        is_async=is_async,
    )
