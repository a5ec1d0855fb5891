"""Kernel source: each thread's memory of recent results, by the place that computed them and the words that it read.

`recall` gives the result or MISSING. After MISSING, the caller computes the result and passes it through `remember`.
Keys are compared whole, and a new entry replaces whatever had its place. An entry also keeps whether computing it
raised a doubt, so that a proof of symmetry sees every doubt each time.
"""

from verifier.kernel.language import I64, folded_product, unsigned_shift
from verifier.kernel.tables import NAME_BITS, ODD_A, ODD_B, ODD_C
from verifier.kernel.threads import own, reserve

MISSING = 1 << 40
FIRST_FICKLE_SITE = 64  # the sites below are always remembered; the others only while that pays
PATIENCE = 20_000  # a site is given up when its misses exceed twice its hits by this many
TABLE_BITS = 21  # bytes in each of the three tables, for entries of 2, 4 and 8 quadwords
MEMO_BYTES = 3 << TABLE_BITS
_DOUBTED = 1 << 31
_FRAME = 32  # on the scratch stack after the key: the entry, the site, the doubts so far, and the key's address


def _pair(a: int, b: int) -> int:
    return a << 32 | b & NAME_BITS


def recall2(site: int, a: int, b: int) -> int:
    key = reserve(8 + _FRAME)
    I64[key] = _pair(a, b)
    return _recall(site, key, 0)


def recall6(site: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    key = reserve(24 + _FRAME)
    I64[key], I64[key + 8], I64[key + 16] = _pair(a, b), _pair(c, d), _pair(e, f)
    return _recall(site, key, 1)


def start_key(a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int) -> int:
    """The first 8 words of a key of 14."""
    key = reserve(56 + _FRAME)
    I64[key], I64[key + 8], I64[key + 16], I64[key + 24] = _pair(a, b), _pair(c, d), _pair(e, f), _pair(g, h)
    return key


def recall14(site: int, key: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    I64[key + 32], I64[key + 40], I64[key + 48] = _pair(a, b), _pair(c, d), _pair(e, f)
    return _recall(site, key, 2)


def recall_nothing() -> int:
    return _miss(0, 0, reserve(_FRAME))


def _recall(site: int, key: int, table: int) -> int:
    credit, length = own.credits + 8 * site, (16 << table) - 8
    if I64[credit] < -PATIENCE and site >= FIRST_FICKLE_SITE:
        return _miss(0, site, key)
    mixed = site * ODD_C
    for offset in range(0, length, 8):
        mixed = folded_product(I64[key + offset] ^ mixed, ODD_A)
    entry = own.memos + (table << TABLE_BITS) + (unsigned_shift(mixed * ODD_B, 68 - TABLE_BITS + table) << 4 + table)
    head = I64[entry]
    difference = head & (_DOUBTED - 1) ^ site
    for offset in range(0, length, 8):
        difference |= I64[entry + 8 + offset] ^ I64[key + offset]
    if difference:
        I64[credit] -= 1
        return _miss(entry, site, key)
    I64[credit] = min(I64[credit] + 2, PATIENCE)
    own.doubts += head & _DOUBTED != 0
    own.scratch = key
    return head >> 32


def _miss(entry: int, site: int, key: int) -> int:
    frame = own.scratch - _FRAME
    I64[frame], I64[frame + 8], I64[frame + 16], I64[frame + 24] = entry, site, own.doubts, key
    return MISSING


def remember(result: int) -> int:
    """The result is a word."""
    frame = own.scratch - _FRAME
    entry, key = I64[frame], I64[frame + 24]
    if entry:
        I64[entry] = result << 32 | I64[frame + 8] | (_DOUBTED if own.doubts != I64[frame + 16] else 0)
        for offset in range(0, frame - key, 8):
            I64[entry + 8 + offset] = I64[key + offset]
    own.scratch = key
    return result
