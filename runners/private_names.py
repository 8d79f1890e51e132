"""Every use of the internals of Beam or gRPC. Check each against their source before an upgrade."""

import copy
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NoReturn

from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser
from apache_beam.pvalue import AsSideInput
from apache_beam.runners.portability.fn_api_runner.fn_runner import (
    BundleManager,
    FnApiRunner,
    ParallelBundleManager,
)
from apache_beam.runners.worker import bundle_processor
from apache_beam.runners.worker.sdk_worker import SdkHarness
from apache_beam.transforms.sideinputs import SideInputMap
from apache_beam.utils.windowed_value import WindowedValue
from grpc._server import _Server

from models.errors import UserError

BundleRunner = Callable[[dict[str, list[bytes]]], Any]  # one worker


class FlagParser(_BeamArgumentParser):
    """Knows all of Beam's flags, and raises UserError where argparse would exit."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False, conflict_handler="resolve")
        for group in PipelineOptions.__subclasses__():
            group._add_argparse_args(self)
        self.add_argument("--dask_client_address")  # Beam knows it only once its own DaskRunner is imported.
        self.flags = list(self._option_string_actions)

    def error(self, message: str) -> NoReturn:
        raise UserError(f"Bad Beam option: {message}.")


def bind_grpc_to_loopback() -> None:
    """Beam opens its unauthenticated servers on every interface, and has no option to change that."""
    bind = _Server.add_insecure_port

    def bind_loopback(server: _Server, address: str) -> int:
        return bind(server, "127.0.0.1:" + address.rpartition(":")[2])

    _Server.add_insecure_port = bind_loopback


def skip_size_estimates() -> None:
    """Beam encodes a sample of every step's output, only to count its bytes. Ours are large batches."""
    bundle_processor.BundleProcessor = _UnsizedProcessor


class _UnsizedProcessor(bundle_processor.BundleProcessor):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for operation in self.ops.values():
            for receiver in operation.receivers:
                receiver.opcounter.coder_impl = None


class Engine(FnApiRunner):
    """Leaves it to `run_stage` which worker takes which part of a stage's input."""

    def __init__(self, workers: int) -> None:
        super().__init__()
        self._num_workers = workers  # `run_via_runner_api` does not read it from the options

    def run_stage(self, workers: list[BundleRunner], inputs: dict[str, Any]) -> Any:
        raise NotImplementedError

    def _get_bundle_manager(self, context: Any) -> BundleManager:
        manager = super()._get_bundle_manager(context)

        def run_on(handler: Any, arguments: tuple, bundle: dict[str, list[bytes]]) -> Any:
            alone = copy.copy(context)
            alone._worker_handlers = [handler]
            return BundleManager(alone, None, manager._cache_token_generator).process_bundle(
                bundle, *arguments
            )

        if isinstance(manager, ParallelBundleManager):  # and so the stage has no state or timers
            manager.process_bundle = lambda inputs, *arguments: self.run_stage(
                [partial(run_on, handler, arguments) for handler in context.worker_handlers], inputs
            )
        return manager


def side_input_view(side: AsSideInput) -> Callable[[Iterable[WindowedValue]], SideInputMap]:
    """What turns a collection's elements into the list, dict or single value that a DoFn asked for."""
    return partial(SideInputMap, type(side), side._view_options())


class WatchedHarness(SdkHarness):
    """A worker that tells `on_failure` at once. Its engine hears only when the other workers are done."""

    on_failure: Callable[[BaseException], object]

    def _execute(self, task: Callable[[], object], request: object) -> None:
        def watched() -> object:
            try:
                return task()
            except BaseException as error:
                return self.on_failure(error)

        super()._execute(watched, request)


class CachedOptions(PipelineOptions):
    """Beam builds a flag parser for each view, several times a transform: a quarter of a small run's time.

    Views share their values with the options that they came from, so a kept one never goes stale.
    """

    def view_as(self, cls: type) -> Any:
        views = self.__dict__.setdefault("views", {})
        if cls not in views:
            views[cls] = super().view_as(cls)
        return views[cls]
