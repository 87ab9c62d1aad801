"""Distributions as whole numbers over one denominator, which is far faster than fractions."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from math import gcd, lcm, prod
from typing import Any, Generic, NamedTuple, TypeVar

from rulewright.rolling.budget import Budget

K = TypeVar("K", bound=Hashable)
L = TypeVar("L", bound=Hashable)

#: A denominator is a product of the sizes of dice, so its prime factors are nearly always these.
_SMALL_PRIMES = prod(n for n in range(2, 102) if n in (2, 3, 5, 7) or gcd(n, 210) == 1)


class Weights(NamedTuple, Generic[K]):
    """Each weight is positive. They add up to the denominator, less any mass not followed."""

    outcomes: dict[K, int]
    denominator: int


def missing(weights: Weights[K]) -> int:
    return weights.denominator - sum(weights.outcomes.values())


def entry_bytes(denominator: int) -> int:
    """About how much memory a number and its weight take in a dict."""
    return 120 + denominator.bit_length() // 7


def mix(parts: Iterable[Weights[K]]) -> Weights[K]:
    """Add up distributions that each cover some of the cases."""
    parts = [part for part in parts if part.outcomes]
    if len(parts) == 1:
        return parts[0]
    denominator = lcm(*{part.denominator for part in parts})
    outcomes: dict[K, int] = {}
    for part in parts:
        factor = denominator // part.denominator
        for outcome, weight in part.outcomes.items():
            outcomes[outcome] = outcomes.get(outcome, 0) + weight * factor
    return Weights(outcomes, denominator)


def mapped(weights: Weights[K], change: Callable[[K], L]) -> Weights[L]:
    outcomes: dict[L, int] = {}
    for outcome, weight in weights.outcomes.items():
        changed = change(outcome)
        outcomes[changed] = outcomes.get(changed, 0) + weight
    return Weights(outcomes, weights.denominator)


def merged(weights: Weights[K], key: Callable[[K], Hashable]) -> Weights[K]:
    """Let the first outcome with each key stand for all that have it."""
    first: dict[Hashable, K] = {}
    return mapped(weights, lambda outcome: first.setdefault(key(outcome), outcome))


def split(weights: Weights[K], test: Callable[[K], bool]) -> tuple[Weights[K], Weights[K]]:
    """The cases that pass the test, and those that fail it."""
    passing: dict[K, int] = {}
    failing: dict[K, int] = {}
    for outcome, weight in weights.outcomes.items():
        (passing if test(outcome) else failing)[outcome] = weight
    return Weights(passing, weights.denominator), Weights(failing, weights.denominator)


def reduced(weights: Weights[K]) -> Weights[K]:
    common = gcd(weights.denominator, *weights.outcomes.values())
    if common == 1:
        return weights
    outcomes = {outcome: weight // common for outcome, weight in weights.outcomes.items()}
    return Weights(outcomes, weights.denominator // common)


def trimmed(weights: Weights[K], mass: Fraction) -> Weights[K]:
    """Stop following the least likely outcomes, up to that much mass."""
    allowance = weights.denominator * mass.numerator // mass.denominator
    outcomes = dict(weights.outcomes)
    for outcome in sorted(outcomes, key=outcomes.__getitem__):
        allowance -= outcomes[outcome]
        if allowance < 0:
            break
        del outcomes[outcome]
    return Weights(outcomes, weights.denominator)


def as_fractions(weights: Weights[K], budget: Budget | None = None) -> dict[K, Fraction]:
    """Each outcome's probability, in lowest terms.

    A gcd of two huge numbers takes quadratic time. But the denominator has a few small primes, and
    a weight seldom holds a high power of one. So the gcd with a small `probe` of their powers is
    the whole gcd, unless it uses up some prime of the probe, and then a larger probe is tried.
    """
    outcomes, denominator = weights
    wanted = list(outcomes.values())
    # Sums of fair dice are symmetric, so half of their fractions serve twice.
    mirrored = len(wanted) // 2 if wanted == wanted[::-1] else 0
    del wanted[len(wanted) - mirrored :]
    probes = _probes(denominator) if denominator.bit_length() > 128 else [(denominator,) * 2]
    probe, sure = probes[0]
    between_checks = 1 + 100_000 // denominator.bit_length()
    new: Any = object.__new__
    quotients: dict[int, int] = {}
    fractions: list[Fraction] = []
    for first in range(0, len(wanted), between_checks):
        if budget:
            budget.check()
        for weight in wanted[first : first + between_checks]:
            common = gcd(weight, probe)
            if sure % common:
                common = _large_gcd(weight, denominator, probes)
            if common not in quotients:
                quotients[common] = denominator // common
            # Fraction() is slow, would take the gcd again, and has no public way to skip that.
            fraction = new(Fraction)
            fraction._numerator = weight // common if common > 1 else weight
            fraction._denominator = quotients[common]
            fractions.append(fraction)
    return dict(zip(outcomes, fractions + fractions[:mirrored][::-1], strict=True))


def _large_gcd(weight: int, denominator: int, probes: list[tuple[int, int]]) -> int:
    if denominator.bit_length() <= 512:
        return gcd(weight, denominator)
    twos = weight & -weight
    odd = weight >> twos.bit_length() - 1
    common = next(found for probe, sure in probes if not sure % (found := gcd(odd, probe)))
    return common << min(twos, denominator & -denominator).bit_length() - 1


def _probes(denominator: int) -> list[tuple[int, int]]:
    """Growing divisors (probe, sure): a gcd with `probe` that divides `sure` is the whole gcd."""
    probes = []
    primes = gcd(denominator, _SMALL_PRIMES)
    if primes > 1:
        large_part, stripping = denominator, primes
        while (common := gcd(large_part, stripping)) > 1:
            large_part //= common
            stripping = common * common
        # Division is quickest by one of Python's 30-bit digits, so the first probe tries to fit.
        power = max(2, 30 // primes.bit_length() - 1)
        while (bound := primes**power).bit_length() * 4 < denominator.bit_length():
            sure = gcd(denominator, bound) * large_part
            probes.append((gcd(denominator, bound * primes) * large_part, sure))
            power *= 6
    return [*probes, (denominator, denominator)]
