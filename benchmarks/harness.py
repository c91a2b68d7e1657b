"""Timing, and the rows that results are reported in. Times are medians, in milliseconds."""

import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HEADER = "| Job | crosstile | Against | Its time | Ratio | Target |\n|---|--:|---|--:|---|---|"


def timed(work, budget=1.5, most=200):
    """After one run to warm up, repeat `work` for `budget` seconds, and at least three times."""
    work()
    times, deadline = [], time.perf_counter() + budget
    while len(times) < 3 or (time.perf_counter() < deadline and len(times) < most):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def timed_in_r(setup, work, repeats=5):
    """The time of R's `work`; None if R or a package that `setup` loads is not installed."""
    if not shutil.which("Rscript"):
        return None
    program = f"""suppressMessages({{{setup}}})
        once <- function() {{ start <- Sys.time(); {work}; as.numeric(Sys.time() - start, units = "secs") }}
        invisible(once()); cat("\\n", 1000 * median(replicate({repeats}, once())))"""
    done = subprocess.run(
        ["Rscript", "-e", 'source(file("stdin"))'], input=program, capture_output=True, text=True
    )
    if "there is no package" in done.stderr:
        return None
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split()[-1])


def r_table(table):
    """R source for a Table."""
    counts = ",\n".join(map(str, table.counts.ravel(order="F").tolist()))
    levels = ", ".join(f"`{v.name}` = c({', '.join(map(repr, v.labels))})" for v in table.variables)
    return f"as.table(array(c({counts}), c({', '.join(map(str, table.shape))}), list({levels})))"


def milliseconds(time):
    return f"{time:,.0f} ms" if time >= 10 else f"{time:.2g} ms"


@dataclass
class Row:
    """Ours against a peer. The target is to be `faster` times as fast, or to take `within` times as long."""

    job: str
    ours: float
    peer: str
    theirs: float | None
    faster: float | None = None
    within: float | None = None

    def __str__(self):
        if self.theirs is None:
            return f"| {self.job} | {milliseconds(self.ours)} | {self.peer} | not installed | | |"
        if self.within:
            ratio = self.ours / self.theirs
            outcome, target, met = f"{ratio:.2f}× as long", f"≤ {self.within:g}×", ratio <= self.within
        else:
            ratio = self.theirs / self.ours
            outcome, met = f"{ratio:,.1f}× as fast", ratio >= (self.faster or 0)
            target = f"≥ {self.faster:g}×" if self.faster else ""
        times = f"{milliseconds(self.ours)} | {self.peer} | {milliseconds(self.theirs)}"
        return f"| {self.job} | {times} | {outcome} | {target}{'' if met else ', **missed**'} |"


def peak_megabytes():
    """The most memory that this process has held. Linux only: getrusage would count a parent's too."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def in_fresh_python(program):
    """What `program` prints, when a new interpreter runs it in the checkout."""
    line = [sys.executable, "-c", program]
    return subprocess.run(
        line, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True, check=True
    ).stdout
