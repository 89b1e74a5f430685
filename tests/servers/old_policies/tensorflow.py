"""What TensorFlow refuses when a session starts, though the schema allows it."""

from collections.abc import Iterator

from generated.protobuilders import Violation, policy
from generated.tensorflow import GPUOptions, SessionMetadata


@policy(GPUOptions)
def visible_devices_are_distinct_numbers(gpu: GPUOptions) -> Iterator[Violation]:
    devices = [device.strip() for device in gpu.visible_device_list.split(",")]
    if gpu.visible_device_list and not all(map(str.isdecimal, devices)):
        yield Violation("visible_device_list", 'must be GPU numbers, such as "2,0"')
    elif len(set(devices)) < len(devices):
        yield Violation("visible_device_list", "names a GPU twice")


@policy(GPUOptions.Experimental.VirtualDevices)
def virtual_device_lists_are_parallel(
    devices: GPUOptions.Experimental.VirtualDevices,
) -> Iterator[Violation]:
    lists = {"priority": devices.priority, "device_ordinal": devices.device_ordinal}
    for field, values in lists.items():
        if values and len(values) != len(devices.memory_limit_mb):
            yield Violation(field, "needs an element for each of memory_limit_mb")


@policy(SessionMetadata)
def versions_are_not_negative(metadata: SessionMetadata) -> Iterator[Violation]:
    if metadata.version < 0:
        yield Violation("version", "must be 0 or more")
