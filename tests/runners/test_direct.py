import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import apache_beam as beam
import psutil
import pytest

from models.errors import UserError
from runners import make_runner
from runners.processes.environment import usable_cores
from runners.processes.launcher import LAUNCHER


def run_tasks(runner, tasks, function, *args, workers=None):
    runner.run("test", lambda p: p | runner.spread(tasks) | beam.Map(function, *args), workers=workers)


def describe_worker(task, folder):
    family = psutil.Process().parent().children()
    listening = [c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"]
    facts = {"pid": os.getpid(), "threads": os.environ.get("OMP_NUM_THREADS"), "listening": listening}
    (folder / str(task)).write_text(json.dumps(facts))


def refuse(task):
    if task == 1:
        raise UserError("news.csv is cut short.\nFetch it again.")


def refuse_while_another_is_busy(task):
    refuse(task)
    time.sleep(3600)


def fill_disk(task):
    with open("/dev/full", "wb", buffering=0) as file:
        file.write(b"x")


def die(task):
    """The supervisor is held up, as on a busy machine, so the engine sees the death first."""
    if task == 1:
        os.kill(os.getppid(), signal.SIGSTOP)
        subprocess.Popen(["sh", "-c", f"sleep 1; kill -CONT {os.getppid()}"])
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(3600)


def write_too_much(task, path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        path.write_bytes(bytes(100))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_tasks_are_shared_among_quiet_single_threaded_workers_on_loopback(tmp_path, capfd, monkeypatch):
    with socket.socket() as proxy:  # Bound but not listening, so it refuses whoever tries it.
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.setenv("OMP_NUM_THREADS", "4")
        run_tasks(make_runner(["--direct_num_workers=3"]), list(range(9)), describe_worker, tmp_path)
    facts = [json.loads((tmp_path / str(task)).read_text()) for task in range(9)]
    pids = [fact["pid"] for fact in facts]
    assert len(set(pids[:3])) == len(set(pids)) == 3
    assert not any(map(psutil.pid_exists, pids))
    assert {fact["threads"] for fact in facts} == {"1"}
    assert {ip.removeprefix("::ffff:") for fact in facts for ip in fact["listening"]} == {"127.0.0.1"}
    assert capfd.readouterr() == ("", "")


class Unencodable:
    def __init__(self, task):
        self.task = task

    def __reduce__(self):
        raise AssertionError("encoded between two fused steps")


def mark_done(element, folder):
    (folder / str(element.task)).touch()


@pytest.mark.parametrize("workers", [1, 2])
def test_what_one_step_hands_the_next_is_never_encoded(tmp_path, workers):
    runner = make_runner([], workers)
    runner.run(
        "test", lambda p: p | runner.spread([0, 1]) | beam.Map(Unencodable) | beam.Map(mark_done, tmp_path)
    )
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0", "1"]


def wait_for_the_others(task, folder):
    """The first task ends only once its worker's equal share has been done by another, or time is up."""
    deadline = time.monotonic() + 60
    while task == 0 and len(list(folder.iterdir())) < 20 and time.monotonic() < deadline:
        time.sleep(0.05)
    with open(folder / str(task), "x") as file:
        file.write(str(os.getpid()))


def test_a_free_worker_takes_on_what_a_busy_one_has_not_begun(tmp_path):
    run_tasks(make_runner([], 2), list(range(30)), wait_for_the_others, tmp_path)
    pids = [(tmp_path / str(task)).read_text() for task in range(30)]
    assert pids.count(pids[0]) == 10


def test_a_small_job_runs_in_this_process(tmp_path):
    run_tasks(make_runner([], 2), [0], lambda _: (tmp_path / "pid").write_text(str(os.getpid())), workers=1)
    assert (tmp_path / "pid").read_text() == str(os.getpid())


@pytest.mark.parametrize("workers", [1, 2])
def test_grouping_gives_the_same_result_on_any_number_of_workers(tmp_path, workers):
    runner = make_runner([], workers)
    runner.run(
        "sums",
        lambda p: (
            p
            | runner.spread([{"n": n} for n in range(10)])
            | beam.Map(lambda task: (task["n"] % 2, task["n"])).with_resource_hints(min_ram="1GB")
            | beam.GroupByKey()
            | beam.MapTuple(lambda key, values: (tmp_path / f"{key}-{sum(values)}").touch())
        ),
    )
    run_tasks(runner, [], fill_disk)
    assert sorted(os.listdir(tmp_path)) == ["0-20", "1-25"]


@pytest.mark.parametrize(("workers", "function"), [(1, refuse), (2, refuse_while_another_is_busy)])
def test_a_user_error_on_a_worker_comes_out_plain(workers, function, capfd):
    with pytest.raises(UserError) as caught:
        run_tasks(make_runner([], workers), [0, 1], function)
    assert str(caught.value) == "news.csv is cut short.\nFetch it again."
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_full_disk_is_named(workers):
    with pytest.raises(UserError, match="disk is full"):
        run_tasks(make_runner([], workers), [0], fill_disk)


@pytest.mark.parametrize("workers", [1, 2])
def test_any_failure_to_write_gets_one_line(workers, tmp_path):
    with pytest.raises(UserError, match=r"^Writing or reading failed: File too large\. Run the"):
        run_tasks(make_runner([], workers), [0], write_too_much, tmp_path / "file")


def test_a_fault_in_the_program_keeps_its_traceback():
    with pytest.raises(RuntimeError, match=r"(?s)test_direct\.py.*ZeroDivisionError"):
        run_tasks(make_runner([], 2), [0], lambda task: 1 / task)


def test_a_killed_worker_ends_the_job_with_one_line(capfd):
    LAUNCHER.stop()  # A supervisor keeps the standard error that it was started with.
    with pytest.raises(UserError, match="worker process was killed by signal 9"):
        run_tasks(make_runner([], 2), [0, 1], die)
    assert capfd.readouterr() == ("", "")


def test_a_supervisor_whose_driver_stops_in_the_middle_of_a_message_ends_quietly(capfd):
    LAUNCHER.stop()  # A supervisor keeps the standard error that it was started with.
    process, connection = LAUNCHER.start()
    os.write(connection.fileno(), b"\0")
    connection.close()
    assert process.wait(timeout=60) == 0
    assert capfd.readouterr() == ("", "")


DRIVER = """
import sys, time, apache_beam as beam
from models.errors import UserError
from runners import make_runner
runner = make_runner([], int(sys.argv[1]))
def work(task):
    print("working", flush=True)
    time.sleep(3600)
try:
    runner.run("nap", lambda p: p | runner.spread([0, 1]) | beam.Map(work))
except UserError as error:
    sys.exit(str(error))
"""


INTERRUPTED = "Interrupted during 'nap'. Run the same command again to resume.\n"


def stop_driver(workers, stop, **environment):
    """Signals the driver once it prints. Gives its standard error, and the processes that it had then."""
    with subprocess.Popen(
        [sys.executable, "-c", DRIVER, str(workers)],
        cwd=Path(__file__).parents[2],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        try:
            assert driver.stdout.readline().startswith("working")
            family = psutil.Process(driver.pid).children(recursive=True)
            # A terminal sends Ctrl-C to the whole group.
            (os.killpg if stop == "SIGINT" else os.kill)(driver.pid, signal.Signals[stop])
            _, errors = driver.communicate(timeout=60)
        finally:
            driver.kill()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    return errors, family


@pytest.mark.parametrize(("workers", "stop"), [(2, "SIGINT"), (2, "SIGTERM"), (2, "SIGKILL"), (1, "SIGINT")])
def test_stopping_the_driver_leaves_no_process(workers, stop):
    errors, family = stop_driver(workers, stop)
    assert len(family) == (4 if workers == 2 else 0)
    assert errors == ("" if stop == "SIGKILL" else INTERRUPTED)


# Holds the supervisor in its first fork hook until it is told to end. Python drops what a hook raises.
SLOW_FORK = """
import os, signal
def hold(forks=[]):
    forks.append(1)
    if len(forks) == 1:
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake)
        print("working", flush=True)
        os.read(woken, 1)
os.register_at_fork(after_in_parent=hold)
"""


def test_ctrl_c_ends_a_job_whose_workers_are_being_forked(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_FORK)
    errors, family = stop_driver(2, "SIGINT", PYTHONPATH=str(tmp_path))
    assert len(family) == 2  # the supervisor and the engine
    assert errors == INTERRUPTED


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--direct_num_worker=2"], "Did you mean --direct_num_workers?"),
        (["--window-days", "7"], "Did you mean --window_days?"),
        (["--runner=FlinkRuner"], "Did you mean FlinkRunner?"),
        (["--direct_num_workers=two"], "invalid int value: 'two'"),
        (["--direct_num_workers=-1"], "must be 0"),
        (["news.csv"], "Unexpected argument 'news.csv'"),
    ],
)
def test_bad_flags_are_refused(args, message):
    with pytest.raises(UserError) as caught:
        make_runner(args, own_flags=["--window_days"])
    assert message in str(caught.value)


def test_worker_count_follows_the_flag_or_the_cores():
    assert make_runner(["--direct_num_workers", "1"]).workers == 1
    assert make_runner(["--runner=DirectRunner"]).workers == usable_cores()


def test_cores_are_capped_by_the_quota_of_a_parent_group(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "self").write_text("0::/a/b\n")
    (tmp_path / "a/b/cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path, tmp_path / "self") == 8
    (tmp_path / "a/cpu.max").write_text("250000 100000\n")
    assert usable_cores(tmp_path, tmp_path / "self") == 3


def test_beam_without_its_google_extra_makes_no_noise(tmp_path):
    (tmp_path / "apitools.py").write_text("raise ImportError")
    script = (
        "from runners import make_runner; runner = make_runner([], 2); import apache_beam as beam; "
        "runner.run('job', lambda pipeline: pipeline | beam.Create([1]))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
