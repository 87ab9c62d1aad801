"""A simulation's shortcuts give, for each seed, what plain compiled code gives."""

from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulewright
from reference.generator import ruleset
from reference.test_play_equals_reference import ENCOUNTERS
from rulewright import LimitError, Limits, Refused, RulewrightError
from rulewright.api.queries import measure
from rulewright.ir.lower import in_fresh_game
from rulewright.probability.playouts import playouts
from rulewright.runtime.play import Play
from rulewright.values.export import exported
from test_odds_equal_play import rulesets

RUNS = 12


def compiled(rules, text):
    routine = rules.query(text)._routine
    return rules._machine, rules._machine.procedure(in_fresh_game, routine), routine.returns


def simulated(rules, text, generator):
    machine, procedure, returns = compiled(rules, text)
    return playouts(machine, procedure, returns, [machine.layout.blank_table], [(generator, RUNS)])


def played(rules, text, generator):
    machine, procedure, returns = compiled(rules, text)
    outcomes, refusals = Counter(), Counter()
    for _ in range(RUNS):
        state = [machine.layout.blank_table]
        try:
            value = Play(machine, generator, measure).run(procedure, state)
        except Refused as refusal:
            refusals[refusal.message] += 1
        else:
            outcomes[exported(state, returns, value, sequence=tuple)] += 1
    return outcomes, refusals


def assert_alike(rules, text, seed=1):
    first, second = Random(seed), Random(seed)
    assert simulated(rules, text, first) == played(rules, text, second)
    assert first.getstate() == second.getstate()


terms = st.builds(
    "{} {}{}".format,
    st.sampled_from(["+", "-", "+ 3 *"]),
    st.integers(0, 5),
    st.sampled_from(["d1", "d2", "d6", "d8", "d20", "dF", "d%", "d[1,1,5]", "d6kh1", "d4!"]),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(terms, max_size=3), st.integers(-3, 3), st.integers(0, 99))
def test_dice_thrown_in_line_take_the_same_bits(more, bonus, seed):
    dice = " ".join(["d3", *more])
    text = f"option held = {dice}\nfunction f(n: int) -> list of int:\n"
    rules = rulewright.loads(f"{text}  return [roll {dice} + n, roll held]")
    assert_alike(rules, f"f({bonus})", seed)


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(rulesets())
def test_generated_rulesets(text):
    rules = rulewright.loads(text)
    assert_alike(rules, "run()")
    assert_alike(rules, "[main(A, B), A.hp, B.guard, pot]")


RULES = """
stat pot: 0..3 = 1
kind Hero:
  stat luck = 2
  require luck < 5 else "too lucky"
preset Plain is Hero
preset Rolled is Hero:
  luck = roll d6
preset Cheat is Hero:
  luck = 9
action spend(hero: Hero) -> int:
  hero.luck -= roll d2
  pot += 1
  return hero.luck * pot
function divide(hero: Hero, by: int) -> number:
  return hero.luck / by
function down(n: int) -> int:
  return roll d2 if n == 0 else 1 + down(n - 1)
function many() -> int:
  return sum([roll 2d6 for n in 1..6])
function square(n: int) -> int:
  return n * n
function fourth(n: int) -> int:
  return square(square(n))
function gap(a: number, b: number) -> number:
  return abs(a * a - b)
function third(values: list of int) -> int:
  let place = roll d2 + 2
  return values[place]
function thirds() -> int:
  return third([1, 2, 3, 4]) + third([1, 2])
"""


@pytest.mark.parametrize(
    "query",
    ["spend(Plain)", "spend(Rolled)", "spend(Cheat)", "[spend(Plain), spend(Rolled)]", "pot + 1"],
)
def test_a_set_up_that_runs_once_is_not_shared_between_runs(query):
    assert_alike(rulewright.loads(RULES), query)


@pytest.mark.parametrize(
    ("query", "limits"),
    [
        ("divide(Plain, 0) + (roll d2)", Limits()),
        ("divide(Plain, roll d2 - 1)", Limits()),
        ("down(9)", Limits(depth=8)),
        ("many()", Limits(draws=11)),
        ("square(roll d2 + 40)", Limits(digits=3)),
        ("1 + fourth(roll d2 + 6)", Limits(digits=3)),
        ("1 + gap(roll d2 + 40, 1 / 2)", Limits(digits=3)),
        ("1 + thirds()", Limits()),
    ],
)
def test_an_error_has_the_place_and_the_chain_that_it_has_in_play(query, limits):
    rules, errors = rulewright.loads(RULES, limits=limits), []
    for run in (simulated, played):
        with pytest.raises(RulewrightError) as raised:
            run(rules, query, Random(1))
        errors.append((raised.value.message, raised.value.span, raised.value.chain))
    assert errors[0] == errors[1]


@pytest.mark.parametrize("a", ["roll d3", "(roll d4) / 2", "roll d2 + 1000000"])
def test_arithmetic_in_line_keeps_whole_numbers_whole(a):
    rules = rulewright.loads(RULES)
    for run in (simulated, played):
        for value in run(rules, f"gap({a}, (roll d4) / 4)", Random(1))[0]:
            assert isinstance(value, int) == (value % 1 == 0)
    assert_alike(rules, f"gap({a}, (roll d4) / 4)")


@pytest.mark.parametrize("items", [3, 9, 40])
def test_loops_over_a_list_are_charged_however_they_nest(items):
    loops = "".join(f"{'  ' * n}for x{n} in held:\n" for n in range(1, 12))
    text = f"function f() -> int:\n  let n = 0\n  let held = {[True] * items}\n{loops}"
    rules = rulewright.loads(
        f"{text}{'  ' * 12}n += 1\n  return n".lower(), limits=Limits(steps=999)
    )
    with pytest.raises(LimitError, match="999 steps"):
        simulated(rules, "f()", Random(1))


@pytest.mark.parametrize("depth", range(2, 7))
def test_the_limit_on_depth_falls_in_the_same_place(depth):
    rules = rulewright.loads(RULES, limits=Limits(depth=depth))
    for run in (simulated, played):
        assert run(rules, f"down({depth - 2})", Random(1))[0].total() == RUNS
        with pytest.raises(LimitError):
            run(rules, f"down({depth - 1})", Random(1))


def test_plain_dice_take_shortcuts_to_the_same_answers():
    assert (
        rulewright.odds("3d6kh2 + 1").outcomes
        == rulewright.odds("max(0, roll 3d6kh2 + 1)").outcomes
    )
    result = rulewright.dice("4d6kh3").roll()
    faces = result.events[0].data["faces"]
    assert (len(faces), result.value) == (4, sum(faces) - min(faces))
    with pytest.raises(LimitError):
        rulewright.dice("4d6", limits=Limits(draws=3)).roll()


@pytest.mark.parametrize("seed", range(100, 112))
def test_well_typed_rulesets_of_the_whole_language(seed):
    made = ruleset(seed)
    rules = rulewright.loads(made.text)
    for query in made.queries[:2]:
        assert_alike(rules, query, seed)


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_a_bundled_encounter(name):
    assert_alike(rulewright.load(name), ENCOUNTERS[name][1])


INLINED = """
function sign(n: int) -> int:
  if n < 0:
    return -1
  if n == 0:
    return 0
  n = 1
  return n
function least(a: int, b: int, c: int) -> int:
  return min(a, max(b, c), 3)
function first_high(dice: list of int) -> int:
  for die in dice:
    if die > 4:
      return die
  return 0
record Card:
  rank: int
function rank(card: Card or none) -> int:
  return 0 if card == none else card.rank
function all_of_them() -> list of int:
  let n = roll d5 - 3
  let signs = [sign(n), sign(sign(-n)), n, rank(none), rank(Card(n))]
  n = sign(n)
  return signs + [n, least(n, least(roll d6, 2, n), roll d4), first_high((roll 3d6).dice)]
"""


@pytest.mark.filterwarnings("error")
def test_small_functions_taken_into_their_callers():
    assert_alike(rulewright.loads(INLINED), "all_of_them()")


SEARCHED = """
kind Hero:
  stat luck = roll d4 - 1
  stat tags: list of text
condition cursed for Hero:
  stacks
  modifies luck by -1
function share(n: int) -> int:
  return floor(6 / n)
action tag(who: Hero, word: text):
  require word not in who.tags else "twice"
  cost 1 from who.luck
  add word to who.tags
function party() -> list of Hero:
  return all Hero
action gather():
  new (roll d4 - 1) Hero
  for who in party() where roll d3 == 1:
    grant cursed to who
"""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "question",
    [
        "any(party() where it.luck > 1)",
        "count(party() where it.luck > 1) == 0",
        "count(party() where it.luck > 1) > 1",
        "every([who.luck > 0 for who in party()])",
        "any([any(party() where it.luck > who.luck) for who in party()])",
        "any([(roll d6) > 2 for who in party()]) and (roll d6) > 3",
        'any(party() where can tag(it, "a")) or any(party() where it has cursed)',
        "count(party()) > 0 and first(party() sorted by it.luck descending).luck > 1",
        "count([who.luck for who in party() if who.luck != 1]) >= 1",
    ],
)
def test_a_search_gives_the_answer_and_takes_the_dice_of_the_whole_list(question):
    asked = f"action ask() -> bool:\n  gather()\n  return {question}\n"
    assert_alike(rulewright.loads(SEARCHED + asked), "ask()")


def test_a_search_does_not_pass_over_an_error_further_on():
    rules = rulewright.loads(SEARCHED)
    with pytest.raises(RulewrightError, match="divides by zero"):
        rules.simulate("any([share(n) > 0 for n in [1, 0]])", 2, jobs=1)
