"""A second verifier, written from docs/protocol.md and docs/formats.md.

    verify.py MINIMUM_BITS KEY STATEMENT PROOF...

Prints a line for each proof, "accepted: BITS" or "rejected: REASON", and exits 1 if any is
rejected.
"""

import copy
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from algebra import P, Cubic, evaluate, interpolate_on_coset, inverse, lagrange, omega
from formats import (ADD, CONSTANT, MULTIPLY, PERIODIC, PUBLIC, SUBTRACT, Key, Reader, Rejected,
                     Statement, Words, read_statement, require)
from shape import (Instance, Layout, Shape, check_instances, grinding_bits, query_count,
                   security_bits)

Fraction = tuple[Cubic, Cubic]
Opening = dict[tuple[int, int, int], Words]  # by coset, height and row


class Transcript:
    def __init__(self, key: Key, reader: Reader) -> None:
        self.key = key
        self.reader = reader
        self.state = [0] * 4
        self.buffer: Words = []
        self.counter = 0

    def absorb(self, words: Words) -> Words:
        self.buffer += words
        return words

    def fork(self, shard: int) -> "Transcript":
        fork = copy.copy(self)
        fork.buffer = [*self.buffer, shard]
        return fork

    def draw_word(self) -> int:
        if self.buffer:
            self.state = self.key.hash([0, *self.state, *self.buffer])
            self.buffer, self.counter = [], 0
        block, index = divmod(self.counter, 4)
        self.counter += 1
        return self.key.hash([1, *self.state, block])[index]

    def draw_element(self) -> int:
        while (word := self.draw_word()) >= P:
            pass
        return word

    def draw_cubic(self) -> Cubic:
        return Cubic(self.draw_element(), self.draw_element(), self.draw_element())

    def number(self, minimum: int, maximum: int) -> int:
        return self.absorb([self.reader.number(minimum, maximum)])[0]

    def cubic(self) -> Cubic:
        return Cubic(*self.absorb(self.reader.elements(3)))

    def commitment(self, has_columns: bool = True) -> Words:
        return self.absorb(self.reader.take(4 * self.key.blowup if has_columns else 0))


class Buses:
    def __init__(self, transcript: Transcript) -> None:
        self.alpha = transcript.draw_cubic()
        self.beta = transcript.draw_cubic()

    def fraction(self, bus: int, values: Sequence[Cubic], multiplicity: Cubic) -> Fraction:
        return multiplicity, evaluate([self.alpha + bus, *values], self.beta)


def add_fractions(fractions: Iterable[Fraction]) -> Fraction:
    top, bottom = Cubic(0), Cubic(1)
    for n, d in fractions:
        top, bottom = top * d + n * bottom, bottom * d
    return top, bottom


def read_opening(key: Key, reader: Reader, widths: dict[int, int], roots: Words,
                 queries: set[tuple[int, int]]) -> Opening:
    opening: Opening = {}
    for coset in sorted({coset for coset, _ in queries}) if widths else []:
        rows = [row for c, row in queries if c == coset]
        for height in sorted(widths, reverse=True):
            for r in sorted({row % height for row in rows}):
                opening[coset, height, r] = reader.elements(widths[height])
        m = max(widths)
        nodes = {r: key.hash(opening[coset, m, r]) for r in {row % m for row in rows}}
        while m := m // 2:
            parents = {row % m for row in rows}
            for sibling in sorted((parents | {r + m for r in parents}) - nodes.keys()):
                nodes[sibling] = reader.take(4)
            nodes = {r: key.hash(nodes[r] + nodes[r + m] + opening.get((coset, m, r), []))
                     for r in parents}
        require(nodes[0] == roots[4 * coset:4 * coset + 4], "an opening does not match its root")
    return opening


class Shard:
    """Steps 5 to 12 of the transcript, and the checks on what they read."""

    def __init__(self, shape: Shape, main: Words, transcript: Transcript) -> None:
        self.key = key = transcript.key
        self.shape = shape
        instances = shape.instances

        aux = transcript.commitment(any(each.layout.groups for each in instances))
        self.totals = [transcript.cubic() if each.layout.groups else Cubic() for each in instances]
        self.mu = transcript.draw_cubic()
        quotient = transcript.commitment()
        self.z = Cubic()
        while self.z.c1 == self.z.c2 == 0:
            self.z = transcript.draw_cubic()
        self.opened = [{(column, on_next): transcript.cubic() for column in range(layout.width)
                        for on_next in range(2 if column in layout.opened_next else 1)}
                       for *_, layout in instances]
        self.gamma = transcript.draw_cubic()
        layers = [(transcript.commitment(), transcript.draw_cubic()) for _ in shape.layers]
        self.zetas = [zeta for _, zeta in layers]
        self.final = [transcript.cubic() for _ in range(shape.final)]
        seed = [transcript.draw_word() for _ in range(4)]
        work = key.hash([*seed, transcript.number(0, 2**64 - 1)])[0]
        require(work % 2**grinding_bits(key) == 0, "the proof of work is wrong")
        words = [transcript.draw_word() for _ in range(query_count(key))]
        self.queries = {(w % key.blowup, w // key.blowup % shape.heights[0]) for w in words}

        def read(widths: dict[int, int], roots: Words) -> Opening:
            return read_opening(key, transcript.reader, widths, roots, self.queries)

        commitments = [main, aux, quotient] + [
            key.commitments[each.table_id] for each in instances if each.table.preprocessed]
        self.trees = [(tree, read({n: len(row) for n, row in tree.items()}, roots))
                      for tree, roots in zip(shape.trees(), commitments)]
        self.layers = [read({n // k: 3 * k}, roots)
                       for (n, k), (roots, _) in zip(shape.layers, layers)]

    def check_constraints(self, index: int, statement: Statement, buses: Buses) -> None:
        _, n, table, layout = self.shape.instances[index]
        opened, z, g = self.opened[index], self.z, omega(n)

        def cubic_column(first: int, on_next: int = 0) -> Cubic:
            return evaluate([opened[first + i, on_next] for i in range(3)], Cubic(0, 1))

        nodes: list[Cubic] = []
        for kind, a, b in table.nodes:
            if kind == CONSTANT:
                nodes.append(Cubic(a))
            elif kind == PUBLIC:
                nodes.append(Cubic(statement.publics[a]))
            elif kind == PERIODIC:
                values = [Cubic(value) for value in table.periodic[a]]
                nodes.append(interpolate_on_coset(1, values, (z * g**b) ** (n // len(values))))
            elif kind == ADD:
                nodes.append(nodes[a] + nodes[b])
            elif kind == SUBTRACT:
                nodes.append(nodes[a] - nodes[b])
            elif kind == MULTIPLY:
                nodes.append(nodes[a] * nodes[b])
            else:
                nodes.append(opened[layout.read_by[kind][a], b])

        vanishing = z**n - 1
        selectors = [Cubic(1), z - inverse(g), vanishing / ((z - 1) * n),
                     vanishing / ((z * g - 1) * n)]
        terms = [nodes[node] * selectors[rows] for rows, node in table.constraints]
        claims = [cubic_column(first) for first in layout.aux[::3]]
        if claims:
            claims[-1] = (cubic_column(layout.aux[-3], 1) + self.totals[index] * inverse(n)
                          - sum(claims, Cubic()))
        for claim, group in zip(claims, layout.groups):
            top, bottom = add_fractions(
                buses.fraction(use.bus, [nodes[i] for i in use.nodes], nodes[use.multiplicity])
                for use in group)
            terms.append(claim * bottom - top)

        blowup = self.key.blowup
        points = [pow(7**(1 + j // blowup) * omega(blowup * n)**(j % blowup), n, P)
                  for j in range(layout.degree - 1)]
        quotient = lagrange(points, [cubic_column(first) for first in layout.quotient[::3]], z**n)
        require(evaluate(terms, self.mu) == vanishing * quotient, "constraints do not hold")

    def u(self, n: int, coset: int, row: int) -> int:
        return pow(omega(self.key.blowup * n), coset + self.key.blowup * (row % n), P)

    def deep(self, n: int, coset: int, row: int) -> Cubic:
        x = Cubic(7) * self.u(n, coset, row)
        cells = [each for tree, opening in self.trees if n in tree
                 for each in zip(tree[n], opening[coset, n, row % n])]
        terms = []
        for on_next, point in enumerate((self.z, self.z * omega(n))):
            over = Cubic(1) / (x - point)
            for (instance, column), cell in cells:
                claim = self.opened[instance].get((column, on_next))
                terms.append(Cubic() if claim is None else (Cubic(cell) - claim) * over)
        return evaluate(terms, self.gamma)

    def check_query(self, coset: int, row: int) -> None:
        value = self.deep(self.shape.heights[0], coset, row)
        for (n, k), zeta, opening in zip(self.shape.layers, self.zetas, self.layers):
            j, r = divmod(row % n, n // k)
            values = [Cubic(*opening[coset, n // k, r][i::k]) for i in range(k)]
            require(values[j] == value, "a FRI layer disagrees")
            value = interpolate_on_coset(self.u(n, coset, r), values, zeta)
            if n // k in self.shape.heights:
                value += zeta**k * self.deep(n // k, coset, row)
        require(evaluate(self.final, self.u(self.shape.final, coset, row)) == value,
                "the final polynomial disagrees")


def verify(key: Key, statement: Statement, proof: bytes, minimum_bits: int) -> float:
    """Returns the proof's bits of security, or raises Rejected."""
    def instance() -> Instance:
        table = transcript.number(0, len(key.tables) - 1)
        return Instance(table, 2**transcript.number(0, 28), key.tables[table], layouts[table])

    require(key.bits >= minimum_bits, "the key's security is below the minimum")
    layouts = [Layout(table) for table in key.tables]
    reader = Reader(proof)
    require(reader.header(b"spwproof") == key.parameters, "the parameters are not the key's")
    transcript = Transcript(key, reader)
    transcript.absorb(key.digest + statement.words + reader.words[:5])
    shapes = [Shape([instance() for _ in range(transcript.number(1, 2**12))])
              for _ in range(transcript.number(0, 2**16))]
    check_instances(key, statement, [each for shape in shapes for each in shape.instances])
    bits = security_bits(key, statement, shapes)
    require(bits >= key.bits, "the shapes give too little security")
    mains = [transcript.commitment(any(each.table.main for each in shape.instances))
             for shape in shapes]

    buses = Buses(transcript)
    total = Cubic()
    for index, (shape, main) in enumerate(zip(shapes, mains)):
        shard = Shard(shape, main, transcript.fork(index))
        for i in range(len(shape.instances)):
            shard.check_constraints(i, statement, buses)
        for coset, row in shard.queries:
            shard.check_query(coset, row)
        total = sum(shard.totals, total)
    reader.end()
    top, bottom = add_fractions(
        buses.fraction(bus, [Cubic(value) for value in values], Cubic(multiplicity % P))
        for bus, multiplicity, values in statement.messages)
    require(total * bottom + top == Cubic(), "buses do not balance")
    return bits


def main(minimum_bits: str, key_file: str, statement_file: str, *proof_files: str) -> int:
    status = 0
    for proof_file in proof_files:
        try:
            key = Key(Path(key_file).read_bytes())
            statement = read_statement(key, Path(statement_file).read_bytes())
            bits = verify(key, statement, Path(proof_file).read_bytes(), int(minimum_bits))
            print(f"accepted: {bits:.3f}")
        except Rejected as reason:
            print(f"rejected: {reason}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 4 else __doc__)
