"""Where faces come from: a script first, then a generator."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from rulewright.diagnostics import printable
from rulewright.errors import LimitError, RulewrightError
from rulewright.languages import AS_WRITTEN, Language, Message
from rulewright.languages.messages import Deferred
from rulewright.limits import Limits
from rulewright.rolling.breakdown import Die, Term, explain_terms, roll_of, throw_terms, total_of
from rulewright.rolling.inside import assembled, outline
from rulewright.rolling.modifiers import SELECTING, kept_ranks
from rulewright.rolling.recipes import TENS, Dice, Pool, Sum, as_sum, shows_symbols
from rulewright.rolling.roll import Part, Roll
from rulewright.rolling.samplers import OutOfDraws, below, sampler_for
from rulewright.rolling.symbols import Face, SymbolDie

#: A face from a script: a number, a symbol die's such as "hit+surge", or one of `PERCENTILE`.
GivenFace = int | str
#: The tens die's zero, or the two dice of a d100.
PERCENTILE = re.compile(r"00|([0-9]0)\+([0-9])")
_D100 = range(1, 101)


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

    @property
    def roll_with_terms(self) -> Roll:
        if isinstance(self.dice, Pool):
            roll = self.roll
            part = Part(*outline(self.dice)[:3], roll.total, roll.dice, roll.all_dice, roll.natural)
            return Roll(roll.total, roll.dice, roll.all_dice, roll.natural, (part,))
        whole = as_sum(self.dice)
        if len(whole.terms) == 1 and whole.factors[0] == 1:
            return assembled(whole, [self.roll.plus(-whole.bonus)])
        alone = (
            Term(t.recipe, None, 1, t.total, t.dice, t.members) for t in self.terms if t.recipe
        )
        return assembled(whole, [roll_of((term,)) for term in alone])

    @property
    def script(self) -> Sequence[GivenFace]:
        """The faces as they are given to throw it again."""
        return self.faces

    def outcome(self, bonus: int, language: Language = AS_WRITTEN) -> str:
        return str(self.total + bonus)

    def explain(self, language: Language = AS_WRITTEN) -> str:
        """One plain line, such as `4d6kh3 [3, 6, (1), 4]`."""
        return explain_terms(self.terms, language)

    def to_json(self) -> dict[str, Any]:
        return {
            "notation": str(self.dice),
            "total": self.total,
            "faces": list(self.faces),
            "terms": [term.to_json() for term in self.terms],
        } | ({"comment": self.comment} if self.comment else {})

    def __repr__(self) -> str:
        return f"<Throw {self.explain()} = {self.total}>"


class SymbolThrow(Throw):
    """A throw of symbol dice. Its `faces` are places among each die's faces."""

    __slots__ = ()

    def _shown(self) -> list[tuple[Pool, list[Face]]]:
        places = iter(self.faces)
        return [
            (pool, [pool.symbols.faces[next(places)] for _ in range(pool.count)])
            for pool in as_sum(self.dice).terms
            if isinstance(pool, Pool) and pool.symbols and pool.count
        ]

    def _faces(self) -> list[Face]:
        return [face for _, faces in self._shown() for face in faces]

    @property
    def script(self) -> Sequence[GivenFace]:
        return list(map(str, self._faces()))

    def outcome(self, bonus: int, language: Language = AS_WRITTEN) -> str:
        faces = self._faces()
        counts = Counter(
            pool.symbols.symbol_title(symbol, language)
            for pool, shown in self._shown()
            for face in shown
            for symbol in face.symbols
            if pool.symbols
        )
        numbers = [face.number for face in faces if face.number]
        total = [str(sum(numbers))] if numbers else []
        return ", ".join(total + [f"{n} {symbol}" for symbol, n in counts.items()]) or language.say(
            "nothing"
        )

    def explain(self, language: Language = AS_WRITTEN) -> str:
        terms = []
        for pool, faces in self._shown():
            die = pool.symbols
            assert die
            shown = ", ".join(die.face_title(face, language) for face in faces)
            terms.append(f"{str(pool).removesuffix(die.name)}{die.title(language)} [{shown}]")
        return " + ".join(terms) or language.say("no dice")

    def to_json(self) -> dict[str, Any]:
        """A face's number stands for its value, and is 0 if it has none."""
        terms = []
        for pool, faces in self._shown():
            dice = [
                Die(len(pool.faces), face.number).to_json() | {"symbols": list(face.symbols)}
                for face in faces
            ]
            term = Term(pool, None, 1, sum(face.number for face in faces))
            terms.append(term.to_json() | {"dice": dice, "die": pool.die})
        return super().to_json() | {
            "total": sum(face.number for face in self._faces()),
            "faces": list(self.script),
            "terms": terms,
            "symbols": dict(Counter(name for face in self._faces() for name in face.symbols)),
        }


class Thrower:
    """Throws dice for one action. Only `getrandbits` of the generator is used."""

    __slots__ = ("_bits", "draws_left", "faces", "from_script", "limits", "script", "tens_at")

    def __init__(
        self, generator: Random | None, limits: Limits, script: Iterable[GivenFace] = ()
    ) -> None:
        self._bits = None if generator is None else generator.getrandbits
        self.limits = limits
        #: Faces to use before any is drawn from the generator.
        self.script = deque(script)
        #: Every face that `throw` has drawn. As a script, it replays the same throws.
        self.faces: list[GivenFace] = []
        #: How many faces the script has supplied.
        self.from_script = 0
        #: Where a d100 took a ten with a digit after it, as how much of the script was left.
        self.tens_at: tuple[int, ...] = ()
        self.draws_left = limits.draws

    def throw(self, dice: Dice) -> Throw:
        faces: list[int] = []
        total = self._draw(dice, faces)
        throw = (SymbolThrow if shows_symbols(dice) else Throw)(dice, faces, total)
        self.faces += throw.script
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
                face = self._scripted(pool)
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

    def _scripted(self, pool: Pool) -> int:
        script = self.script
        given = script.popleft()
        self.from_script += 1
        if pool.symbols:
            if (place := pool.symbols.place_of(given)) is None:
                raise _no_such_face(pool.symbols, given)
            return place
        given = 0 if given == "00" else given
        if pool.faces == _D100:
            if isinstance(given, str) and (pair := PERCENTILE.fullmatch(given)):
                return int(pair[1]) + int(pair[2]) or 100
            if given in TENS and script and script[0] in range(10):
                if not given:
                    return int(script.popleft()) or 100
                self.tens_at += (len(script),)
        return _possible(given, pool)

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


def _no_such_face(die: SymbolDie, given: GivenFace) -> RulewrightError:
    def listed(language: Language) -> str:
        return ", ".join(die.face_title(face, language) for face in die.faces)

    faces, name = Deferred(listed(AS_WRITTEN), listed), Deferred(die.name, die.title)
    hint = Message("Its faces are {faces}. Dice are drawn in the order of their pool.", faces=faces)
    message = Message("`{die}` cannot show `{face}`", die=name, face=printable(str(given)))
    return RulewrightError(message, hint, code="impossible-die")


def _possible(face: GivenFace, pool: Pool) -> int:
    # The type comes first: `in` would walk a huge range for anything but an int.
    if type(face) is int and face in pool.faces:
        return face
    if isinstance(pool.faces, range):
        shown: str = Message("{low} to {high}", low=pool.lowest, high=pool.highest)
    else:
        shown = ", ".join(f"{n:0{2 if pool.is_tens else 1}}" for n in sorted(set(pool.faces)))
    raise RulewrightError(
        Message("a {die} cannot show {face}", die=pool.die, face=repr(face)),
        Message(
            "Its faces are {faces}. Dice are drawn term by term from the left: "
            "the first pool, then its rerolls and explosions.",
            faces=shown,
        ),
        code="impossible-die",
    )
