"""The driver's handle on the supervisor, the process that runs local jobs for it."""

import atexit
import multiprocessing
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection

from models.errors import UserError
from runners.processes.environment import worker_environment

# Ctrl-C reaches the whole process group. Only the driver answers it, even while Beam is being imported.
_SUPERVISOR = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "import gc; gc.set_threshold(200_000); "  # Records come by the million, and hold no cycles.
    "from runners.base import quiet_beam; quiet_beam(); "
    "from runners.processes.supervisor import serve; serve({})"
)


@dataclass(frozen=True)
class Job:
    graph: bytes
    beam_args: list[str]
    workers: int
    environment: dict[str, str]
    folder: str


def died(what: str, code: int | None) -> UserError:
    how = f"was killed by signal {-code}" if code and code < 0 else f"exited with status {code}"
    return UserError(
        f"{what} {how}. If memory ran out, lower --workers. Run the same command again to resume."
    )


class Launcher:
    def __init__(self) -> None:
        self._supervisor: tuple[subprocess.Popen, Connection] | None = None
        self._one_job = threading.Lock()
        atexit.register(self.stop)

    def start(self) -> tuple[subprocess.Popen, Connection]:
        """Start the supervisor unless it is up. This returns at once, while it imports Beam."""
        if self._supervisor is None or self._supervisor[0].poll() is not None:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _SUPERVISOR.format(theirs.fileno())],
                    env=worker_environment(),
                    stdin=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                )
            self._supervisor = process, ours
        return self._supervisor

    def run(self, graph: bytes, beam_args: list[str], workers: int) -> None:
        with self._one_job:
            process, connection = self.start()
            try:
                connection.send(Job(graph, beam_args, workers, worker_environment(), os.getcwd()))
                failure = connection.recv()
            except (EOFError, ConnectionError):
                failure = died("The process that supervises the workers", process.wait())
            except BaseException:
                self.stop()
                raise
        if failure:
            raise failure

    def stop(self) -> None:
        """End the supervisor, which first ends the processes of its job."""
        if self._supervisor:
            (process, connection), self._supervisor = self._supervisor, None
            connection.close()
            process.terminate()  # It may still be importing Beam, or a fork of ours may hold the connection.
            process.wait()


LAUNCHER = Launcher()
