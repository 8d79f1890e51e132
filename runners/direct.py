"""`--runner=DirectRunner`: Beam's FnApiRunner, so that the engine is the same online and offline."""

import shutil

import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from threadpoolctl import threadpool_limits

from models.errors import UserError
from runners.base import Build, Runner
from runners.beam_flags import given_options, pipeline_options
from runners.private_names import skip_size_estimates
from runners.processes.environment import usable_cores
from runners.processes.launcher import LAUNCHER


class DirectRunner(Runner):
    is_local = True
    groups_in_memory = True

    def __init__(self, args: list[str], workers: int | None) -> None:
        self._args = args
        # Our default is 0, one worker a core. Beam's is 1, which `given_options` leaves out.
        asked = given_options(["--direct_num_workers=0", *args]).get("direct_num_workers", 1)
        if asked < 0:
            raise UserError(f"--direct_num_workers must be 0 (one a core) or more, not {asked}.")
        self.workers = workers or asked or usable_cores()
        if self.workers > 1:
            LAUNCHER.start()

    def spread(self, tasks: list) -> beam.PTransform:
        # The engine shares out keys, in their order. Reshuffle's are random, and collide.
        return "Spread" >> (
            beam.Create(list(enumerate(tasks)), reshuffle=False).with_output_types(tuple[int, object])
            | beam.GroupByKey()
            | beam.FlatMapTuple(lambda _, group: group)
        )

    def _run(self, name: str, build: Build, workers: int) -> None:
        options = pipeline_options(self._args, direct_num_workers=1, direct_running_mode="in_memory")
        pipeline = beam.Pipeline(FnApiRunner(), options)
        try:
            build(pipeline)
            if workers == 1:
                skip_size_estimates()
                with threadpool_limits(1):  # as in a worker: the matrices are too small to share out
                    pipeline.run()
            else:
                LAUNCHER.run(_graph(pipeline), self._args, workers)
        finally:
            shutil.rmtree(pipeline.local_tempdir, ignore_errors=True)


def _graph(pipeline: beam.Pipeline) -> bytes:
    """The pipeline as FnApiRunner would hand it to its own engine."""
    from apache_beam.runners.pipeline_utils import group_by_key_input_visitor
    from apache_beam.transforms.environments import SubprocessSDKEnvironment

    pipeline.visit(group_by_key_input_visitor(deterministic_key_coders=True))
    graph = pipeline.to_runner_api(default_environment=SubprocessSDKEnvironment.from_command_string(""))
    # Hints would make environments differ, and each environment gets its own workers.
    for environment in graph.components.environments.values():
        environment.resource_hints.clear()
    return graph.SerializeToString()
