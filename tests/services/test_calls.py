"""What our clients and servicers do besides passing messages on."""

import asyncio
import concurrent.futures
import queue
import sys
import unittest.mock
from pathlib import Path

import grpc
import job_pb
import pytest
from extras_pb.demo import extras
from job_pb.demo import job
from job_pb.demo.job import Event, Job, SubmitRequest, SubmitResponse, WatchRequest
from job_pb.protobuilders import rpc

from tests.support import succeed

from . import peers
from .loopback import PATIENCE

REQUEST = SubmitRequest(job=Job(name="a"))


@pytest.fixture(params=[False, True], ids=["blocking", "async"])
def is_async(request):
    return request.param


def connect(net, is_async, *methods, serves_async=None, on_server=(), on_client=()):
    """A client of a server with the usual methods, or with `methods` in their place."""
    serves_async = is_async if serves_async is None else serves_async
    base = job.SchedulerAsyncServicer if serves_async else job.SchedulerServicer
    usual = (peers.async_methods if serves_async else peers.blocking_methods)(job)
    servicer = type("Mine", (base,), {f.__name__: f for f in [*usual, *methods]})()
    address = net.serve(servicer.add_to_server, serves_async, on_server)
    cls = job.SchedulerAsyncClient if is_async else job.SchedulerClient
    return cls(net.channel(address, is_async, on_client))


async def one_by_one(*items):
    for item in items:
        yield item


def test_builders_and_any_iterable_are_requests(net, is_async):
    client = connect(net, is_async)
    assert net.call(client.submit, REQUEST.to_builder()) == [SubmitResponse(id="a")]
    both = [REQUEST, REQUEST.to_builder()]
    streams = [both, tuple(both), iter(both), dict(enumerate(both)).values()]
    for stream in [*streams, *[one_by_one(*both) for _ in range(is_async)]]:
        assert net.call(client.submit_many, stream) == [SubmitResponse(id="a+a")]
    assert net.call(client.chat, []) == []


def test_both_sides_of_a_chat_take_turns(net):
    def chat(self, requests, context):
        return (Event(text=event.text * 2) for event in requests)

    outbox = queue.Queue()
    replies = connect(net, False, chat).chat(iter(outbox.get, None), timeout=PATIENCE)
    for text in "ab":
        outbox.put(Event(text=text))
        assert next(replies) == Event(text=text * 2)
    outbox.put(None)
    assert list(replies) == []


def test_both_sides_of_an_async_chat_take_turns(net):
    async def chat(self, requests, context):
        async for event in requests:
            yield Event(text=event.text * 2)

    async def talk(client):
        heard = asyncio.Queue()

        async def speak():
            yield Event(text="a")
            yield await heard.get()

        texts = []
        async for reply in client.chat(speak()):
            texts.append(reply.text)
            heard.put_nowait(reply)
        return texts

    assert net.wait(talk(connect(net, True, chat))) == ["aa", "aaaa"]


@pytest.mark.parametrize(
    "method, value, message",
    [
        ("submit", WatchRequest(), "Submit: expected SubmitRequest, got WatchRequest"),
        ("submit", Job.Builder(), "Submit: expected SubmitRequest, got Job"),
        ("watch", None, "Watch: expected WatchRequest, got None"),
        ("submit_many", REQUEST, "SubmitMany: expected an iterable of SubmitRequest"),
        ("submit_many", [REQUEST, Event()], "expected SubmitRequest, got Event"),
        ("chat", "hi", "demo.job.Scheduler.Chat: expected Event, got str 'h'"),
    ],
)
def test_a_wrong_request_raises_at_the_call(net, is_async, method, value, message):
    with pytest.raises(TypeError, match=message):
        net.start(getattr(connect(net, is_async), method), value)


@pytest.mark.parametrize(
    "is_async, lazily",
    [(False, iter), (True, iter), (True, lambda items: one_by_one(*items))],
)
def test_a_wrong_request_in_an_iterator_is_never_sent(net, is_async, lazily, caplog):
    seen = []

    def submit_many(self, requests, context):
        seen.extend(requests)
        return SubmitResponse()

    client = connect(net, is_async, submit_many, serves_async=False)
    failure = concurrent.futures.CancelledError if is_async else grpc.RpcError
    with pytest.raises(failure):
        net.call(client.submit_many, lazily([Event(text="x"), REQUEST]))
    assert "SubmitMany: expected SubmitRequest, got Event(text=" in caplog.text
    assert seen == []


def test_a_wrong_response_fails_the_call(net, is_async, caplog):
    def answers(context):
        return Event() if context.time_remaining() < 1000 else SubmitResponse.Builder()

    def submit(self, request, context):
        return answers(context)

    async def submit_async(self, request, context):
        return answers(context)

    submit_async.__name__ = "submit"
    client = connect(net, is_async, submit_async if is_async else submit)
    assert net.call(client.submit, REQUEST, timeout=5000) == [SubmitResponse()]
    with pytest.raises(grpc.RpcError):
        net.call(client.submit, REQUEST, timeout=PATIENCE)
    assert "Scheduler.Submit: expected SubmitResponse, got Event()" in caplog.text


def test_metadata_is_pairs(net, is_async):
    client = connect(net, is_async)
    with pytest.raises(TypeError, match=r"\(key, value\) pairs, got the class dict"):
        net.call(client.submit, REQUEST, metadata={"id": "secret"})
    for pairs in ({"act": "abort"}.items(), grpc.aio.Metadata(("act", "abort"))):
        with pytest.raises(grpc.RpcError) as aborted:
            net.call(client.submit, REQUEST, metadata=pairs)
        assert aborted.value.code() == grpc.StatusCode.NOT_FOUND


def test_the_wrong_kind_of_channel_or_server_is_refused(net):
    address = net.serve(lambda server: None)
    with pytest.raises(TypeError, match="SchedulerClient: expected a grpc.Channel"):
        job.SchedulerClient(net.channel(address, is_async=True))
    with pytest.raises(TypeError, match="expected a grpc.Channel, got str"):
        job.SchedulerClient(address)
    with pytest.raises(TypeError, match="expected a grpc.aio.Channel"):
        job.SchedulerAsyncClient(net.channel(address))
    with pytest.raises(TypeError, match="expected a grpc.aio.Server"):
        net.serve(job.SchedulerAsyncServicer().add_to_server)


def test_future_leaves_the_client_blocking(net):
    client = connect(net, False)
    assert rpc.future(client.submit, REQUEST).result() == SubmitResponse(id="a")
    assert client.submit(REQUEST) == SubmitResponse(id="a")
    with pytest.raises(TypeError, match="Watch streams its responses"):
        rpc.future(client.watch, WatchRequest())
    for method in (connect(net, True).submit, print):
        with pytest.raises(TypeError, match="a method of a blocking client"):
            rpc.future(method, REQUEST)


def test_interceptors_see_paths_and_our_messages(net, is_async):
    seen = []
    api = grpc.aio if is_async else grpc

    def on_client(self, continuation, details, request):
        seen.append(request)
        return continuation(details, request.replace(job=Job(name="b")))

    def on_server(self, continuation, details):
        seen.append(details.method)
        return continuation(details)

    def make(base, name, function):
        async def awaited(*args):
            return await function(*args)

        return [type("Mine", (base,), {name: awaited if is_async else function})()]

    client = connect(
        net,
        is_async,
        on_client=make(
            api.UnaryUnaryClientInterceptor, "intercept_unary_unary", on_client
        ),
        on_server=make(api.ServerInterceptor, "intercept_service", on_server),
    )
    assert net.call(client.submit, REQUEST.to_builder()) == [SubmitResponse(id="b")]
    assert seen == [REQUEST, "/demo.job.Scheduler/Submit"]
    assert net.call(client.chat, [Event(text="a")]) == [Event(text="A")]


def test_call_objects_have_what_their_types_declare(net):
    client, other = connect(net, False), connect(net, True)
    calls = {
        rpc.ResponseFuture: [
            rpc.future(client.submit, REQUEST),
            rpc.future(client.submit_many, []),
        ],
        rpc.ResponseStream: [client.watch(WatchRequest()), client.chat([])],
        rpc.AsyncResponse: [
            net.start(other.submit, REQUEST),
            net.start(other.submit_many, []),
        ],
        rpc.AsyncResponseStream: [
            net.start(other.watch, WatchRequest()),
            net.start(other.chat, []),
        ],
    }
    for protocol, started in calls.items():
        declared = {name for name in dir(protocol) if not name.startswith("_")}
        for call in started:
            assert declared <= set(dir(call))
            assert net.wait(call.code()) == grpc.StatusCode.OK


def test_only_services_need_grpcio():
    program = """
import sys
import unittest.mock
sys.modules["grpc"] = None
from job_pb.demo.job import *
from job_pb.protobuilders import rpc
class Mine(SchedulerServicer): ...
print(Job.from_bytes(Job(name="a").to_bytes()).name, SchedulerClient.__module__, Mine.__module__)
try:
    SchedulerClient(None)
except ImportError as error:
    print(error.name)
"""
    folder = Path(job_pb.__path__[0]).parent
    output = succeed(sys.executable, "-c", program, cwd=folder)
    assert output == "a job_pb.demo.job __main__\ngrpc\n"


def test_a_response_that_cannot_be_read_is_an_error(net, is_async):
    handlers = {
        "Submit": grpc.unary_unary_rpc_method_handler(lambda *_: b"\xff"),
        "SubmitMany": grpc.stream_unary_rpc_method_handler(lambda *_: b"\xff"),
        "Watch": grpc.unary_stream_rpc_method_handler(lambda *_: iter([b"\xff"])),
    }
    incomplete = {"Enter": grpc.unary_unary_rpc_method_handler(lambda *_: b"")}
    services = [
        grpc.method_handlers_generic_handler(name, methods)
        for name, methods in [
            ("demo.job.Scheduler", handlers),
            ("demo.extras.Gate", incomplete),
        ]
    ]
    channel = net.channel(
        net.serve(lambda s: s.add_generic_rpc_handlers(services)), is_async
    )
    client = (job.SchedulerAsyncClient if is_async else job.SchedulerClient)(channel)
    gate = (extras.GateAsyncClient if is_async else extras.GateClient)(channel)
    for method, request in [
        (gate.enter, extras.Login(user="u")),
        (client.submit, REQUEST),
        (client.submit_many, [REQUEST]),
        (client.watch, WatchRequest()),
    ]:
        with pytest.raises(grpc.RpcError) as caught:
            net.call(method, request)
        assert caught.value.code() == grpc.StatusCode.INTERNAL


@pytest.mark.parametrize("base", [job.SchedulerServicer, job.SchedulerAsyncServicer])
def test_a_method_in_grpcios_spelling_gets_a_warning(net, base):
    methods = dict.fromkeys(["SubmitMany", "Watch", "watch", "helper"], lambda *_: None)
    servicer = type("Mine", (base,), methods)()
    with pytest.warns(UserWarning) as caught:
        net.serve(servicer.add_to_server, base is job.SchedulerAsyncServicer)
    (warning,) = caught
    assert warning.filename.endswith("loopback.py") and str(warning.message) == (
        "Mine.SubmitMany is never called; to serve demo.job.Scheduler.SubmitMany, "
        "name it submit_many"
    )


def test_grpcios_call_options_reach_the_channel(net, is_async):
    client, gzip = connect(net, is_async), grpc.Compression.Gzip
    assert net.call(client.submit, REQUEST, compression=gzip, wait_for_ready=True)
    channel = unittest.mock.Mock(spec=["unary_unary"])
    options = {"credentials": object(), "wait_for_ready": True, "compression": gzip}
    type(client)(channel).submit(REQUEST, **options)
    assert options.items() <= channel.unary_unary().call_args.kwargs.items()


def test_a_mock_of_an_async_client_can_be_awaited():
    client = unittest.mock.create_autospec(job.SchedulerAsyncClient, instance=True)
    client.submit.return_value = SubmitResponse(id="1")
    client.watch.return_value.__aiter__.return_value = [Event(text="done")]

    async def use():
        events = [event async for event in client.watch(WatchRequest())]
        return await client.submit(REQUEST), events

    assert asyncio.run(use()) == (SubmitResponse(id="1"), [Event(text="done")])
    client.submit.assert_awaited_once_with(REQUEST)
