"""Calls with literal paths into the job schema, each with what the plugin says of it."""

HEADER = """\
from datetime import timedelta
from typing import Final, assert_type

from job_pb.demo.job import Gpu, Job, JobOrBuilder, Priority, Volume
from job_pb.protobuilders import *

job = Job(
    volumes=[Volume(path="/a")],
    mounts={"d": Volume()},
    typed_config=Gpu(),
    metadata={"a": [1]},
)
b = job.to_builder()
either: JobOrBuilder = [job, b][0]  # type: ignore[assignment]
GPU: Final = "runtime.resources.gpu"
n = 2
"""

MISSPELT = '"Resources" has no field "gpuu"; did you mean "gpu"?'
CALLS = {
    'assert_type(get_path(job, "runtime.resources.gpu"), Gpu)': "",
    'assert_type(get_path(either, GPU + ".count"), int)': "",
    'assert_type(get_path(b, "volumes"), tuple[Volume, ...])': "",
    """assert_type(get_path(job, 'volumes[path="/a"].read_only'), bool)""": "",
    """assert_type(get_path(job, 'mounts["d"]'), Volume)""": "",
    'assert_type(get_path(job, ""), Job)': "",
    'get_path(job, "source") is None': "",
    'get_path(job, "typed_config.count") + 1': "",
    """get_path(job, 'metadata["a"][0]').number_value""": "",
    'get_path(job, f"volumes[{n - 2}].path")': "",
    'get_path(job, "runtime.resources.gpuu")': MISSPELT,
    'clear_path(b, "runtime.resources.gpuu.count")': MISSPELT,
    """get_path(job, 'volumes[pth="/a"]')""": (
        '"Volume" has no field "pth"; did you mean "path"?'
    ),
    'get_path(job, "volumes.path")': '"volumes" is a list; did you mean volumes[0].path?',
    'get_path(job, "mounts[0]")': '"mounts" takes a key of type str',
    'get_path(job, "name.first")': '"name" holds no message to step into',
    'get_path(job, "source.git")': '"source" is a oneof; name one of its members',
    'get_path(job, "mounts[d]")': (
        'Not a path: expected .name, [index], ["key"] or [name="value"]'
    ),
    'set_path(b, "timeout", timedelta(1))': "",
    'set_path(b, "args", [])': "",
    'set_path(b, "seed", None)': "",
    'set_path(b, "volumes[0]", Volume.Builder())': "",
    'set_path(b, "volumes[0]", Gpu())': '"Job.volumes" takes "Volume | Builder", not "Gpu"',
    """set_path(b, 'ports["a"]', True)""": (
        'A value of "Job.ports" takes a number, not a bool'
    ),
    'override(job, {"priority": Priority.PRIORITY_LOW, GPU: Gpu()})': "",
    'override(job, {"typed_config.count": 2, "metadata": {"k": [1]}})': "",
    'override(job, {"runtime.resources.gpuu.count": 1})': MISSPELT,
    'override(job, {"priority": "HIGH"})': '"Job.priority" takes "Priority", not "str"',
    'override(job, {"name": None})': '"Job.name" takes "str", not "None"',
    'override(job, {GPU + ".count": -1})': (
        '"Gpu.count" (uint32) holds 0 to 4294967295, not -1'
    ),
    'override(job, ["replicas=3", "args+=a", "priority=priority_low", "seed=null"])': "",
    'override(job, ["learning_rate=inf", "preemptible=Yes", f"replicas={n}"])': "",
    'override(job, ["runtime.resources.gpuu.count=1"])': MISSPELT,
    'override(job, [f"runtime.resources.gpuu.count={n}"])': MISSPELT,
    'override(job, ["replicas:3"])': "Expected PATH=VALUE or PATH+=VALUE",
    'override(job, ["replicas=1.5"])': '"Job.replicas" takes an integer',
    'override(job, ["preemptible=1"])': '"Job.preemptible" takes true or false',
    'override(job, ["priority=PRIORITY_HIHG"])': (
        '"Job.priority" takes a value of "Priority"; did you mean "PRIORITY_HIGH"?'
    ),
    'update_fields(job, job, ["runtime.zone", "volumes"])': "",
    'select_fields(job, ["*"])': "",
    'select_fields(job, ["runtime.resources.gpuu"])': MISSPELT,
    'update_fields(job, job, ("volumes[0]",))': (
        "A mask's path is field names joined by dots"
    ),
}
