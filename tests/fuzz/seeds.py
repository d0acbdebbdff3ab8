"""Writes a fuzz target's first inputs. Usage: seeds.py TARGET FOLDER"""

import io
import struct
import sys
import zipfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))

from written_trace import MS, WrittenTrace  # noqa: E402


def classes():
    for name in "guava", "h2", "commons-lang3":
        with zipfile.ZipFile(f"/usr/share/java/{name}.jar") as jar:
            small = [i for i in jar.infolist() if i.filename.endswith(".class") and i.file_size < 5000]
            for entry in small[::8]:
                content = jar.read(entry)
                yield content
                yield content[:6] + struct.pack(">H", 49) + content[8:]
                yield content[:6] + struct.pack(">H", 99) + content[8:]


def rules():
    return (path.read_bytes() for path in (ROOT / "examples").rglob("*.cfg"))


def image(order, compressed):
    strings = b"\0m\0p\0A\0class\0zip\0"
    resource = content = b"\xca\xfe\xba\xbe" * 8
    if compressed:
        packed = zlib.compress(content)
        resource = struct.pack(order + "IQQIIB", 0xCAFEFAFA, len(packed), len(content), 13, 0, 1) + packed
    values = [1, 3, 5, 7, 0, len(resource) if compressed else 0, len(content)]
    location = b"".join(bytes([kind << 3, value]) for kind, value in enumerate(values, 1)) + b"\0"
    header = struct.pack(order + "9I", 0xCAFEDADA, 1 << 16, 0, 1, 1, len(location), len(strings), 0, 0)
    return header + location + strings + resource


def images():
    return (image(order, compressed) for order in "<>" for compressed in (False, True))


def archives():
    for prefix in b"", b"#!/bin/sh\n":
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            out = io.BytesIO()
            with zipfile.ZipFile(out, "w", method) as jar:
                manifest = "Class-Path: a.jar\r\n b.jar\r\n\r\nName: p/A.class\r\nSHA-256-Digest: x\r\n\r\n"
                jar.writestr("META-INF/MANIFEST.MF", manifest)
                jar.writestr("META-INF/A.SF", "signature")
                jar.writestr("META-INF/A.RSA", "block")
                with jar.open("p/A.class", "w", force_zip64=True) as entry:
                    entry.write(b"\xca\xfe\xba\xbe" * 8)
            yield prefix + out.getvalue()


def traces():
    trace = WrittenTrace(call_cost=100, inner_cost=40)
    trace.mute("m")
    for path in "p", "p t", "p m", "p m t", "p t p":
        trace.calls(path, 10, 20 * MS, rest=(1, MS), paused=MS, delay=1000)
    for stack in "p t", "p ~m j.List.forEach t", "p ~m java.lang.Object.wait", "~m", "p lost":
        trace.sampled(stack, 3)
    yield trace.content().rstrip(b"\0") + bytes(64)
    for path in (ROOT / "tests/fixtures").rglob("trace.prf"):
        content = path.read_bytes().rstrip(b"\0") + bytes(8)
        yield content
        yield content[:2048]
        yield content[:160] + struct.pack("<Q", 2) + content[168:]  # two recorders


def main(target, folder):
    seeds = {"class": classes, "rules": rules, "jimage": images, "archive": archives, "trace": traces}.get(
        target, list
    )
    for number, seed in enumerate(seeds()):
        (Path(folder) / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
