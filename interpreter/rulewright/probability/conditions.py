"""Odds on a condition: the runs that are refused are left out, and the rest is scaled up.

With `kept` runs that meet the condition and `lost` ones not followed, the whole is taken to be
their sum. Any part of `lost` may miss the condition, but an outcome's true chance still lies
between its weight, and its weight with all of `lost`, over that whole.
"""

from collections.abc import Callable
from fractions import Fraction

from rulewright.checker.given import UNMET
from rulewright.codegen.regions import RETURN, Point
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.probability.ends import LOST, REFUSED
from rulewright.probability.envelopes import Proof
from rulewright.rolling import Weights

#: The solver steers by floats, which end soon after the last of these.
_LOOKS = tuple(Fraction(1, 10**digits) for digits in (30, 60, 120, 280))


def is_conditioned(ends: Weights[Point]) -> bool:
    return any(end.stop is REFUSED and end.payload == UNMET for end in ends.outcomes)


def kept(ends: Weights[Point]) -> Weights[Point]:
    left = {end: weight for end, weight in ends.outcomes.items() if end.stop is not REFUSED}
    return Weights(left, sum(left.values()))


def closely(
    solve: Callable[[Fraction], Weights[Point]],
    ends: Weights[Point],
    tolerance: Fraction,
    span: Span,
) -> Weights[Point]:
    """Follows more of a call than `ends` did, until what is kept has a remainder within bounds."""
    asked = tolerance
    while True:
        lost = ends.outcomes.get(LOST, 0)
        met = sum(weight for end, weight in ends.outcomes.items() if end.stop is RETURN)
        if met and (lost <= tolerance * (met + lost) or asked <= _LOOKS[-1]):
            return ends
        if not lost or asked <= _LOOKS[-1]:
            raise _unmet(ends, span)
        if met:
            asked = max(_LOOKS[-1], min(asked / 2, tolerance * Fraction(met, ends.denominator)))
        else:
            asked = next(look for look in _LOOKS if look < asked)
        ends = solve(asked)


def _unmet(ends: Weights[Point], span: Span) -> RulewrightError:
    message = "the condition after `given` cannot hold"
    if LOST in ends.outcomes:
        message += ", or is too rare to find"
    reasons = [end.payload for end in ends.outcomes if end.stop is REFUSED]
    hint = "It is read after the query has run, and `result` is the query's value."
    if reasons and UNMET not in reasons:
        hint = f"The query is always refused: {reasons[0]}"
    return RulewrightError(message, hint, span, code="impossible-condition")


def scaled(proof: Proof, ends: Weights[Point]) -> Proof:
    share = Fraction(kept(ends).denominator, ends.denominator)
    return proof._replace(may_refuse=False, share=share)
