"""MinHash over an article's clauses: a few numbers by which near-identical copies find each other."""

import re
import struct
from operator import eq
from zlib import crc32

BANDS, BAND_BYTES = 5, 12
MIN_CLAUSES = 3
NEAR_IDENTICAL = 0.6
SLOTS = BANDS * BAND_BYTES // 4
_CLAUSE = re.compile(r"[^.,;:!?\n。，；：！？0-9０-９]{8,}")  # Digits are left out: copies may differ in a figure.


def sketch(text: str) -> bytes:
    """Empty for a text that is too short to judge."""
    hashes = {crc32(clause.strip().encode()) for clause in _CLAUSE.findall(text, 0, 20_000)}
    if len(hashes) < MIN_CLAUSES:
        return b""
    # One pass: each hash falls into a slot, which keeps its least. An empty slot takes a minimum of its own.
    least = {each % SLOTS: each for each in sorted(hashes, reverse=True)}
    slots = (least.get(n) or min(map(crc32(bytes([n])).__xor__, hashes)) for n in range(SLOTS))
    return struct.pack(f"<{SLOTS}I", *slots)


def bands(sketched: bytes) -> list[int]:
    """Lookup keys. Near-identical texts very likely share one."""
    return [crc32(sketched[n : n + BAND_BYTES]) for n in range(0, len(sketched), BAND_BYTES)]


def are_near_identical(one: bytes, other: bytes) -> bool:
    return sum(map(eq, memoryview(one).cast("I"), memoryview(other).cast("I"))) >= NEAR_IDENTICAL * SLOTS
