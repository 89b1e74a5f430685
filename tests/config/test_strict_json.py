"""`from_json`, `from_dict` and `load` agree on what is malformed."""

import json
import random

import pytest
from job_pb.demo.job import Job
from job_pb.protobuilders import DecodeError
from kinds_pb.kinds import Scalars, Tree, WellKnown

VALUES = """
true 0 -0 1 1.0 1.5 1e3 1e999 9007199254740993 9007199254740993.0 NaN [] {} [1] [[]] [true]
"" "1" "1_0" "\\u00201" "1.5" "0x10" "inf" "NaN" "true" "!!" "aGk=" "a" "1.5s" "1_0s" "1e3s"
"2024-03-05T10:00:00Z" "2024-03-05T10:00:00+0100" "2024-3-5T10:00:00Z" {"1":1} {"1":"a"}
{"1":"a","01":"b"} {"a":1,"a":2} {"@type":"x/kinds.Tree","colour":1.5}
{"@type":"x/google.protobuf.Duration","value":"1s","more":1}
""".split()


def attempt(read, *arguments):
    try:
        return read(*arguments).to_bytes(deterministic=True)
    except ValueError as error:
        assert type(error).__name__ == "DecodeError"
        return None


@pytest.mark.parametrize("cls", [Job, Scalars, Tree, WellKnown])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_any_value_in_any_field(read, cls):
    texts = [f'{{"{f.name}": {v}}}' for f in cls.DESCRIPTOR.fields for v in VALUES]
    verdicts = set()
    for text in random.Random(0).sample(texts, min(len(texts), 900)):
        loaded = attempt(read, cls, "c.json", text)
        assert attempt(cls.from_json, text) == loaded, text
        verdicts.add(loaded is None)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "data",
    [
        {"token": "!!"},
        [],
        {"priority": 1.5},
        {"priority": True},
        {"runtime": []},
        {"learning_rate": 1, "learningRate": 2},
        {"typed_config": {"@type": "x/demo.job.Job", "token": "!!"}},
    ],
)
def test_what_the_official_reader_would_guess_at(data):
    for read in (
        lambda: Job.from_dict(data),
        lambda: Job.from_json(json.dumps(data), ignore_unknown=True),
        lambda: Job.Builder().merge_from_json(json.dumps(data)),
    ):
        with pytest.raises(DecodeError):
            read()


@pytest.mark.parametrize(
    "given, meant",
    [
        ("2024-03-05 10:00:00Z", "2024-03-05T10:00:00Z"),
        ("2024-03-05T10:00:00+0100", "2024-03-05T10:00:00+01:00"),
    ],
)
def test_a_time_is_respelled(errors, given, meant):
    text = json.dumps({"start_at": given})
    assert errors(Job, "c.json", text)[0].endswith(f"did you mean '{meant}'?")
    with pytest.raises(DecodeError) as error:
        Job.from_json(text)
    assert meant in str(error.value)
