"""What TensorFlow refuses when a session starts, though the schema allows it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .checks import Faults, Server

if TYPE_CHECKING:
    from ..runtime import Part

SERVER = Server("tensorflow.ConfigProto")
check = SERVER.check


@check("tensorflow.GPUOptions.visible_device_list")
def visible_devices_are_distinct_numbers(devices: Part) -> Faults:
    """Without a GPU, TensorFlow ignores the list."""
    entries = devices.text.split(",")
    if not all(re.fullmatch(r"\s*\+?[0-9]{1,9}\s*", entry) for entry in entries):
        yield devices.error('must be GPU numbers, such as "2,0"')
    elif len({*map(int, entries)}) < len(entries):
        yield devices.error("names a GPU twice")


@check("tensorflow.GPUOptions.Experimental.VirtualDevices")
def virtual_device_lists_are_parallel(devices: Part) -> Faults:
    for values in devices["priority"], devices["device_ordinal"]:
        if values and len(values.items) != len(devices["memory_limit_mb"].items):
            yield values.error("needs an element for each of memory_limit_mb")


@check("tensorflow.SessionMetadata.version")
def versions_are_not_negative(version: Part) -> Faults:
    if version.number < 0:
        yield version.error("must be 0 or more")


@check("tensorflow.ConfigProto.intra_op_parallelism_threads")
def threads_are_not_negative(threads: Part) -> Faults:
    if threads.number < 0:
        yield threads.error("must be 0 or more; with 0, TensorFlow chooses")


@check("tensorflow.ConfigProto.device_count")
def sessions_have_a_cpu(count: Part) -> Faults:
    if count.key == "CPU" and count.number < 1:
        yield count.error("a session needs at least one CPU device")
