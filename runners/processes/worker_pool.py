"""`python -m runners.processes.worker_pool`: starts Python workers for a TaskManager on this machine.

Beam's own pool listens on every interface, and starts whichever `python` is on the PATH.
"""

import argparse
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from runners.processes.environment import worker_environment

DEFAULT_PORT = 50000

# The pool holds the other end of stdin, so a worker ends with the pool however that ends.
_WORKER = """
import os, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
from apache_beam.runners.worker.sdk_worker import SdkHarness
SdkHarness(sys.argv[1], worker_id=sys.argv[2], state_cache_size=100 << 20).run()
"""


def serve(port: int) -> None:
    import grpc
    from apache_beam.portability.api import beam_fn_api_pb2, beam_fn_api_pb2_grpc

    workers: dict[str, subprocess.Popen] = {}

    def reap(worker_id: str, process: subprocess.Popen) -> None:
        with process:
            process.wait()
        if workers.get(worker_id) is process:
            del workers[worker_id]

    class Pool(beam_fn_api_pb2_grpc.BeamFnExternalWorkerPoolServicer):
        def StartWorker(self, request: Any, context: Any) -> Any:
            process = workers[request.worker_id] = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER, request.control_endpoint.url, request.worker_id],
                env=worker_environment(),
                stdin=subprocess.PIPE,
            )
            threading.Thread(target=reap, args=(request.worker_id, process), daemon=True).start()
            return beam_fn_api_pb2.StartWorkerResponse()

        def StopWorker(self, request: Any, context: Any) -> Any:
            if process := workers.get(request.worker_id):
                process.kill()
            return beam_fn_api_pb2.StopWorkerResponse()

    # gRPC would otherwise share the port with another pool, and each would get some of the requests.
    server = grpc.server(ThreadPoolExecutor(4), options=[("grpc.so_reuseport", 0)])
    beam_fn_api_pb2_grpc.add_BeamFnExternalWorkerPoolServicer_to_server(Pool(), server)
    port = server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    print(f"Worker pool on 127.0.0.1:{port}", flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Start Python workers for a TaskManager on this machine.")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free one")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(parser.parse_args().port)
