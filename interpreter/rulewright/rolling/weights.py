"""Distributions as whole numbers over one denominator, which is far faster than fractions."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, NamedTuple, TypeVar

from rulewright.rolling.budget import Budget

K = TypeVar("K", bound=Hashable)
L = TypeVar("L", bound=Hashable)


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
    """Each outcome's probability. Reducing one takes long, so equal weights share theirs."""
    fractions: dict[int, Fraction] = {}
    for weight in set(weights.outcomes.values()):
        if budget:
            budget.check()
        fractions[weight] = Fraction(weight, weights.denominator)
    return {outcome: fractions[weight] for outcome, weight in weights.outcomes.items()}
