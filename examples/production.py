"""Production has the machine to itself, and trades precision for speed."""

import base

from generated.tensorflow import GPUOptions, GraphOptions, OptimizerOptions


def optimize(graph: GraphOptions.Builder) -> None:
    jit = OptimizerOptions.GlobalJitLevel.ON_1
    graph.optimizer_options_builder().set_global_jit_level(jit)
    graph.rewrite_options_builder().set_custom_optimizers(
        [base.tensorrt("FP16", max_batch_size=64)]
    )


config = (
    base.config.to_builder()
    .put_device_count("GPU", 4)
    .set_intra_op_parallelism_threads(16)
    .set_gpu_options(GPUOptions(per_process_gpu_memory_fraction=0.95))
    .edit_graph_options(optimize)
    .build()
)
