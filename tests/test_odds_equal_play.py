"""The odds of a generated ruleset equal the weights of all the tapes that play can follow."""

from collections import Counter
from fractions import Fraction
from functools import cache

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import rulewright
from rulewright.api.queries import measure
from rulewright.ir.lower import in_fresh_game
from rulewright.rolling.breakdown import throw_terms
from rulewright.runtime.play import Play
from rulewright.values.export import exported

MOST_TAPES = 600

FRAME = """
periods turn < round
enum Side: left, right
deck chits: [1, 1, 2]
track pot: 0..4 = 1, resets each round
kind Unit:
  stat left: 0..3 = 1
  stat right: 0..3 = 2
  derived guard = left + pot
  track hp: 0..(2 + right) = 3
  track strain: boxes [1, 2], resets each round
  track die: ladder [d2, d3]
  require always left + right <= 5
preset A is Unit:
  has first, second
preset B is Unit:
  has second
condition dazed for Unit:
  stacks
  modifies guard by -1
action probe(who: Unit, edge: int) -> int:
  return roll d2 + edge
action hurt(who: Unit, n: int):
  who.hp -= n
function again(n: int) -> int:
  if n <= 0 or roll d2 == 1:
    return n
  return again(n - 1) + 2
function best(pool: roll) -> int:
  return max(pool.dice)
action run() -> list of int:
  let a = new A
  let b = new B
  let value = main(a, b)
  return [value, pot, a.hp, b.hp, a.guard, b.guard, count(a.strain.free), count(chits.cards)]
"""


@cache
def number(units, depth=2):
    unit = st.sampled_from(units)
    plain = st.one_of(
        st.sampled_from(["0", "1", "2", "x", "y", "pot"]),
        st.builds("{}.{}".format, unit, st.sampled_from(["hp", "guard", "left"])),
    )
    drawn = st.one_of(
        st.sampled_from(
            [
                "(roll d2)",
                "(roll d3 - 1)",
                "(roll 2d2kh1 + x)",
                "(roll d2xo)",
                "(draw chits)",
                "pick([x, 1, 1])",
                "again(2)",
                "best(roll 2d2)",
                "count((roll 2d3).dice where it > x)",
                "first(sets((roll 3d2).dice))",
                "sum([roll d2 for i in 1..2 if i > y])",
                "first(shuffled([x, 2]))",
                "(choose from [x, 1, 2])",
                "(choose from 0..2 default (roll d2))",
                "sum(choose 1..2 from [1, 2] default [2])",
            ]
        ),
        st.builds("(roll {}.die)".format, unit),
        st.builds("probe({}, {})".format, unit, plain),
    )
    if not depth:
        return st.one_of(plain, drawn)
    inner = number(units, depth - 1)
    return st.one_of(
        plain,
        drawn,
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
        st.builds("({} if {} else {})".format, inner, condition(units, 0), inner),
    )


@cache
def condition(units, depth=1):
    side = number(units, depth) if depth else st.sampled_from(["x", "y", "1", "(roll d2)"])
    simple = st.one_of(
        st.builds("{} {} {}".format, side, st.sampled_from(["<", ">=", "=="]), side),
        st.builds("{} has dazed".format, st.sampled_from(units)),
        st.builds("absorb({}.strain, {})".format, st.sampled_from(units), side),
    )
    return simple | st.builds("({} {} {})".format, simple, st.sampled_from(["and", "or"]), simple)


@cache
def simple_statement(units):
    unit, value = st.sampled_from(units), number(units, 1)
    endings = ["end of round", "end of next turn", "after probe when edge > x", "before hurt"]
    return st.one_of(
        st.builds(
            "{} {} {}".format,
            st.sampled_from(["x", "y", "pot"]),
            st.sampled_from(["=", "+="]),
            value,
        ),
        st.builds("hurt({}, {})".format, unit, value),
        st.builds("{}[choose from Side default right] += {}".format, unit, value),
        st.builds("grant dazed to {} until {}".format, unit, st.sampled_from(endings)),
        st.builds("step {}.die up".format, unit),
        st.builds("require {}".format, condition(units)),
        st.sampled_from(["cost 1 from pot", "end round", 'say "{roll d2}"']),
    )


@st.composite
def block(draw, units, exits, depth=2, in_loop=False):
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        form = draw(
            st.sampled_from(["simple"] * 3 + ["if", "else", "for", "while", "during"] * bool(depth))
        )
        if form == "simple":
            lines.append(draw(simple_statement(units)))
            continue
        head = {
            "for": st.just(f"for i{depth} in 1..2:"),
            "while": st.builds(f"while n{depth} < 2 and {{}}:".format, condition(units)),
            "during": st.builds("during turn of {}:".format, st.sampled_from(units)),
        }.get(form, st.builds("if {}:".format, condition(units)))
        looping = in_loop or form in ("for", "while")
        body = [f"n{depth} += 1"] * (form == "while") + draw(
            block(units, exits, depth - 1, looping)
        )
        if draw(st.integers(0, 3)) == 0:
            body.append(draw(st.sampled_from(exits + ["break", "continue"] * looping)))
        lines += [draw(head), *indented(body)]
        if form == "else":
            lines += ["else:", *indented(draw(block(units, exits, depth - 1, in_loop)))]
    return lines


def indented(lines):
    return [f"  {line}" for line in lines]


LOCALS = ["let x = 1", "let y = 0", "let n1 = 0", "let n2 = 0"]
TRIGGERS = {
    "before hurt when who == self": ["n += 1", "cancel"],
    "before any probe": ["edge -= 1", "cancel with 7"],
    "after probe when who == self and result < 2": ["result += 1", "redo"],
    "after any hurt": ["return"],
    "start of turn": ["return"],
    "end of round": ["return"],
    "change of hp when value < old": ["return"],
}
CLAUSES = ["uses 1 per round", "optional", "cost 1 from pot", "priority 1"]


@st.composite
def rulesets(draw):
    lines = []
    for name in ("first", "second"):
        trigger = draw(st.sampled_from(list(TRIGGERS)))
        clauses = draw(st.lists(st.sampled_from(CLAUSES), unique=True))
        body = draw(block(("self",), TRIGGERS[trigger], depth=draw(st.integers(0, 1))))
        effect = [*LOCALS, *body]
        effect.append(draw(st.sampled_from(TRIGGERS[trigger])))
        ability = [f"trigger {trigger}", *clauses, "effect:", *indented(effect)]
        lines += [f"ability {name} for Unit:", *indented(ability)]
    body = [*LOCALS, *draw(block(("a", "b"), ["return x"])), "return x * 10 + y"]
    return FRAME + "\n".join([*lines, "action main(a: Unit, b: Unit) -> int:", *indented(body)])


class Fork(Exception):
    def __init__(self, ways):
        self.ways = ways


class Explorer(Play):
    """Real play, whose faces and cards follow a path of choices and stop where it ends."""

    def __init__(self, machine, path):
        super().__init__(machine, None, measure)
        self.path = iter(path)

    def next_of(self, items):
        position = next(self.path, None)
        if position is None:
            raise Fork(len(items))
        return items[position]

    def _throw(self, dice, bonus):
        def face(pool):
            self.thrower.script.append(self.next_of(pool.faces))
            return self.thrower.script[-1]

        throw_terms(dice, face)
        return super()._throw(dice, bonus)

    def pick(self, items, of):
        return self.next_of(items)


def every_tape(rules, text):
    machine, routine = rules._machine, rules.query(text)._routine
    outcomes, pending, tapes = Counter(), [((), Fraction(1))], 0
    while pending:
        path, chance = pending.pop()
        assume((tapes := tapes + 1) < MOST_TAPES)
        state = [machine.layout.blank_table]
        try:
            value = Explorer(machine, path).run(machine.procedure(in_fresh_game, routine), state)
        except Fork as fork:
            pending += [((*path, way), chance / fork.ways) for way in range(fork.ways)]
        except rulewright.Refused:
            outcomes["refused"] += chance
        else:
            outcomes[exported(state, routine.returns, value, sequence=tuple)] += chance
    return outcomes


@settings(
    max_examples=120, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(rulesets())
def test_odds_equal_the_enumeration_of_play(text):
    rules = rulewright.loads(text)
    played = every_tape(rules, "run()")
    odds = rules.odds("run()")
    assert (odds.refused, odds.remainder) == (played.pop("refused", 0), 0)
    assert odds.outcomes == played
