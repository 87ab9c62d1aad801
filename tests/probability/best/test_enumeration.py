"""On generated rulesets, best play is the best of all strategies, and its policy reaches it."""

import random
from contextlib import suppress
from fractions import Fraction
from itertools import permutations, product
from math import inf

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

import rulewright
from rulewright.api.best import sides_of
from rulewright.api.queries import code_of
from rulewright.ir.lower import in_fresh_game
from rulewright.probability.advice.ranking import Asking, ranking
from rulewright.probability.best import iteration, mapping
from rulewright.probability.best.solving import Endless, Problem, solve
from rulewright.rolling import Budget
from rulewright.runtime.questions import check_answer
from rulewright.values.state import NAME
from test_odds_equal_play import Explorer, Fork, rulesets

MOST_RUNS = 250
MORE_QUESTIONS = {
    "let x = 1": "let x = choose from 0..2 by first(all Unit)",
    "(roll d3 - 1)": "(choose from [2, 0] by last(all Unit))",
    "(roll d2xo)": "first(choose 1..2 from (roll 2d2).dice by first(all Unit))",
    "return x * 10 + y": "let z = roll d3\n  return x * 10 + y * z - (choose from [z, 2] by b)",
}


class Question(Exception):
    pass


class Player(Explorer):
    """Real play along a path, which holds the answers too."""

    def pick(self, items, of):
        self._picks.append(self.next_of(range(len(items))))
        return items[self._picks[-1]]

    def answer(self, state, choice, default):
        if (answer := next(self.path, Question)) is Question:
            self.choice = choice
            raise Question(state[choice.who][NAME], allowed(state, choice), default)
        return answer


def allowed(state, choice):
    if choice.form in ("one", "confirm"):
        return list(choice.options)
    found = set()
    for size in range(len(choice.options) + 1):
        for answer in permutations(choice.options, size):
            with suppress(rulewright.RulewrightError):
                check_answer(state, choice, answer)
                found.add(answer)
    return sorted(found)


class Tree:
    """Every history of play. To choose at each apart is to try every strategy."""

    def __init__(self, problem, refusal):
        self.problem, self.refusal, self.runs = problem, refusal, 0

    def worth(self, answers_at, path=()):
        machine = self.problem.machine
        self.runs += 1
        assume(self.runs < MOST_RUNS)
        player = Player(machine, path)
        try:
            return Fraction(player.run(self.problem.procedure, list(self.problem.state)))
        except Fork as fork:
            return sum(self.worth(answers_at, (*path, n)) for n in range(fork.ways)) / fork.ways
        except rulewright.Refused:
            return self.refusal
        except Question as question:
            who, answers, default = question.args
            side = self.problem.sides.named.get(who)
            answers = answers_at(player.tape, answers) if side else [default]
            is_high = side and (side.name == "PLAYERS") != self.problem.least
            return (max if is_high else min)(self.worth(answers_at, (*path, a)) for a in answers)


def problem_of(text, query, players, opponents, least):
    machine, routine = code_of(rulewright.loads(text).query(query))
    procedure, state = machine.procedure(in_fresh_game, routine), (machine.layout.blank_table,)
    sides = sides_of(machine.program, players, opponents)
    return Problem(machine, procedure, state, (), routine.returns.name == "bool", sides, least)


def solved(problem, **how):
    return solve(problem, Budget(problem.machine.limits), **how)


@settings(
    max_examples=6,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    rulesets(),
    st.sampled_from(["sum(run())", "sum(run()) mod 3 == 0"]),
    st.sampled_from([(["A", "gm"], ["B"]), (["A"], []), (["B"], ["gm", "A"])]),
    st.booleans(),
)
def test_games_with_no_cycle(text, query, sides, least):
    for plain, asking in MORE_QUESTIONS.items():
        text = text.replace(plain, asking)
    problem = problem_of(text, query, *sides, least)
    at_nothing = Tree(problem, Fraction(0)).worth(lambda _, answers: answers)
    try:
        value = solved(problem).value
    except (Endless, rulewright.Refused):
        # Whoever chooses, a refusal cannot be escaped.
        assert at_nothing == 0
        return

    def advised(tape, answers):
        budget = Budget(problem.machine.limits)
        with suppress(rulewright.Refused):
            return [solved(problem._replace(tape=tape)).ranking(budget)[0][0]]
        return answers

    if problem.is_chance:
        assert at_nothing == value == Tree(problem, Fraction(0)).worth(advised)
    else:
        # A mean leaves refusals out, so it is unmoved if they are worth just as much.
        assert Tree(problem, value).worth(lambda _, answers: answers) == value


def some_question(problem, generator):
    """The path to a question that is met in random play, with its tape, choice and default."""
    path, met = (), []
    with suppress(rulewright.Refused):
        while True:
            player = Player(problem.machine, path)
            try:
                player.run(problem.procedure, list(problem.state))
                break
            except Fork as fork:
                path += (generator.randrange(fork.ways),)
            except Question as question:
                who, answers, default = question.args
                met += [(who, path, player.tape, player.choice, default)]
                path += (generator.choice(answers),)
    assume(met)
    return generator.choice(met)


@settings(
    max_examples=6,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(rulesets(), st.sampled_from(["sum(run())", "sum(run()) mod 3 == 0"]), st.integers(0, 999))
def test_advice_gives_every_answer_its_worth(text, query, seed):
    for plain, asking in MORE_QUESTIONS.items():
        text = text.replace(plain, asking)
    problem = problem_of(text, query, ["A", "gm"], ["B"], False)
    who, path, tape, choice, default = some_question(problem, random.Random(seed))
    sign = -1 if who == "B" else 1
    assume(who in problem.sides.named)
    asking = Asking(problem._replace(tape=tape), choice, default, problem.is_chance, sign)
    try:
        found = ranking(asking, 20, None)
    except (Endless, rulewright.Refused):
        assume(False)
    assert found.is_complete
    assume(found.is_exact)
    worths = {answer: w.value for answer, w in found.worths.items() if w.value is not None}
    assert list(worths.values()) == sorted(worths.values(), reverse=sign > 0)
    for answer, worth in worths.items():
        tree = Tree(problem, Fraction(0) if problem.is_chance else worth)
        assert tree.worth(lambda _, answers: answers, (*path, answer)) == worth


def maze(generator):
    """Each room has an owner and two doors. A door has a toll, and leads to two rooms by a coin.

    Rooms under 0 are the ends.
    """
    rooms = generator.randint(2, 5)

    def door():
        places = [generator.randrange(-2, rooms) for _ in range(2)]
        return generator.choice([0, 0, 1, 2]), *(
            places if generator.random() < 0.6 else places[:1] * 2
        )

    return [(generator.choice("ab"), door(), door()) for _ in range(rooms)]


def maze_text(rooms, is_chance):
    lines = ["kind Player:", "  stat luck = 0", "preset Ann is Player", "preset Bob is Player"]
    lines += [
        "function door(who: Player, room: int) -> int:",
        '  return choose from 1..2 by who "{room}"',
    ]
    lines += [f"function go(a: Player, b: Player) -> {'bool' if is_chance else 'int'}:"]
    lines += ["  let room = 0", "  let paid = 0", "  while room >= 0:", "    let here = room"]
    for number, (owner, *doors) in enumerate(rooms):
        lines += [f"    if here == {number}:", f"      let taken = door({owner}, here)"]
        for taken, (toll, *places) in enumerate(doors, 1):
            lines += [f"      if taken == {taken}:", f"        paid += {toll}"]
            lines += [f"        room = pick({places})"]
    return "\n".join(
        [*lines, "  return room == -1" if is_chance else "  return 3 * room + 4 - paid"]
    )


def maze_worth(rooms, doors, is_chance):
    """By Gauss's elimination. None for a mean where play may never end."""
    taken = [room[1 + door] for room, door in zip(rooms, doors, strict=True)]
    ending, reached = {-1, -2}, {0}
    for _ in rooms:
        ending |= {n for n, (_, *places) in enumerate(taken) if ending & {*places}}
        reached |= {place for n in reached if n >= 0 for place in taken[n][1:]}
    if not is_chance and not reached <= ending:
        return None
    rows = [[Fraction(n == m) for m in range(len(rooms) + 1)] for n in range(len(rooms))]
    for n, (toll, *places) in enumerate(taken):
        for place in places if n in ending else ():
            rows[n][-1] -= Fraction(0 if is_chance else toll, 2)
            if place >= 0:
                rows[n][place] -= Fraction(1, 2)
            else:
                rows[n][-1] += Fraction(place == -1 if is_chance else 3 * place + 4, 2)
    for n in range(len(rooms)):
        pivot = [term / rows[n][n] for term in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return rows[0][-1]


@pytest.mark.parametrize("seed", range(16))
def test_games_with_cycles(seed, monkeypatch):
    rooms, is_chance = maze(random.Random(seed)), seed % 2 == 0
    if seed % 3 == 0:
        monkeypatch.setattr(mapping, "_LARGEST_STAGE", 0)
    if seed % 5 == 0:
        monkeypatch.setattr(iteration, "_MOST_TERMS", -(10**9))

    def worth(ann, bob, endless=-inf):
        doors = [a if room[0] == "a" else b for room, a, b in zip(rooms, ann, bob, strict=True)]
        found = maze_worth(rooms, doors, is_chance)
        return endless if found is None else found

    def strategies(owner):
        return list(product(*([0, 1] if room[0] == owner else [0] for room in rooms)))

    def against_best(ann):
        return min(worth(ann, bob) for bob in strategies("b"))

    problem = problem_of(maze_text(rooms, is_chance), "go(Ann, Bob)", ["Ann"], ["Bob"], False)
    value = max(map(against_best, strategies("a")))
    if value == -inf:
        # Ann cannot make sure that play ends, so Bob must, unless his tolls have no bound.
        value = min(max(worth(a, b, inf) for a in strategies("a")) for b in strategies("b"))
        with suppress(Endless):
            assert solved(problem).value == value
        return
    bounds, solution = solved(problem, exact=False), solved(problem)
    assert solution.low == solution.high == value
    assert bounds.low <= value <= bounds.high <= bounds.low + Fraction(1, 10**10)
    for each in (bounds, solution):
        policy, layers = [0] * len(rooms), each.worths.layers
        for number, stage in layers.stages.items():
            chosen = dict(zip(stage.questions, each.worths.policy(number), strict=True))
            for place, asked in layers.graph.questions(number):
                policy[int(asked.choice.prompt)] = asked.answers[chosen[place]] - 1
        assert against_best(policy) == value
