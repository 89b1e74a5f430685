"""The checks of a service config agree with the real grpcio."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest

grpc = pytest.importorskip("grpc")

TYPE = "--type grpc.service_config.ServiceConfig"


def method(**fields):
    return {"methodConfig": [{"name": [{"service": "b"}], **fields}]}


def retry(**fields):
    waits = {"initialBackoff": "1s", "maxBackoff": "1s", "backoffMultiplier": 2}
    policy = {"maxAttempts": 2, "retryableStatusCodes": ["UNAVAILABLE"], **waits}
    return method(retryPolicy=policy | fields)


def throttling(tokens, ratio):
    return {"retryThrottling": {"maxTokens": tokens, "tokenRatio": ratio}}


SPELLING = "grpc_reads_the_spelling"
CASES = [
    (SPELLING, "{}", "\ufeff{}"),
    (SPELLING, "{}", ""),
    (SPELLING, method(timeout=None), {"methodConfig": None}),
    (SPELLING, {"loadBalancingPolicy": None}, {"loadBalancingConfig": None}),
    (SPELLING, retry(maxAttempts="2"), retry(maxAttempts=2.0)),
    (SPELLING, retry(), retry(retryableStatusCodes=[14])),
    (SPELLING, retry(), retry(retryableStatusCodes=["unavailable"])),
    (SPELLING, {"loadBalancingPolicy": "round_robin"}, {"loadBalancingPolicy": 1}),
    ("methods_are_named_once", method(name=[{}]), method(name=[{}, {"service": ""}])),
    ("methods_are_named_once", method(name=[]), method(name=[{"method": "a"}])),
    ("retry_policies_are_complete", retry(maxAttempts=9), retry(maxAttempts=1)),
    ("retry_policies_are_complete", retry(maxBackoff="0.001s"), retry(maxBackoff="0s")),
    ("retry_policies_are_complete", retry(), retry(initialBackoff=None)),
    ("retry_policies_are_complete", retry(), retry(backoffMultiplier=0)),
    ("retry_policies_are_complete", retry(), retry(retryableStatusCodes=[])),
    ("retry_throttling_is_complete", throttling(1, 1), throttling(0, 1)),
    ("retry_throttling_is_complete", throttling(1, 0.001), throttling(1, 0.0001)),
    ("timeouts_are_not_negative", method(timeout="0s"), method(timeout="-1s")),
    (
        "balancers_name_a_policy",
        {"loadBalancingConfig": [{"round_robin": {}}, {}]},
        {"loadBalancingConfig": [{}]},
    ),
]


@pytest.fixture(scope="module")
def call():
    """The status of a call with a request of three bytes, under a service config."""
    echo = grpc.unary_unary_rpc_method_handler(lambda request, context: request)
    handler = grpc.method_handlers_generic_handler("a", {"Echo": echo})
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()

    def call(text):
        options = [("grpc.service_config", text), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel:
            try:
                channel.unary_unary("/a/Echo")(b"abc", timeout=10)
            except grpc.RpcError as error:
                return error.code().name
        return "OK"

    yield call
    server.stop(None)


def test_what_grpcio_refuses_fails(small, call, capfd):
    files, expected = {}, {}
    for number, (rule, *pair) in enumerate(CASES):
        good, bad = (c if isinstance(c, str) else json.dumps(c) for c in pair)
        assert (call(good), call(bad)) == ("OK", "INVALID_ARGUMENT"), bad
        files |= {f"{number}-good.json": good, f"{number}-bad.json": bad}
        expected[f"{number}-bad.json"] = f"[{rule}]"
    capfd.readouterr()  # grpcio logs each refusal.
    _, (*errors, _) = small(f"check . {TYPE}", files)
    assert len(errors) == len(expected)
    assert {e.partition(":")[0]: e.rpartition(" ")[2] for e in errors} == expected


LIMITED = '{"method_config": [{"name": [{}], "max_request_message_bytes": 1}]}'


def test_proto_names_fail_since_grpcio_ignores_them(small, call):
    assert call(LIMITED) == "OK"
    code, lines = small(f"check a.json {TYPE}", {"a.json": LIMITED})
    assert (code, len(lines)) == (1, 3)
    assert lines[0] == (
        "a.json:1:2: method_config: gRPC ignores a proto name; write methodConfig"
        " [keys_are_json_names]"
    )


def test_all_that_is_written_has_json_names(small, call):
    source = f"""from small_pb.grpc.service_config import ServiceConfig
configs = {{"built.json": ServiceConfig.from_json({LIMITED!r})}}
"""
    files = {"a.json": LIMITED, "set.json": "{}", "kept.json": "{}", "fleet.py": source}
    assert small("build fleet.py --out out", files)[0] == 0
    assert small(f"convert a.json -o converted.json {TYPE}")[0] == 0
    assignment = "'method_config+={name: [{}], max_request_message_bytes: 1}'"
    assert small(f"set set.json {assignment} {TYPE}")[0] == 0
    pb = import_module("small_pb.protobuilders")
    limited = pb.load(
        import_module("small_pb.grpc.service_config").ServiceConfig, "a.json"
    )
    pb.save(limited, "saved.json")
    pb.save(limited, "kept.json", keep_comments=True)
    for name in "out/built", "converted", "set", "saved", "kept":
        assert call(Path(f"{name}.json").read_text()) == "RESOURCE_EXHAUSTED", name
    pb.save(limited, "saved.json", json_names=False)
    assert json.loads(Path("saved.json").read_text()) == json.loads(LIMITED)
