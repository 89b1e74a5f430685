"""A team's own rules for its sessions. `check` knows what TensorFlow itself refuses."""

from collections.abc import Iterator

from generated.protobuilders import Violation, policy
from generated.tensorflow import ConfigProto


@policy(ConfigProto)
def operations_time_out(config: ConfigProto) -> Iterator[Violation]:
    if config.operation_timeout_in_ms <= 0:
        yield Violation("operation_timeout_in_ms", "a serving session must not hang")
