"""Runs each local job as forks of one process that has imported Beam and done nothing else.

One fork is the engine (FnApiRunner) and the others are its workers. A job thus starts without
importing Beam again, gives its memory back when it ends, and can be stopped by killing its processes:
FnApiRunner itself waits for ever on a worker that has died.
"""

import contextlib
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from apache_beam.internal import pickler
from apache_beam.options.pipeline_options import SetupOptions
from apache_beam.portability import python_urns
from apache_beam.portability.api import beam_runner_api_pb2
from apache_beam.runners.portability.fn_api_runner import worker_handlers

from models.errors import UserError
from runners.beam_flags import pipeline_options
from runners.failures import plain, quiet_lost_connections
from runners.private_names import WatchedHarness, bind_grpc_to_loopback, skip_size_estimates
from runners.processes.engine import SharingEngine
from runners.processes.launcher import Job, died

_FORK = multiprocessing.get_context("fork")
_DEATH_SECONDS = 0.5  # between a killed process's sockets closing and its pipe


def serve(descriptor: int) -> None:
    """Answer each Job from the driver with None or an exception, until the driver goes away."""
    driver = Connection(descriptor)
    logging.getLogger().addHandler(logging.NullHandler())
    quiet_lost_connections()
    bind_grpc_to_loopback()
    skip_size_estimates()
    gc.freeze()  # Collections in a fork would otherwise copy the pages that it shares.
    signal.signal(signal.SIGTERM, lambda *_: _hang_up(driver))
    with contextlib.suppress(EOFError, ConnectionError):
        while job := _next_job(driver):
            driver.send(_run(job, driver))
    os._exit(0)  # The driver waits for this, and unloading Beam takes most of a second.


def _hang_up(driver: Connection) -> None:
    """Act as if the driver had gone. Python would drop an exception raised in a fork hook or a finalizer."""
    with (
        contextlib.suppress(OSError),
        socket.fromfd(driver.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as line,
    ):
        line.shutdown(socket.SHUT_RDWR)


def _next_job(driver: Connection) -> Job | None:
    try:
        return driver.recv()
    except (EOFError, OSError):  # OSError if the driver went in the middle of a message
        return None


def _run(job: Job, driver: Connection) -> Exception | None:
    os.environ.clear()
    os.environ.update(job.environment)
    os.chdir(job.folder)
    sys.path[:] = job.environment["PYTHONPATH"].split(os.pathsep)
    options = pipeline_options(job.beam_args, direct_num_workers=job.workers)
    pickler.set_library(options.view_as(SetupOptions).pickle_library)

    processes: dict[Any, Any] = {}  # by the connection on which each reports how it ended

    def fork(work: Callable[..., None], *args: object) -> None:
        ours, theirs = _FORK.Pipe(duplex=False)
        process = _FORK.Process(target=_child, args=(driver, theirs, work, args))
        process.start()
        processes[ours] = process
        theirs.close()

    try:
        calls = [_FORK.Pipe(duplex=False) for _ in range(job.workers)]
        fork(_engine, job.graph, options, [sender for _, sender in calls])
        for receiver, _ in calls:
            fork(_worker, receiver)
        ready: list[Any] = wait([driver, *processes])
        if driver in ready:
            raise EOFError
        # Workers come after the engine, whose complaint would only be the effect of theirs.
        first = max(ready, key=list(processes).index)
        failure = _report(first, processes[first])
        if isinstance(failure, RuntimeError):  # It may be only the effect of another process's death.
            others = [connection for connection in processes if connection is not first]
            ready = wait(others, timeout=_DEATH_SECONDS)
            reports = (_report(other, processes[other]) for other in others if other in ready)
            return next((report for report in reports if isinstance(report, UserError)), failure)
        return failure
    finally:
        # Stopped first, so that none lives to complain that another has gone.
        for process in processes.values():
            if process.is_alive():
                os.kill(process.pid, signal.SIGSTOP)
        for process in processes.values():
            process.kill()
        for process in processes.values():
            process.join()


def _report(connection: Connection, process: BaseProcess) -> Exception | None:
    try:
        return connection.recv()
    except EOFError:
        process.join()
        return died("A worker process", process.exitcode)


def _child(driver: Connection, report: Connection, work: Callable[..., None], args: tuple) -> None:
    driver.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    first = threading.Lock()

    def end(error: BaseException | None) -> None:
        """Report, and then wait to be killed."""
        first.acquire()
        sys.stdout.flush()
        # An arbitrary exception may not survive pickling, and its traceback never does.
        report.send(error and (plain(error) or RuntimeError("".join(traceback.format_exception(error)))))
        threading.Event().wait()

    try:
        work(end, *args)
    except BaseException as error:
        end(error)
    threading.Event().wait()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _engine(end: Callable, graph: bytes, options: Any, idle_workers: list[Connection]) -> None:
    @worker_handlers.WorkerHandler.register_environment(python_urns.SUBPROCESS_SDK, bytes)
    class ForkedWorker(worker_handlers.GrpcWorkerHandler):
        def __init__(self, _payload: bytes, *services: Any) -> None:
            super().__init__(*services)

        def host_from_worker(self) -> str:
            return "127.0.0.1"

        def start_worker(self) -> None:
            idle_workers.pop().send((self.control_address, self.worker_id))

        def stop_worker(self) -> None:
            pass

    engine = SharingEngine(len(idle_workers))
    engine.run_via_runner_api(beam_runner_api_pb2.Pipeline.FromString(graph), options)
    end(None)


def _worker(end: Callable, call: Connection) -> None:
    address, worker_id = call.recv()
    harness = WatchedHarness(address, worker_id=worker_id, state_cache_size=100 << 20)
    harness.on_failure = end
    harness.run()
