"""One scheduler, written over our messages or over stock grpcio's.

The metadata key `act` tells it what to do before it answers.
"""

import asyncio
import queue
import threading

import grpc

from .loopback import PATIENCE

# A server that is told to hang reports here: "started", and then "ended".
HANGS = queue.Queue()


def _begin(context):
    """Echoes the test's metadata in the trailer, and says what to do."""
    received = [(key, value) for key, value in context.invocation_metadata()]
    timed = (context.time_remaining() or 1000) < 1000
    echoed = [pair for pair in received if pair[0].startswith("x-")]
    context.set_trailing_metadata((*echoed, *[("x-timed", "yes")] * timed))
    act = dict(received).get("act")
    if act == "raise":
        raise RuntimeError("broken")
    return act


def blocking_methods(messages):
    def prelude(context):
        act = _begin(context)
        context.send_initial_metadata([("x-first", "1")])
        if act == "abort":
            context.abort(grpc.StatusCode.NOT_FOUND, "no such jöb")
        if act in ("hang", "wait"):
            log = HANGS if act == "hang" else queue.Queue()
            ended = threading.Event()
            if not context.add_callback(ended.set):
                ended.set()
            log.put("started")
            if ended.wait(PATIENCE):
                log.put("ended")

    def submit(self, request, context):
        prelude(context)
        return messages.SubmitResponse(id=request.job.name)

    def watch(self, request, context):
        prelude(context)
        yield from (messages.Event(text=letter) for letter in request.id)

    def submit_many(self, requests, context):
        names = [request.job.name for request in requests]
        prelude(context)
        return messages.SubmitResponse(id="+".join(names))

    def chat(self, requests, context):
        texts = [event.text for event in requests]
        prelude(context)
        yield from (messages.Event(text=text.upper()) for text in texts)

    return [submit, watch, submit_many, chat]


def async_methods(messages):
    async def prelude(context):
        act = _begin(context)
        await context.send_initial_metadata([("x-first", "1")])
        if act == "abort":
            await context.abort(grpc.StatusCode.NOT_FOUND, "no such jöb")
        if act in ("hang", "wait"):
            log = HANGS if act == "hang" else queue.Queue()
            log.put("started")
            try:
                await asyncio.sleep(PATIENCE)
            except asyncio.CancelledError:
                log.put("ended")
                raise

    async def submit(self, request, context):
        await prelude(context)
        return messages.SubmitResponse(id=request.job.name)

    async def watch(self, request, context):
        await prelude(context)
        for letter in request.id:
            yield messages.Event(text=letter)

    async def submit_many(self, requests, context):
        names = [request.job.name async for request in requests]
        await prelude(context)
        return messages.SubmitResponse(id="+".join(names))

    async def chat(self, requests, context):
        texts = [event.text async for event in requests]
        await prelude(context)
        for text in texts:
            yield messages.Event(text=text.upper())

    return [submit, watch, submit_many, chat]
