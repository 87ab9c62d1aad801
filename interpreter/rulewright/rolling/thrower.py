"""Where faces come from: a script first, then a generator."""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from rulewright.errors import LimitError, RulewrightError
from rulewright.languages import Message
from rulewright.limits import Limits
from rulewright.rolling.breakdown import Term, explain_terms, roll_of, throw_terms, total_of
from rulewright.rolling.modifiers import SELECTING, kept_ranks
from rulewright.rolling.recipes import Dice, Pool, Sum
from rulewright.rolling.roll import Roll
from rulewright.rolling.samplers import OutOfDraws, below, sampler_for


class Throw:
    """One throw of a recipe. All but the total is worked out from the faces, when asked for."""

    __slots__ = ("_terms", "comment", "dice", "faces", "total")

    def __init__(self, dice: Dice, faces: list[int], total: int) -> None:
        self.dice = dice
        #: The faces in the order that they were drawn.
        self.faces = faces
        self.total = total
        #: What the player wrote after the query.
        self.comment: str | None = None
        self._terms: tuple[Term, ...] | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        if self._terms is None:
            faces = iter(self.faces)
            self._terms = throw_terms(self.dice, lambda _: next(faces))
        return self._terms

    @property
    def roll(self) -> Roll:
        term, natural = self.dice, self.total
        if isinstance(term, Sum) and len(term.terms) == 1:
            natural -= term.bonus
            term = term.terms[0]
        if not isinstance(term, Pool):
            return roll_of(self.terms)
        # In the commonest pools the dice are just the faces.
        kept = thrown = tuple(sorted(self.faces, reverse=True))
        for step in term.steps:
            if step.kind in SELECTING:
                start, stop = kept_ranks((step,), len(kept))
                kept = kept[start:stop]
            elif step.kind != "explode" or step is not term.steps[0]:
                return roll_of(self.terms)
        return Roll(self.total, kept, thrown, natural)

    def explain(self) -> str:
        """One plain line, such as `4d6kh3 [3, 6, (1), 4]`."""
        return explain_terms(self.terms)

    def to_json(self) -> dict[str, Any]:
        return {
            "notation": str(self.dice),
            "total": self.total,
            "faces": list(self.faces),
            "terms": [term.to_json() for term in self.terms],
        } | ({"comment": self.comment} if self.comment else {})

    def __repr__(self) -> str:
        return f"<Throw {self.explain()} = {self.total}>"


class Thrower:
    """Throws dice for one action. Only `getrandbits` of the generator is used."""

    __slots__ = ("_bits", "draws_left", "faces", "limits", "script")

    def __init__(
        self, generator: Random | None, limits: Limits, script: Iterable[int] = ()
    ) -> None:
        self._bits = None if generator is None else generator.getrandbits
        self.limits = limits
        #: Faces to use before any is drawn from the generator.
        self.script = deque(script)
        #: Every face that `throw` has drawn. As a script, it replays the same throws.
        self.faces: list[int] = []
        self.draws_left = limits.draws

    def throw(self, dice: Dice) -> Throw:
        faces: list[int] = []
        throw = Throw(dice, faces, self._draw(dice, faces))
        self.faces += faces
        return throw

    def total(self, dice: Dice) -> int:
        """The total that `throw` would give, with no record kept."""
        return self._draw(dice, [])

    def _draw(self, dice: Dice, faces: list[int]) -> int:
        bits = self._bits
        if self.script or bits is None:
            return self._follow_script(dice, faces)
        try:
            total = (dice.sampler or sampler_for(dice))(bits, faces, self.draws_left)
        except OutOfDraws:
            raise out_of_draws(self.limits) from None
        self.draws_left = left = self.draws_left - len(faces)
        if left < 0:
            raise out_of_draws(self.limits)
        return total

    def below(self, n: int) -> int:
        """A uniform index from 0 to n - 1. It is no face: `script` and `faces` play no part."""
        if n < 1:
            raise ValueError("there is no index below 0")
        if self._bits is None:
            raise RulewrightError(
                "a card is drawn at random, but nothing random is allowed here",
                "Script the draw.",
                code="unscripted-roll",
            )
        self._spend_draw()
        return below(self._bits, n)

    def _follow_script(self, dice: Dice, faces: list[int]) -> int:
        def draw(pool: Pool) -> int:
            self._spend_draw()
            if self.script:
                face = _possible(self.script.popleft(), pool)
            elif self._bits is not None:
                face = pool.faces[below(self._bits, len(pool.faces))]
            else:
                raise RulewrightError(
                    f"`{dice}` needs a {pool.die}, but no scripted dice are left",
                    "Script a face for every die thrown, rerolls and explosions included.",
                    code="unscripted-roll",
                )
            faces.append(face)
            return face

        return total_of(throw_terms(dice, draw))

    def _spend_draw(self) -> None:
        self.draws_left -= 1
        if self.draws_left < 0:
            raise out_of_draws(self.limits)


def repeater(dice: Dice, generator: Random, limits: Limits) -> Callable[[], Throw]:
    """Each call does what a new `Thrower` would, without the cost of making one."""
    sampler, bits, allowed = sampler_for(dice), generator.getrandbits, limits.draws

    def throw_again() -> Throw:
        faces: list[int] = []
        try:
            total = sampler(bits, faces, allowed)
        except OutOfDraws:
            raise out_of_draws(limits) from None
        if len(faces) > allowed:
            raise out_of_draws(limits)
        return Throw(dice, faces, total)

    return throw_again


def out_of_draws(limits: Limits) -> LimitError:
    return LimitError(
        "draws",
        f"an action can draw at most {limits.draws:,} dice and cards",
        "Throw fewer dice, or let fewer faces explode or be rerolled.",
    )


def _possible(face: int, pool: Pool) -> int:
    # The type comes first: `in` would walk a huge range for anything but an int.
    if type(face) is int and face in pool.faces:
        return face
    if isinstance(pool.faces, range):
        shown: str = Message("{low} to {high}", low=pool.lowest, high=pool.highest)
    else:
        shown = ", ".join(map(str, sorted(set(pool.faces))))
    raise RulewrightError(
        Message("a {die} cannot show {face}", die=pool.die, face=repr(face)),
        Message(
            "Its faces are {faces}. Dice are drawn term by term from the left: "
            "the first pool, then its rerolls and explosions.",
            faces=shown,
        ),
        code="impossible-die",
    )
