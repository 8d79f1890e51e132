"""How many cores this process may really use."""

import math
import os
from pathlib import Path


def usable_cores(cgroups: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The CPU affinity, capped by the tightest quota of this process's control group and its parents."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = [_words(cgroups / "cpu/cpu.cfs_quota_us") + _words(cgroups / "cpu/cpu.cfs_period_us")]  # v1
    group = Path(next((line[4:] for line in _words(membership) if line.startswith("0::/")), ""))
    limits += [_words(cgroups / folder / "cpu.max") for folder in (group, *group.parents)]  # v2
    quotas = [math.ceil(int(limit[0]) / int(limit[1])) for limit in limits if limit and limit[0].isdigit()]
    return min([cores, *quotas])


def _words(path: Path) -> list[str]:
    return path.read_text().split() if path.exists() else []
