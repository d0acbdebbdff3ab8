"""The measurement of bench/layers/run. Usage: measure.py [STARTS]

Both servers run at once and get short bursts of load in turn, so that a change in the machine's speed hits
both. They are started several times, because the JIT compiler makes one start faster than another.
"""

import contextlib
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Iterator

PATHS = "/orders", "/customers/7"
WARM_UP_SECONDS = 8
BURSTS = 8


@contextlib.contextmanager
def serve(war: str) -> Iterator[str]:
    folder = Path(f"{war}.home")
    folder.mkdir(exist_ok=True)
    command = ["java", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-jar", "../server.jar", f"../{war}"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as java:
        try:
            assert java.stdout
            yield "http://127.0.0.1:" + re.findall(r"\d+", java.stdout.readline())[0]
        finally:
            java.terminate()


def rate(address: str, seconds: int) -> float:
    output = subprocess.check_output(["wrk", "-t1", "-c8", f"-d{seconds}s", address], text=True)
    assert "Non-2xx" not in output, output
    return float(re.findall(r"Requests/sec: *(\S+)", output)[0])


def measure_one_start(rates: dict[str, list[tuple[float, float]]]) -> None:
    with serve("store.war") as original, serve("traced.war") as traced:
        for path in PATHS:
            for server in original, traced:
                rate(server + path, WARM_UP_SECONDS)
        for path in PATHS:
            for burst in range(BURSTS):
                order = (original, traced) if burst % 2 else (traced, original)
                measured = {server: rate(server + path, 1) for server in order}
                rates[path].append((measured[original], measured[traced]))


def main(starts: str = "3") -> None:
    rates: dict[str, list[tuple[float, float]]] = {path: [] for path in PATHS}
    for _ in range(int(starts)):
        measure_one_start(rates)
    for path, pairs in rates.items():
        low, middle, high = statistics.quantiles([after / before for before, after in pairs])
        original = statistics.median(before for before, _ in pairs)
        spread = f"quartiles {low:.3f} to {high:.3f}"
        print(f"{path:14} {original:6.0f} requests/s; traced {middle:.3f} of that ({spread})")


if __name__ == "__main__":
    main(*sys.argv[1:])
