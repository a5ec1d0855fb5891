"""Kernel source: each thread's memory of recent results, by the place that computed them and the words that it read.

`recall` gives the result or MISSING. After MISSING, the caller computes the result and passes it through `remember`.
Keys are compared whole, and a new entry replaces whatever had its place. An entry also keeps whether computing it
raised a doubt, so that a proof of symmetry sees every doubt each time.
"""

from verifier.kernel.language import I64, folded_product, inlined, unsigned_shift
from verifier.kernel.tables import NAME_BITS, ODD_A, ODD_B, ODD_C
from verifier.kernel.threads import own, reserve

MISSING = 1 << 40
FIRST_FICKLE_SITE = 64  # the sites below are always remembered; the others only while that pays
PATIENCE = 20_000  # a site is given up when its misses exceed twice its hits by this many
TABLE_BITS = 20  # bytes in each of the three tables, for entries of 2, 4 and 8 quadwords
MEMO_BYTES = 3 << TABLE_BITS
_DOUBTED = 1 << 31
_FRAME = 32  # on the scratch stack after the key: the entry, the site, the doubts so far, and the key's address


def _pair(a: int, b: int) -> int:
    return a << 32 | b & NAME_BITS


@inlined
def recall2(site: int, a: int, b: int) -> int:
    return _recall(site, 0, _pair(a, b), 0, 0, 0)


@inlined
def recall6(site: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    return _recall(site, 1, _pair(a, b), _pair(c, d), _pair(e, f), 0)


def start_key(a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int) -> int:
    """The first 8 words of a key of 14. They wait above the top of the scratch stack, for `recall14`."""
    key = reserve(56)
    I64[key + 24], I64[key + 32], I64[key + 40], I64[key + 48] = _pair(a, b), _pair(c, d), _pair(e, f), _pair(g, h)
    own.scratch = key
    return key + 24


def recall14(site: int, rest: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    return _recall(site, 2, _pair(a, b), _pair(c, d), _pair(e, f), rest)


def recall_nothing() -> int:
    return _miss(0, 0, reserve(_FRAME))


@inlined
def _recall(site: int, table: int, a: int, b: int, c: int, rest: int) -> int:
    credit = own.credits + 8 * site
    if site >= FIRST_FICKLE_SITE and I64[credit] < -PATIENCE:
        return recall_nothing()
    mixed = a * ODD_A + site * ODD_C
    if table:
        mixed += folded_product(b ^ ODD_B, c ^ ODD_C)
    if table == 2:
        mixed += folded_product(I64[rest] ^ ODD_A, I64[rest + 8] ^ ODD_B)
        mixed += folded_product(I64[rest + 16] ^ ODD_C, I64[rest + 24] ^ ODD_A)
    index = unsigned_shift(folded_product(mixed, ODD_B), 32) & (1 << TABLE_BITS - 4 - table) - 1
    entry = own.memos + (table << TABLE_BITS) + (index << 4 + table)
    head = I64[entry]
    difference = head & (_DOUBTED - 1) ^ site | I64[entry + 8] ^ a
    if table:
        difference |= I64[entry + 16] ^ b | I64[entry + 24] ^ c
    if table == 2:
        difference |= I64[entry + 32] ^ I64[rest] | I64[entry + 40] ^ I64[rest + 8]
        difference |= I64[entry + 48] ^ I64[rest + 16] | I64[entry + 56] ^ I64[rest + 24]
    if site >= FIRST_FICKLE_SITE:
        I64[credit] = I64[credit] - 1 if difference else min(I64[credit] + 2, PATIENCE)
    if not difference:
        own.doubts += head >> 31 & 1
        return head >> 32
    key = reserve((16 << table) - 8 + _FRAME)
    I64[key] = a
    if table:
        I64[key + 8], I64[key + 16] = b, c
    return _miss(entry, site, key)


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
