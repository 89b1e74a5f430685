"""Staging shares its GPU, and makes problems loud."""

import base

builder = base.config.to_builder().set_log_device_placement(True)
builder.gpu_options_builder().set_per_process_gpu_memory_fraction(0.25)
rewrites = builder.graph_options_builder().rewrite_options_builder()
rewrites.set_fail_on_optimizer_errors(True)

config = builder.build()
