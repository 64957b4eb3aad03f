"""Words, keys and statements: docs/formats.md."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from algebra import P
from hashes import blake3, keccak256

T = TypeVar("T")
Words = list[int]

OPTIONAL, REQUIRED, SPLIT, LOOKUP = range(4)
CONSTANT, PUBLIC, MAIN, PREPROCESSED, PERIODIC, ADD, SUBTRACT, MULTIPLY = range(8)
EVERY, TRANSITION, FIRST, LAST = range(4)


class Rejected(Exception):
    pass


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def to_words(data: bytes) -> Words:
    require(len(data) % 8 == 0, "not a whole number of words")
    return list(struct.unpack(f"<{len(data) // 8}Q", data))


class Reader:
    def __init__(self, data: bytes) -> None:
        self.words = to_words(data)
        self.position = 0

    def take(self, count: int) -> Words:
        self.position += count
        require(self.position <= len(self.words), "the input is truncated")
        return self.words[self.position - count:self.position]

    def elements(self, count: int) -> Words:
        words = self.take(count)
        require(all(word < P for word in words), "an element is not below p")
        return words

    def number(self, minimum: int, maximum: int) -> int:
        [word] = self.take(1)
        require(minimum <= word <= maximum, "a number is out of range")
        return word

    def index(self, count: int) -> int:
        return self.number(0, count - 1)

    def list_of(self, read: Callable[[], T], maximum: int = 2**31 - 1) -> list[T]:
        return [read() for _ in range(self.number(0, maximum))]

    def name(self) -> None:
        length = self.index(2**32)
        words = self.take((length + 7) // 8)
        require(length % 8 == 0 or words[-1] >> 8 * (length % 8) == 0, "a name's padding")

    def header(self, magic: bytes) -> tuple[int, int, int]:
        require(self.take(2) == [*to_words(magic), 1], "wrong magic or version")
        parameters = self.index(2), self.number(2, 8), self.number(1, 128)
        require(parameters[1] in (2, 4, 8), "wrong blowup")
        return parameters

    def end(self) -> None:
        require(self.position == len(self.words), "words left over")


class Node(NamedTuple):
    kind: int
    a: int
    b: int


class Interaction(NamedTuple):
    bus: int
    nodes: list[int]
    multiplicity: int
    bound: int


class Message(NamedTuple):
    bus: int
    multiplicity: int
    values: Words


def is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


class Table:
    def __init__(self, reader: Reader, publics: int, buses: Sequence[int]) -> None:
        def periodic() -> Words:
            reader.name()
            values = reader.elements(reader.number(1, min(2**16, self.height or 2**16)))
            require(is_power_of_two(len(values)), "a period is not a power of two")
            return values

        def constraint() -> tuple[int, int]:
            reader.name()
            return reader.index(4), node_index()

        def interaction() -> Interaction:
            bus = reader.index(len(buses))
            nodes = reader.list_of(node_index)
            require(len(nodes) == buses[bus], "a tuple is not as wide as its bus")
            return Interaction(bus, nodes, node_index(), reader.index(2**32))

        def node_index() -> int:
            return reader.index(len(self.nodes))

        reader.name()
        self.presence = reader.index(4)
        self.height = reader.number(0, 2**28)
        self.main = len(reader.list_of(reader.name, 2**16))
        self.preprocessed = len(reader.list_of(reader.name, 2**16))
        require(self.main + self.preprocessed > 0, "a table has no columns")
        require(is_power_of_two(self.height) or self.height == self.preprocessed == 0, "height")
        self.periodic = reader.list_of(periodic, 2**16)
        self.nodes: list[Node] = []
        limits = [(P, 1), (publics, 1), (self.main, 2), (self.preprocessed, 2),
                  (len(self.periodic), 2)]
        for earlier in range(reader.index(2**31)):
            kind = reader.index(8)
            a, b = limits[kind] if kind < ADD else (earlier, earlier)
            self.nodes.append(Node(kind, reader.index(a), reader.index(b)))
        self.constraints = reader.list_of(constraint)
        self.interactions = reader.list_of(interaction, 2**16)
        if self.presence == LOOKUP:
            answers = [self.nodes[i] for each in self.interactions for i in each.nodes]
            require(not self.constraints and self.main == len(self.interactions)
                    and all((node.kind, node.b) == (PREPROCESSED, 0) for node in answers),
                    "a lookup table is malformed")


class Key:
    def __init__(self, data: bytes) -> None:
        def bus() -> int:
            reader.name()
            return reader.number(1, 1024)

        reader = Reader(data)
        self.parameters = reader.header(b"spw-vkey")
        self.hash_id, self.blowup, self.bits = self.parameters
        self.publics = len(reader.list_of(reader.name))
        self.buses = reader.list_of(bus)
        self.tables = reader.list_of(lambda: Table(reader, self.publics, self.buses), 1024)
        require(len(self.tables) > 0, "no tables")
        self.commitments = [reader.take(4 * self.blowup if table.preprocessed else 0)
                            for table in self.tables]
        reader.end()
        self.digest = self.hash(reader.words)

    def hash(self, words: Words) -> Words:
        data = struct.pack(f"<{len(words)}Q", *words)
        return to_words(keccak256(data) if self.hash_id else blake3(data))


@dataclass
class Statement:
    words: Words
    publics: Words
    messages: list[Message]


def read_statement(key: Key, data: bytes) -> Statement:
    def message() -> Message:
        bus = reader.index(len(key.buses))
        require(bus not in lookup_buses, "a message is on a lookup table's bus")
        multiplicity = (reader.index(2**64) + 2**63) % 2**64 - 2**63
        require(-2**31 <= multiplicity < 2**31, "a multiplicity is out of range")
        return Message(bus, multiplicity, reader.elements(key.buses[bus]))

    lookup_buses = {each.bus for table in key.tables if table.presence == LOOKUP
                    for each in table.interactions}
    reader = Reader(data)
    statement = Statement(reader.words, reader.elements(key.publics), reader.list_of(message))
    reader.end()
    return statement
