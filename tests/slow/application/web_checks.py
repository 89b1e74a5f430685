"""Messages in pydantic models and in a FastAPI app."""

from datetime import timedelta
from typing import Annotated

import jsonschema
import pydantic
import pytest
from fastapi import Body, FastAPI
from fastapi.testclient import TestClient
from generated.demo.extras import Login
from generated.demo.job import Gpu, Job, Priority, Volume
from generated.google.protobuf import Duration
from generated.kinds import Colour, Scalars, Tree, WellKnown
from openapi_spec_validator import validate

JOB = Job(
    name="a",
    seed=2**60,
    priority=Priority.PRIORITY_LOW,
    timeout=timedelta(seconds=1.5),
    typed_config=Gpu(count=1),
    mounts={"d": Volume(read_only=True)},
    metadata={"k": [1, None]},
)


class Order(pydantic.BaseModel):
    job: Job
    extra: Gpu | Volume | int | None = None
    logins: list[Login] = []
    wait: Duration = Duration(seconds=1)


app = FastAPI()


@app.post("/jobs")
def submit(job: Annotated[Job, Body()]) -> Job:
    return job.replace(replicas=2)


@app.post("/orders")
def order(order: Order) -> list[Tree]:
    return [Tree(left=Tree(label=order.job.name))]


def test_a_models_field():
    order = Order(
        job=JOB, extra=Volume(path="/"), logins=[Login.Builder().set_user("u")]
    )
    assert order.job is JOB and order.model_dump()["job"] == JOB.to_dict()
    assert Order.model_validate_json(order.model_dump_json()) == order
    assert Order(job={}, extra=3).model_dump(include={"extra", "wait"}) == {
        "extra": 3,
        "wait": "1s",
    }
    with pytest.raises(pydantic.ValidationError) as caught:
        Order(job=[], logins=[{}, Gpu(), {"user": "u", "usr": 1}])
    places = [error["loc"] for error in caught.value.errors()]
    assert places == [("job",), ("logins", 0), ("logins", 1), ("logins", 2)]


def test_a_request_body_and_a_response():
    client = TestClient(app)
    assert Job.from_json(client.post("/jobs", json=JOB.to_dict()).text) == JOB.replace(
        replicas=2
    )
    assert client.post("/orders", json={"job": {"name": "n"}}).json() == [
        {"left": {"label": "n"}}
    ]
    refusal = client.post("/jobs", json={"replicas": "many"})
    assert (
        refusal.status_code == 422 and "replicas" in refusal.json()["detail"][0]["msg"]
    )


def test_openapi():
    document = TestClient(app).get("/openapi.json").json()
    validate(document)
    schemas = document["components"]["schemas"]
    assert schemas["Tree"]["properties"]["left"] == {
        "$ref": "#/components/schemas/Tree"
    }
    assert schemas["Login"]["required"] == ["user"]
    assert schemas["Job-Input"]["description"].startswith("A batch job.")


@pytest.mark.parametrize("mode", ["validation", "serialization"])
@pytest.mark.parametrize(
    "message",
    [
        JOB,
        Scalars(
            one_bytes=b"\xff\xfe",
            many_uint64=[1],
            many_float=[0.5, float("nan"), float("-inf")],
            by_bool={True: ""},
            one_enum=Colour.RED,
        ),
        WellKnown(
            value=[1],
            list_value=[{}],
            int64_value=1,
            anys=[Duration()],
            bool_value=False,
        ),
    ],
)
def test_the_schema_admits_what_is_written(message, mode):
    schema = pydantic.TypeAdapter(type(message)).json_schema(mode=mode)
    jsonschema.validate(message.to_dict(), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"replicas": "x", "oneInt32": 2**31, "duration": "1h"}, schema
        )


def test_an_error_holds_no_secret():
    data = {"password": "hunter2", "usr": "u"}
    for validate_ in (
        lambda: pydantic.TypeAdapter(Login).validate_python(data),
        lambda: Order(job={}, logins=[data]),
        lambda: Order(job={"typedConfig": {"@type": "x/demo.extras.Login", **data}}),
    ):
        with pytest.raises(pydantic.ValidationError, match="usr") as caught:
            validate_()
        error = caught.value
        assert "hunter2" not in f"{error} {error.json()} {error.errors()}"
