"""The measurement of bench/layers/run. Usage: measure.py [STARTS]

Both servers run at once and get short bursts of load in turn, so that a change in the machine's speed hits
both. They are started several times, because the JIT compiler makes one start faster than another.
"""

import contextlib
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

PATHS = "/orders", "/customers/7"
WARM_UP_SECONDS = 20
BURSTS = 10

Rates = dict[str, list[tuple[float, float]]]


@contextlib.contextmanager
def listening(folder: str, *arguments: str) -> Iterator[str]:
    """Runs a Java server, and gives the port that ends up in its first line."""
    Path(folder).mkdir(exist_ok=True)
    command = "java", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", *arguments
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as java:
        try:
            assert java.stdout
            yield re.findall(r"\d+", java.stdout.readline())[-1]
        finally:
            java.terminate()


def rate(port: str, path: str, seconds: int) -> float:
    command = "wrk", "-t1", "-c8", f"-d{seconds}s", f"http://127.0.0.1:{port}{path}"
    output = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in output, output
    return float(re.findall(r"Requests/sec: *(\S+)", output)[0])


def measure_one_start(place: str, database: str, rates: Rates) -> None:
    with contextlib.ExitStack() as stack:
        original, traced = (
            stack.enter_context(
                listening(name, f"-Ddatabase={database}{name}", "-jar", "../server.jar", f"../{name}.war")
            )
            for name in ("store", "traced")
        )
        for path in PATHS:
            for server in original, traced:
                rate(server, path, WARM_UP_SECONDS)
        for path in PATHS:
            for burst in range(BURSTS):
                order = (original, traced) if burst % 2 else (traced, original)
                measured = {server: rate(server, path, 1) for server in order}
                rates[f"{place}, {path}"].append((measured[original], measured[traced]))


def main(starts: str = "3") -> None:
    rates: Rates = defaultdict(list)
    h2 = "-Dh2.bindAddress=127.0.0.1 -cp /usr/share/java/h2.jar org.h2.tools.Server"
    for _ in range(int(starts)):
        measure_one_start("H2 in the JVM", "mem:", rates)
        with listening("h2", *h2.split(), "-tcp", "-tcpPort", "0", "-ifNotExists") as port:
            measure_one_start("H2 over TCP", f"tcp://127.0.0.1:{port}/mem:", rates)
    for case, pairs in rates.items():
        low, middle, high = statistics.quantiles([after / before for before, after in pairs])
        original = statistics.median(before for before, _ in pairs)
        spread = f"quartiles {low:.3f} to {high:.3f}"
        print(f"{case:28} {original:6.0f} requests/s; traced {middle:.3f} of that ({spread})")


if __name__ == "__main__":
    main(*sys.argv[1:])
