"""BLAKE3 and Keccak-256, from their specifications. Short, and not fast."""

import struct

MASK32 = 2**32 - 1
MASK64 = 2**64 - 1

IV = [0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
      0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19]
SCHEDULE = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8]
QUARTERS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15),
            (0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
CHUNK_START, CHUNK_END, PARENT, ROOT = 1, 2, 4, 8


def compress(chain: bytes, block: bytes, counter: int, flags: int) -> bytes:
    v = [*struct.unpack("<8I", chain), *IV[:4], counter & MASK32, counter >> 32, len(block), flags]
    m = list(struct.unpack("<16I", block.ljust(64, b"\0")))
    for _ in range(7):
        for i, (a, b, c, d) in enumerate(QUARTERS):
            for word, first, second in ((m[2 * i], 16, 12), (m[2 * i + 1], 8, 7)):
                v[a] = (v[a] + v[b] + word) & MASK32
                v[d] = ((v[d] ^ v[a]) * (2**32 + 1) >> first) & MASK32
                v[c] = (v[c] + v[d]) & MASK32
                v[b] = ((v[b] ^ v[c]) * (2**32 + 1) >> second) & MASK32
        m = [m[i] for i in SCHEDULE]
    return struct.pack("<8I", *(v[i] ^ v[i + 8] for i in range(8)))


def blake3(data: bytes, first_chunk: int = 0, root: int = ROOT) -> bytes:
    chain = struct.pack("<8I", *IV)
    if len(data) > 1024:
        left = 1 << ((len(data) - 1).bit_length() - 1)
        children = (blake3(data[:left], first_chunk, 0)
                    + blake3(data[left:], first_chunk + left // 1024, 0))
        return compress(chain, children, 0, PARENT | root)
    for start in range(0, max(len(data), 1), 64):
        flags = CHUNK_START if start == 0 else 0
        if start + 64 >= len(data):
            flags |= CHUNK_END | root
        chain = compress(chain, data[start:start + 64], first_chunk, flags)
    return chain


def rotate(lane: int, bits: int) -> int:
    return (lane << bits | lane >> (64 - bits)) & MASK64


def keccak_f(a: list[int]) -> list[int]:
    register = 1
    for _ in range(24):
        c = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        d = [c[x - 1] ^ rotate(c[(x + 1) % 5], 1) for x in range(5)]
        a = [lane ^ d[i % 5] for i, lane in enumerate(a)]
        x, y, carried = 1, 0, a[1]
        for t in range(24):
            x, y = y, (2 * x + 3 * y) % 5
            carried, a[x + 5 * y] = a[x + 5 * y], rotate(carried, (t + 1) * (t + 2) // 2 % 64)
        a = [a[y + x] ^ (~a[y + (x + 1) % 5] & a[y + (x + 2) % 5])
             for y in range(0, 25, 5) for x in range(5)]
        for j in range(7):
            a[0] ^= (register & 1) << (2**j - 1)
            register = (register << 1) ^ (register >> 7) * 0x171
    return a


def keccak256(data: bytes) -> bytes:
    rate = 136
    padded = bytearray(data + b"\x01" + bytes(-(len(data) + 1) % rate))
    padded[-1] |= 0x80
    state = [0] * 25
    for lanes in struct.iter_unpack("<17Q", padded):
        state = keccak_f([a ^ b for a, b in zip(state, lanes)] + state[17:])
    return struct.pack("<4Q", *state[:4])
