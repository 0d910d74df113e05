"""What the speed benchmarks share: a new process for each measurement, and one results file."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

SPEED = Path(__file__).parent / "results" / "speed.json"
WORKER = "--worker"
WARM_UP = ["A first sentence warms the pipeline up.", "Y otra más."] * 8


class Run(NamedTuple):
    output: bytes
    seconds: float
    peak_memory_mb: int


def run(command: list[Any], given: bytes = b"") -> Run:
    """A child starts with its parent's peak memory, so the parent should stay small.

    Of a command with several processes, the memory is that of the largest.
    """
    # It would hold torch to one core, but not ONNX Runtime.
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, **pipes) as process:
        process.stdin.write(given)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    # Linux counts kilobytes, macOS bytes.
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(output, time.perf_counter() - start, round(usage.ru_maxrss * unit / 1e6))


def call_apart(function: Any, *arguments: Any, python: str = sys.executable) -> tuple[Any, int]:
    """The result of a function of the running script, from a new process, and its peak memory."""
    job = json.dumps([function.__name__, arguments], default=str).encode()
    done = run([python, sys.argv[0], WORKER], job)
    return json.loads(done.output.splitlines()[-1]), done.peak_memory_mb


def dispatch(main: Any) -> None:
    """Run a script's `main`, or the function that `call_apart` asks for."""
    if sys.argv[1:] == [WORKER]:
        name, arguments = json.load(sys.stdin)
        print("\n" + json.dumps(main.__globals__[name](*arguments)))
    else:
        main()


def processor() -> str:
    """Its name, and on x86 whether it has instructions for int8 products."""
    file = Path("/proc/cpuinfo")
    info = file.read_text() if file.exists() else ""
    if found := re.search(r"model name\s*: (.*)", info):
        return f"{found[1]}, {'with' if 'vnni' in info else 'without'} VNNI"
    return platform.processor()


def read_results(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text()) if path.exists() else {}


def update_results(path: Path, results: dict[str, Any]) -> None:
    path.write_text(json.dumps(read_results(path) | results, indent=2) + "\n")


def record_part(path: Path, section: str, part: str, figures: dict[str, Any]) -> None:
    """Replace one part of a section, so that a run that stops keeps those that it finished."""
    earlier = read_results(path).get(section, {})
    update_results(path, {section: earlier | {"processor": processor(), part: figures}})
