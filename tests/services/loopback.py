"""Servers and channels on 127.0.0.1, driven from ordinary test functions."""

import asyncio
import contextlib
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc

PATIENCE = 60
_OPTIONS = [("grpc.enable_http_proxy", 0)]


class Loopback(contextlib.ExitStack):
    """Closes all that it opened. What is asyncio runs in one background loop."""

    def __enter__(self):
        super().__enter__()
        self.loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        thread.start()
        self.callback(self.loop.close)
        self.callback(thread.join)
        self.callback(self.loop.call_soon_threadsafe, self.loop.stop)
        return self

    def start(self, function, *args, **keywords):
        """Calls `function` in the loop, and returns what it returns."""

        async def call():
            return function(*args, **keywords)

        return self.wait(call())

    def wait(self, value):
        """Awaits `value`, if it can be awaited."""

        async def wait():
            return await value

        if not inspect.isawaitable(value):
            return value
        return asyncio.run_coroutine_threadsafe(wait(), self.loop).result(PATIENCE)

    def read(self, call):
        """All responses of a call of any kind."""

        async def read():
            return [response async for response in call]

        if hasattr(call, "__aiter__"):
            return self.wait(read())
        if hasattr(call, "__next__"):
            return list(call)
        return [self.wait(call)]

    def serve(self, add_to_server, is_async=False, interceptors=()):
        """Starts a server, and returns its address."""
        if is_async:
            server = self.start(grpc.aio.server, interceptors=interceptors)
        else:
            threads = self.enter_context(ThreadPoolExecutor(4))
            server = grpc.server(threads, interceptors=interceptors)
        add_to_server(server)
        port = server.add_insecure_port("127.0.0.1:0")
        self.wait(server.start())
        self.callback(lambda: self.wait(server.stop(None)))
        return f"127.0.0.1:{port}"

    def channel(self, address, is_async=False, interceptors=()):
        if is_async:
            connect = grpc.aio.insecure_channel
            channel = self.start(connect, address, _OPTIONS, interceptors=interceptors)
        else:
            plain = grpc.insecure_channel(address, _OPTIONS)
            channel = (
                grpc.intercept_channel(plain, *interceptors) if interceptors else plain
            )
        self.callback(lambda: self.wait(channel.close()))
        return channel

    def call(self, method, *args, **keywords):
        """All responses of a call to a method of one of our clients."""
        if "Async" in type(method.__self__).__name__:
            return self.read(self.start(method, *args, **keywords))
        return self.read(method(*args, **keywords))
