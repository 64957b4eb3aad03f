"""Layouts, shapes and security: docs/protocol.md and docs/security.md."""

import math
from collections import Counter
from typing import NamedTuple

from algebra import P
from formats import (ADD, FIRST, LAST, MAIN, MULTIPLY, OPTIONAL, PREPROCESSED, REQUIRED, SPLIT,
                     Interaction, Key, Statement, Table, require)


class Layout:
    def __init__(self, table: Table) -> None:
        degrees: list[int] = []
        for kind, a, b in table.nodes:
            if kind < ADD:
                degrees.append(int(kind >= MAIN))
            else:  # capped, since anything above 17 is refused
                degrees.append(min(degrees[a] + degrees[b], 99) if kind == MULTIPLY
                               else max(degrees[a], degrees[b]))
        d0 = max([2] + [degrees[node] + (rows in (FIRST, LAST))
                        for rows, node in table.constraints])

        self.degree = d0
        self.groups: list[list[Interaction]] = []
        top = bottom = 0
        for each in table.interactions:
            n, d = degrees[each.multiplicity], max(degrees[node] for node in each.nodes)
            top, bottom = max(top + d, n + bottom), bottom + d
            if not self.groups or max(top, bottom + 1) > max(d0, 3):
                self.groups.append([])
                top, bottom = n, d
            self.groups[-1].append(each)
            self.degree = max(self.degree, top, bottom + 1)
        require(self.degree <= 17, "a degree is too high")

        self.preprocessed = range(table.preprocessed)
        self.main = range(self.preprocessed.stop, self.preprocessed.stop + table.main)
        self.aux = range(self.main.stop, self.main.stop + 3 * len(self.groups))
        self.quotient = range(self.aux.stop, self.aux.stop + 3 * (self.degree - 1))
        self.width = self.quotient.stop
        self.read_by = {MAIN: self.main, PREPROCESSED: self.preprocessed}
        self.opened_next = set(self.aux[-3:]) | {
            self.read_by[kind][a] for kind, a, b in table.nodes if kind in self.read_by and b == 1}


class Instance(NamedTuple):
    table_id: int
    height: int
    table: Table
    layout: Layout


# By height: the instance and the column of each cell of a row.
Tree = dict[int, list[tuple[int, int]]]


class Shape:
    def __init__(self, instances: list[Instance]) -> None:
        for each in instances:
            require(each.table.height in (0, each.height), "a table has the wrong height")
            require(all(len(values) <= each.height for values in each.table.periodic),
                    "a table is shorter than its period")
        for a, b in zip(instances, instances[1:]):
            require(a.table_id < b.table_id or a.table is b.table and a.table.presence == SPLIT,
                    "instances are repeated or out of order")
        require(sum(each.layout.width for each in instances) <= 2**24, "a shard is too wide")
        self.instances = instances
        self.heights = sorted({each.height for each in instances}, reverse=True)

        self.final = min(128, self.heights[-1])
        self.layers: list[tuple[int, int]] = []  # rows and arity
        n = self.heights[0]
        while n > self.final:
            arity = min(16, n // max([self.final] + [h for h in self.heights if h < n]))
            self.layers.append((n, arity))
            n //= arity

    def tree(self, columns: dict[int, range]) -> Tree:
        tree: Tree = {}
        for instance, some in columns.items():
            for column in some:
                tree.setdefault(self.instances[instance].height, []).append((instance, column))
        return tree

    def trees(self) -> list[Tree]:
        layouts = list(enumerate(each.layout for each in self.instances))
        return [self.tree({i: layout.main for i, layout in layouts}),
                self.tree({i: layout.aux for i, layout in layouts}),
                self.tree({i: layout.quotient for i, layout in layouts}),
                *(self.tree({i: layout.preprocessed}) for i, layout in layouts
                  if layout.preprocessed)]


def check_instances(key: Key, statement: Statement, instances: list[Instance]) -> None:
    counts = Counter(each.table_id for each in instances)
    for table_id, table in enumerate(key.tables):
        require(table.presence != REQUIRED or counts[table_id] == 1, "a required table")
        require(table.presence != OPTIONAL or counts[table_id] <= 1, "a repeated table")
    traffic = sum(abs(message.multiplicity) for message in statement.messages)
    traffic += sum(each.height * use.bound for each in instances for use in each.table.interactions)
    require(traffic < P, "multiplicities could wrap around")


def grinding_bits(key: Key) -> int:
    return min(20, key.bits // 5)


def bits_per_query(key: Key) -> float:
    return -math.log2((1 + 1 / key.blowup) / 2)


def query_count(key: Key) -> int:
    return math.ceil((key.bits - grinding_bits(key)) / bits_per_query(key))


def security_bits(key: Key, statement: Statement, shapes: list[Shape]) -> float:
    radius = (key.blowup - 1) / 2  # delta * B
    fractions = len(statement.messages)
    bad: list[float] = [1]
    for shape in shapes:
        for _, n, table, layout in shape.instances:
            fractions += n * len(table.interactions)
            bad += [len(table.constraints) + len(layout.groups), (layout.degree + 1) * (n + 1)]
        for n in shape.heights:
            width = sum(each.layout.width for each in shape.instances if each.height == n)
            bad.append((radius * n + 1) * (2 * width - 1))
        bad += [(radius * n / arity + 1) * arity for n, arity in shape.layers]
    bad.append(2 * fractions * max(key.buses, default=0))
    return min(3 * math.log2(P) - math.log2(max(bad)),
               grinding_bits(key) + query_count(key) * bits_per_query(key), 128)
