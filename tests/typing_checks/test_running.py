"""Every twin runs, and the mistakes that can be seen at run time raise or warn."""

import warnings

import pytest
from job_pb.demo import job

from tests.services.loopback import Loopback
from tests.services.peers import blocking_methods

from .checkers import CASES, SOURCE


@pytest.fixture(scope="module")
def functions():
    namespace = {"__name__": "cases"}
    exec(compile(SOURCE, "cases.py", "exec"), namespace)
    return namespace


@pytest.fixture(scope="module")
def client():
    methods = {method.__name__: method for method in blocking_methods(job)}
    servicer = type("Scheduler", (job.SchedulerServicer,), methods)()
    with Loopback() as net:
        yield job.SchedulerClient(net.channel(net.serve(servicer.add_to_server)))


@pytest.mark.parametrize("index", range(len(CASES)), ids=[case.name for case in CASES])
def test_running(functions, client, index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case, wrong = CASES[index], functions[f"wrong_{index}"]
    with warnings.catch_warnings(action="error"):
        functions[f"right_{index}"](client)
        if case.raises:
            with pytest.raises(case.raises):
                wrong(client)
        elif not case.says:
            wrong(client)


def test_names_are_distinct():
    assert len({case.name for case in CASES}) == len(CASES)
