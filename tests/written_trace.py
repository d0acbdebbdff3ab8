"""Writes a trace's tables by docs/trace-format.md, for figures and damage that no JVM gives on demand."""

import collections
import struct
import zlib

MS = 1_000_000
SALT, BLOCK, ROOT = 0x5A17, 1 << 16, 1
PATH, TALLY, STACK_FRAME = 8, 9, 10
RUNNING, WAITING = 0, 3


class WrittenTrace:
    """A path or stack is names with spaces between. In a stack, ~m is not timed, and a.B.c is untraced.
    /x is a request."""

    def __init__(self, call_cost=0, inner_cost=0):
        self.costs = call_cost, inner_cost
        self.records, self.keys, self.nodes = [], {}, {}
        self.paths = collections.defaultdict(lambda: [0] * 9)
        self.samples = collections.defaultdict(lambda: [0] * 6)

    def record(self, kind, key, *words, text=b""):
        body = struct.pack(f"<{len(words)}Q", *words) + text + bytes(-len(text) % 8)
        self.records.append(struct.pack("<HHI", kind, 1 + len(body) // 8, key) + body)

    def key(self, name):
        if name not in self.keys:
            key = self.keys[name] = len(self.keys) + 2
            kind, text = (7, name) if "." in name else (1, f"A,ae00,ID,p/A.{name}.()V")
            text = f"A,8000:8001:r,web,\n\n{name}" if name.startswith("/") else text
            checked = struct.pack("<HHq", kind, len(text), -1) + text.encode()
            self.record(1, key, text=struct.pack("<I", zlib.crc32(checked) ^ key) + checked)
        return self.keys[name]

    def node(self, kind, text):
        node = ROOT
        for name in text.split():
            node = self.nodes.setdefault((kind, node, name), len(self.nodes) + 2)
        return node

    def calls(self, path, calls, self_time, rest=(0, 0), paused=0, delay=0):
        """Adds to the path and to the rows of its methods."""
        self.paths[self.node(PATH, path)] = [calls, self_time, 0, 0, 0, *rest, paused, delay]
        *callers, method = path.split()
        for name in {*callers, method}:
            self.record(2, self.key(name), self_time + rest[1], *[0] * 12)
        self.record(2, self.key(method), 0, 0, self_time, 0, 0, 0, 0, calls, *[0] * 5)

    def sampled(self, stack, count, state=RUNNING):
        figures = self.samples[self.node(STACK_FRAME, stack)]
        figures[0], figures[1 + state] = count, count * 10 * MS

    def mute(self, method):
        self.record(7, self.key(method), 0, 1)

    def content(self):
        self.record(PATH, 0, ROOT, *[0] * 9)
        self.record(STACK_FRAME, 0, ROOT, *[0] * 7)
        for (kind, parent, name), node in reversed(self.nodes.items()):
            is_timed = not name.startswith("~") and "." not in name
            words = self.paths[node] if kind == PATH else [is_timed, *self.samples[node]]
            self.record(kind, self.key(name.lstrip("~")), node | parent << 32, *words)
        bodies = [bytearray()]
        for record in self.records:
            if len(bodies[-1]) + len(record) > BLOCK - 64:
                bodies.append(bytearray())
            bodies[-1] += record
        start = struct.pack("<10Q", 2, ord("A"), SALT, 1000, 0, 1, 10 * MS, *self.costs, 0)
        counters = struct.pack("<6Q", 512 + BLOCK * len(bodies), 0, 0, 0, 1, len(bodies))
        parts = [(b"PRFTRACE" + start).ljust(128, b"\0"), counters.ljust(384, b"\0")]
        for number, body in enumerate(bodies):
            shape = BLOCK // 256 << 48 | 2 << 32
            check = ((shape | 512 + number * BLOCK) ^ SALT) * 0x9E3779B97F4A7C15 % 2**64 >> 32
            parts.append((struct.pack("<QQ48x", shape | check, number) + body).ljust(BLOCK, b"\0"))
        return b"".join(parts)
