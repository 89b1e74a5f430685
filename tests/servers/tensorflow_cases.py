"""Session configs in the text format: a check, one that passes it and one that fails."""

_DEVICES = "gpu_options {experimental {virtual_devices {%s}}}"

# TensorFlow looks at these only on a machine with a GPU.
GPU_CASES = [
    (
        "visible_devices_are_distinct_numbers",
        'gpu_options {visible_device_list: "2, +0"}',
        'gpu_options {visible_device_list: "gpu0"}',
    ),
    (
        "visible_devices_are_distinct_numbers",
        'gpu_options {visible_device_list: "1,2"}',
        'gpu_options {visible_device_list: "1,1"}',
    ),
    (
        "virtual_device_lists_are_parallel",
        _DEVICES % "memory_limit_mb: 1 priority: 0",
        _DEVICES % "priority: 0",
    ),
    (
        "virtual_device_lists_are_parallel",
        _DEVICES % "memory_limit_mb: 1",
        _DEVICES % "memory_limit_mb: 1 device_ordinal: [0, 1]",
    ),
]
CPU_CASES = [
    (
        "versions_are_not_negative",
        "experimental {session_metadata {version: 0}}",
        "experimental {session_metadata {version: -1}}",
    ),
    (
        "threads_are_not_negative",
        "inter_op_parallelism_threads: -1",
        "intra_op_parallelism_threads: -1",
    ),
    (
        "sessions_have_a_cpu",
        'device_count {key: "GPU" value: 0}',
        'device_count {key: "CPU" value: 0}',
    ),
]
