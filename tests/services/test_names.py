"""Services whose names, packages and messages are out of the ordinary."""

import importlib
from types import SimpleNamespace

import grpc
import pytest
from job_pb.demo import job

from tests.support import SCHEMAS, generate, write_files

ODD = {
    "parcel.proto": """
        syntax = "proto2";
        message grpc { required string id = 1; message call {} }
    """,
    # No package, and no message of its own.
    "post.proto": """
        syntax = "proto3";
        import "parcel.proto";
        service Post {
          rpc AddToServer(grpc) returns (grpc.call);
          rpc Float(stream grpc) returns (grpc);
        }
    """,
}
# The Python name, the declared name, and whether each side streams.
DESK = [
    ("return_", "Return", False, False),
    ("continue_", "Continue", False, True),
    ("close", "Close", True, False),
    ("channel", "Channel", True, True),
    ("get_url", "GetURL", False, False),
    ("get_url_", "GetUrl", False, False),
    ("raise_", "raise", False, False),
]


@pytest.fixture(scope="module")
def pb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    inputs = write_files(folder / "odd", ODD), SCHEMAS / "awkward/service-names"
    generate(*inputs, "--no-docs", out=folder / "desk_pb")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        root = importlib.import_module("desk_pb")
    return SimpleNamespace(
        root=root, desk=importlib.import_module("desk_pb.service_names")
    )


@pytest.mark.parametrize("name, declared, streams_in, streams_out", DESK)
def test_each_method_has_its_declared_path(
    net, pb, name, declared, streams_in, streams_out
):
    """The other side is plain grpcio, which knows paths and bytes only."""
    kind = "_".join("stream" if side else "unary" for side in (streams_in, streams_out))
    ticket = pb.desk.Ticket(request="r", timeout=1, metadata="m")
    seen = []

    def answer(response):
        def behaviour(request, context):
            seen.extend(request if streams_in else [request])
            return iter([response]) if streams_out else response

        return behaviour

    handler = getattr(grpc, f"{kind}_rpc_method_handler")(answer(b""))
    plain = grpc.method_handlers_generic_handler(
        "service_names.Desk", {declared: handler}
    )
    address = net.serve(lambda server: server.add_generic_rpc_handlers([plain]))
    # The message `DeskClient` keeps its name, and the client yields.
    for cls, is_async in (
        (pb.desk.DeskClient_, False),
        (pb.desk.DeskAsyncClient, True),
    ):
        method = getattr(cls(net.channel(address, is_async)), name)
        (response,) = net.call(method, [ticket] if streams_in else ticket)
    methods = pb.desk.Ticket.DESCRIPTOR.file.services_by_name["Desk"].methods_by_name
    assert response.DESCRIPTOR == methods[declared].output_type

    servicer = pb.desk.DeskServicer()
    setattr(servicer, name, answer(response))
    channel = net.channel(net.serve(servicer.add_to_server))
    stub = getattr(channel, kind)(f"/service_names.Desk/{declared}")
    data = ticket.to_bytes()
    assert net.read(stub(iter([data]) if streams_in else data)) == [b""]
    assert seen == [data, data, ticket]


def test_one_object_serves_several_services_and_packages(net, pb):
    root, desk = pb.root, pb.desk

    class All(
        desk.IdleServicer, desk.DeskServicer, job.SchedulerServicer, root.PostServicer
    ):
        def get_url(self, request, context):
            return request

        def submit(self, request, context):
            return job.SubmitResponse(id="s")

        def add_to_server_(self, request, context):
            return root.grpc.call()

    channel = net.channel(net.serve(All().add_to_server))
    ticket = desk.Ticket(timeout=3)
    assert desk.DeskClient_(channel).get_url(ticket) == ticket
    assert job.SchedulerClient(channel).submit(job.SubmitRequest()).id == "s"
    assert (
        root.PostClient(channel).add_to_server_(root.grpc(id="g")) == root.grpc.call()
    )


@pytest.mark.parametrize("is_async", [False, True])
def test_an_incomplete_request_raises_at_the_call(net, pb, is_async):
    channel = net.channel(net.serve(pb.root.PostServicer().add_to_server), is_async)
    client = (pb.root.PostAsyncClient if is_async else pb.root.PostClient)(channel)
    errors = importlib.import_module("desk_pb.protobuilders")
    for request in (pb.root.grpc.Builder(), pb.root.grpc.Builder().build_partial()):
        with pytest.raises(errors.UninitializedError, match="required fields: id"):
            net.call(client.add_to_server_, request)
        with pytest.raises(errors.UninitializedError, match="required fields: id"):
            net.call(client.float, [request])
