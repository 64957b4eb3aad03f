"""The field, its cubic extension and polynomials: "Notation" in docs/protocol.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

P = 2**64 - 2**32 + 1


def omega(order: int) -> int:
    return pow(7277203076849721926, 2**32 // order, P)


def inverse(element: int) -> int:
    return pow(element, -1, P)


@dataclass(frozen=True)
class Cubic:
    c0: int = 0
    c1: int = 0
    c2: int = 0

    def __add__(self, other: Cubic | int) -> Cubic:
        if isinstance(other, int):
            return Cubic((self.c0 + other) % P, self.c1, self.c2)
        return Cubic((self.c0 + other.c0) % P, (self.c1 + other.c1) % P, (self.c2 + other.c2) % P)

    def __sub__(self, other: Cubic | int) -> Cubic:
        return self + other * -1

    def __mul__(self, other: Cubic | int) -> Cubic:
        a, b, c = self.c0, self.c1, self.c2
        if isinstance(other, int):
            return Cubic(a * other % P, b * other % P, c * other % P)
        d, e, f = other.c0, other.c1, other.c2
        return Cubic((a * d + 2 * (b * f + c * e)) % P, (a * e + b * d + 2 * c * f) % P,
                     (a * f + b * e + c * d) % P)

    def __truediv__(self, other: Cubic) -> Cubic:
        # x -> x^p multiplies X by a cube root of unity, and x^(1 + p + p^2) is in the base field.
        w = CUBE_ROOT
        conjugates = (Cubic(other.c0, other.c1 * w, other.c2 * w * w)
                      * Cubic(other.c0, other.c1 * w * w, other.c2 * w))
        return self * conjugates * inverse((other * conjugates).c0)

    def __pow__(self, exponent: int) -> Cubic:
        result = Cubic(1)
        for bit in f"{exponent:b}":
            result = result * result * (self if bit == "1" else 1)
        return result


CUBE_ROOT = pow(2, (P - 1) // 3, P)


def evaluate(coefficients: Sequence[Cubic], x: Cubic | int) -> Cubic:
    value = Cubic()
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value


def lagrange(points: Sequence[int], values: Sequence[Cubic], x: Cubic) -> Cubic:
    """The value at x of the polynomial of least degree through the points."""
    total = Cubic()
    for point, term in zip(points, values):
        denominator = 1
        for other in points:
            if other != point:
                term *= x - other
                denominator = denominator * (point - other) % P
        total += term * inverse(denominator)
    return total


def interpolate_on_coset(first: int, values: Sequence[Cubic], x: Cubic) -> Cubic:
    """The same for the points first * omega(len(values))^j, by halving."""
    x *= inverse(first)
    while len(values) > 1:
        half = len(values) // 2
        step = inverse(omega(len(values)))
        values = [(a + b + (a - b) * x * pow(step, j, P)) * ((P + 1) // 2)
                  for j, (a, b) in enumerate(zip(values, values[half:]))]
        x *= x
    return values[0]
