"""This side of the exchange that ../src/peers/script.ts describes, for libraries in Python.

A program takes a workload's arguments by name and gives the step that is timed. The step gives the outputs.
"""

import contextlib
import json
import math
import sys
import time


def say(**reply):
    print(json.dumps(reply), flush=True)


@contextlib.contextmanager
def starting():
    """Reports a library that is not installed, or finds no GPU, as missing."""
    try:
        yield
    except Exception as error:
        say(missing=f"{type(error).__name__}: {error}"[:200])
        sys.exit()


def time_batches(step, wait, request):
    def time_of_one(repeats):
        start = time.perf_counter()
        for _ in range(repeats):
            step()
        wait()
        return (time.perf_counter() - start) * 1000 / repeats

    repeats = 1
    for _ in range(request["warmUps"]):
        repeats = min(math.ceil(request["batchMs"] / time_of_one(repeats)), request["maxRepeats"])
    return [time_of_one(repeats) for _ in range(request["runs"])]


def run_round(request, program, upload, download, wait):
    import numpy

    arrays = request["arrays"]
    resident = {name: upload(numpy.fromfile(file["path"], file["type"])) for name, file in arrays.items()}
    step = program(**request["numbers"], **resident)
    for name, result in step().items():
        download(result).astype(arrays[name]["type"]).tofile(request["results"][name])
    return time_batches(step, wait, request)


def serve(description, programs, upload, download, wait):
    say(description=description, workloads=list(programs))
    for line in sys.stdin:
        request = json.loads(line)
        try:
            say(milliseconds=run_round(request, programs[request["workload"]], upload, download, wait))
        except Exception as error:
            say(error=f"{type(error).__name__}: {error}"[:600])
