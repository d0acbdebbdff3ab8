"""The work of scripts/verify-corpus. Fails if a JDK links a class before rewriting but not after."""

import collections
import concurrent.futures
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    PROGRAMS,
    all_jdks,
    compile_java,
    files_under,
    make_jar,
    prfinstrument,
    run,
    verify,
)

JARS_A_JVM = 60


def debian_jars():
    folders = (
        DEBIAN_JARS,
        Path("/usr/share/kotlin"),
        Path("/usr/share/jruby"),
        *Path("/usr/share").glob("scala*"),
    )
    return sorted({path.resolve() for folder in folders for path in folder.rglob("*.jar") if path.exists()})


def jdk_jars(jdk, work):
    if jdk.version == 8:
        # rt.jar comes last. Until its loader is collected, that loader's constraints keep the JVM from
        # loading its own copies of some classes, which the next JAR may need.
        return [path for name in ("nashorn.jar", "tools.jar", "rt.jar") for path in jdk.home.rglob(name)]
    modules = work / f"jdk{jdk.version}"
    run(jdk.home / "bin/jimage", "extract", "--dir", modules, jdk.home / "lib/modules", timeout=600)
    return [make_jar(f"{module}.jar", files_under(module)) for module in sorted(modules.iterdir())]


def rewrite(jars, work, totals, options):
    pairs = []
    for jar in jars:
        out = work / f"{totals['jars tried']}.jar"
        totals["jars tried"] += 1
        command = jar, out, "-c", "/dev/stdin", "--constructors", "--summary", "-", *options
        summary = json.loads(prfinstrument(*command, input=EVERYTHING, status=None).stdout)
        if summary["status"] == "done":
            pairs.append((jar, out))
            totals.update(jars=1, classes=summary["traced_classes"], methods=summary["traced_methods"])
            totals.update({"built-in points": summary["built_in_points"]})
            reasons = (f["message"] for f in summary["findings"] if f["kind"] == "untraced_method")
            totals.update(
                "left out: " + re.split("is not traced: |built-in probes: |;| at offset", reason)[1]
                for reason in reasons
            )
        elif "no method of" not in summary["error"]:
            sys.exit(f"{jar}: {summary['error']}")
    return pairs


def main(options):
    with tempfile.TemporaryDirectory() as folder, concurrent.futures.ThreadPoolExecutor(
        os.cpu_count()
    ) as pool:
        work = Path(folder)
        verifier = compile_java(PROGRAMS / "verifier", work / "verifier")
        totals = collections.Counter()
        libraries = debian_jars()
        shared = rewrite(libraries, work, totals, options)
        failed = False
        for jdk in all_jdks():
            pairs = shared + rewrite(jdk_jars(jdk, work), work, totals, options)
            batches = [pairs[start : start + JARS_A_JVM] for start in range(0, len(pairs), JARS_A_JVM)]
            results = list(pool.map(lambda batch: verify(jdk, verifier, batch, libraries), batches))
            changes = [change for _, some in results for change in some]
            linked = sum(count for count, _ in results)
            print(
                *changes,
                f"JDK {jdk.version}: {linked} classes linked before, {len(changes)} are worse after",
                sep="\n",
                flush=True,
            )
            failed |= bool(changes) or not linked
        print("Rewritten:", *(f"{count} {what}" for what, count in totals.items()), sep="\n  ")
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
