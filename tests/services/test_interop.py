"""Our clients and servers with each other, and with those of stock grpcio-tools.

Stock with stock runs too: it shows that what is expected here is grpcio's behaviour.
"""

import contextlib
import functools
import importlib
import itertools
import sys
from concurrent.futures import CancelledError

import grpc
import pytest
from job_pb.demo import job as ours
from job_pb.protobuilders import rpc

from tests.support import SCHEMAS, succeed

from . import peers
from .loopback import PATIENCE

Code = grpc.StatusCode
STOCK_NAMES = {
    "submit": "Submit",
    "watch": "Watch",
    "submit_many": "SubmitMany",
    "chat": "Chat",
}
ANSWERS = {
    "submit": ["a"],
    "watch": ["a", "b"],
    "submit_many": ["a+b"],
    "chat": ["A", "B"],
}
SIDES = ["ours", "ours-async", "stock", "stock-async"]

pytestmark = pytest.mark.parametrize("method", ANSWERS)


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *outputs]
    succeed(*protoc, "demo/job/job.proto", cwd=SCHEMAS / "job")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return [
            importlib.import_module(f"demo.job.job_{n}") for n in ("pb2", "pb2_grpc")
        ]


@pytest.fixture(scope="module")
def serve(net, stock):
    @functools.cache
    def serve(side, implemented=True):
        is_async = side.endswith("async")
        make = peers.async_methods if is_async else peers.blocking_methods
        if side.startswith("ours"):
            base = ours.SchedulerAsyncServicer if is_async else ours.SchedulerServicer
            body = {f.__name__: f for f in make(ours) if implemented}
            return net.serve(type("Mine", (base,), body)().add_to_server, is_async)
        body = {STOCK_NAMES[f.__name__]: f for f in make(stock[0]) if implemented}
        servicer = type("Mine", (stock[1].SchedulerServicer,), body)()
        add = functools.partial(stock[1].add_SchedulerServicer_to_server, servicer)
        return net.serve(add, is_async)

    return serve


class Caller:
    """Starts one method's calls from one kind of client."""

    def __init__(self, net, stock, side, channel, method):
        self.net, self.is_async = net, side.endswith("async")
        self.streams_responses = method in ("watch", "chat")
        is_future = not self.is_async and not self.streams_responses
        if side.startswith("ours"):
            self.messages = ours
            cls = ours.SchedulerAsyncClient if self.is_async else ours.SchedulerClient
            self.plain = getattr(cls(channel), method)
            self.begin = (
                functools.partial(rpc.future, self.plain) if is_future else self.plain
            )
        else:
            self.messages = stock[0]
            self.plain = getattr(stock[1].SchedulerStub(channel), STOCK_NAMES[method])
            self.begin = self.plain.future if is_future else self.plain
        self.method = method

    def request(self, names="ab"):
        m = self.messages
        submits = [m.SubmitRequest(job=m.Job(name=name)) for name in names]
        return {
            "submit": m.SubmitRequest(job=m.Job(name="a")),
            "watch": m.WatchRequest(id=names),
            "submit_many": iter(submits),
            "chat": (m.Event(text=name) for name in names),
        }[self.method]

    def start(self, names="ab", **options):
        return self.net.start(self.begin, self.request(names), **options)

    def finish(self, call):
        is_future = not self.is_async and not self.streams_responses
        return self.texts([call.result()] if is_future else self.net.read(call))

    def call(self, names="ab", **options):
        if self.is_async:
            return self.finish(self.start(names, **options))
        return self.texts(self.net.read(self.plain(self.request(names), **options)))

    def texts(self, responses):
        cls = (
            self.messages.Event
            if self.streams_responses
            else self.messages.SubmitResponse
        )
        assert all(type(response) is cls for response in responses)
        return [r.text if self.streams_responses else r.id for r in responses]


@pytest.fixture(scope="module")
def channel(net):
    return functools.cache(net.channel)


@pytest.fixture(params=list(itertools.product(SIDES, SIDES)), ids=" calls ".join)
def connect(request, net, stock, serve, channel, method):
    client, server = request.param

    def connect(implemented=True):
        opened = channel(serve(server, implemented), client.endswith("async"))
        return Caller(net, stock, client, opened, method)

    return connect


def own(metadata):
    return [(key, value) for key, value in metadata if key.startswith("x-")]


def test_answers_and_metadata(net, connect, method):
    caller = connect()
    assert caller.call() == ANSWERS[method]
    sent = [("x-a", "1"), ("x-a", "2"), ("x-b-bin", b"\0\xff")]
    call = caller.start(metadata=sent, timeout=PATIENCE)
    assert caller.finish(call) == ANSWERS[method]
    assert net.wait(call.code()) == Code.OK
    assert own(net.wait(call.initial_metadata())) == [("x-first", "1")]
    assert own(net.wait(call.trailing_metadata())) == [*sent, ("x-timed", "yes")]


def test_errors(connect):
    with pytest.raises(grpc.RpcError) as aborted:
        connect().call(metadata=[("act", "abort"), ("x-a", "1")])
    assert aborted.value.code() == Code.NOT_FOUND
    assert aborted.value.details() == "no such jöb"
    assert own(aborted.value.trailing_metadata()) == [("x-a", "1")]

    with pytest.raises(grpc.RpcError) as raised:
        connect().call(metadata=[("act", "raise")])
    assert raised.value.code() == Code.UNKNOWN
    assert "broken" in raised.value.details()

    # No requests: grpc.aio reports INTERNAL if the answer overtakes one.
    with pytest.raises(grpc.RpcError) as missing:
        connect(implemented=False).call("")
    assert missing.value.code() == Code.UNIMPLEMENTED


def test_deadlines(connect):
    with pytest.raises(grpc.RpcError) as late:
        for timeout in (0.02, 0.5, 5):
            # grpc.aio cancels a stream whose deadline passes before it has started.
            with contextlib.suppress(CancelledError):
                connect().call("", timeout=timeout, metadata=[("act", "wait")])
                break
    assert late.value.code() == Code.DEADLINE_EXCEEDED


def test_cancelling_reaches_the_server(net, connect):
    call = connect().start(metadata=[("act", "hang")])
    assert peers.HANGS.get(timeout=PATIENCE) == "started"
    assert not call.done()
    assert net.start(call.cancel)
    assert peers.HANGS.get(timeout=PATIENCE) == "ended"
    assert call.cancelled()
    assert net.wait(call.code()) == Code.CANCELLED
