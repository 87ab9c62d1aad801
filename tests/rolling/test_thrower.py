import json
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolling.brute_force import recipes, seeded
from rolling.notation import parsed
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.limits import Limits
from rulewright.rolling import Roll, Thrower
from rulewright.rolling.breakdown import roll_of


class Patterns:
    """A generator that gives set bit patterns, and has nothing but `getrandbits`."""

    class Spent(Exception):
        pass

    def __init__(self, patterns):
        self.patterns = list(reversed(patterns))

    def getrandbits(self, width):
        if not self.patterns:
            raise self.Spent(width)
        return self.patterns.pop()


def over_all_bits(use, most_calls):
    """The exact chance of each result, over every run of up to `most_calls` bit patterns."""
    chances = Counter()
    waiting = [((), 0)]
    while waiting:
        patterns, bits = waiting.pop()
        try:
            chances[use(Thrower(Patterns(patterns), LIMITS))] += Fraction(1, 2**bits)
        except Patterns.Spent as spent:
            if len(patterns) < most_calls:
                width = spent.args[0]
                waiting += (((*patterns, more), bits + width) for more in range(2**width))
    return chances


@pytest.mark.parametrize("sides", [1, 2, 3, 5, 6, 8, 10, 20, 100, 500])
def test_every_face_has_the_same_share_of_bit_patterns(sides):
    die = parsed(f"d{sides}")
    for use in (lambda t: t.total(die), lambda t: t.below(sides) + 1):
        chances = over_all_bits(use, most_calls=2)
        assert set(chances) == set(range(1, sides + 1))
        assert len(set(chances.values())) == 1


@pytest.mark.parametrize(
    "text", ["2d3", "3d3kh2", "2d3!", "2d3ro1", "2d3rr1", "2d3!p", "2d3kl1!!", "{d3, d3!}kh1 - d3"]
)
def test_every_run_of_faces_has_the_same_share_of_bit_patterns(text):
    dice = parsed(text)
    chances = over_all_bits(lambda t: tuple(t.throw(dice).faces), most_calls=4)
    by_length = {}
    for faces, chance in chances.items():
        assert by_length.setdefault(len(faces), chance) == chance
    assert {face for faces in chances for face in faces} == {1, 2, 3}


def test_a_repeated_face_comes_up_as_often_as_it_is_listed():
    chances = over_all_bits(lambda t: t.total(parsed("d[1,1,2]")), most_calls=3)
    assert chances[1] == 2 * chances[2] > 0


def test_a_seed_gives_the_same_faces_on_every_python():
    bits = Random(1).getrandbits
    expected = [index + 1 for index in (bits(5) for _ in range(40)) if index < 20][:12]
    assert Thrower(Random(1), LIMITS).throw(parsed("12d20")).faces == expected


@seeded(200)
@given(recipes, st.integers(0, 1000))
def test_all_ways_of_throwing_agree(dice, seed):
    thrower, totaller, mixed = (Thrower(Random(seed), LIMITS) for _ in range(3))
    throws = [thrower.throw(dice) for _ in range(12)]
    assert [totaller.total(dice) for _ in throws] == [throw.total for throw in throws]
    assert thrower.draws_left == totaller.draws_left == LIMITS.draws - len(thrower.faces)
    assert totaller.faces == []

    replay = Thrower(None, LIMITS, thrower.faces)
    for throw in throws:
        again = replay.throw(dice)
        assert (again.total, again.faces) == (throw.total, throw.faces)
        assert throw.roll == roll_of(again.terms)
    assert not replay.script

    # One scripted die sends the whole throw down the slow path, which must draw the same bits.
    mixed.script.append(1)
    assert mixed.throw(parsed(f"d1 + ({dice})")).faces == [1, *throws[0].faces]


@pytest.mark.parametrize(
    ("text", "faces", "roll"),
    [
        ("4d6kh3 + 2", [3, 6, 1, 4], Roll(15, (6, 4, 3), (6, 4, 3, 1), 13)),
        ("d20 - d4 + 1", [2, 3], Roll(0, (3, 2), (3, 2), -1)),
        ("2d6ro1", [1, 4, 2], Roll(6, (4, 2), (4, 2, 1), 6)),
        ("3d10cs>=8 + 1", [8, 2, 9], Roll(3, (9, 8, 2), (9, 8, 2), 2)),
        ("{d8!, d6!}kh1", [6, 6, 4], Roll(10, (10,), (10, 6), 10)),
        ("{d20 + 5, d20 + 3}kh1", [10, 12], Roll(15, (15,), (15, 15), 10)),
        ("0d6", [], Roll(0, (), (), 0)),
    ],
)
def test_what_a_roll_holds(text, faces, roll):
    assert Thrower(None, LIMITS, faces).throw(parsed(text)).roll == roll


def test_the_account_is_plain_data():
    throw = Thrower(None, LIMITS, [1, 6, 5, 2]).throw(parsed("2d6ro1!!kh1 [fire] - 2"))
    die = {"sides": 6, "added": [], "exploded": False}
    term = {"label": None, "factor": 1, "dice": [], "members": []}
    dice = [
        die | {"face": 1, "value": 1, "status": "rerolled"},
        die | {"face": 5, "value": 5, "status": "dropped"},
        die | {"face": 6, "added": [2], "value": 8, "status": "kept", "exploded": True},
    ]
    assert json.loads(json.dumps(throw.to_json())) == {
        "notation": "2d6ro1!!kh1 [fire] - 2",
        "total": 6,
        "faces": [1, 6, 5, 2],
        "terms": [
            term | {"notation": "2d6ro1!!kh1", "label": "fire", "total": 8, "dice": dice},
            term | {"notation": "2", "factor": -1, "total": 2},
        ],
    }


@pytest.mark.parametrize(
    ("text", "face", "said"),
    [
        ("d6", 7, "d6 cannot show 7"),
        ("dF", 2, "-1 to 1"),
        ("d[2,4]", 3, "2, 4"),
        ("d1000000000", "1", "'1'"),
    ],
)
def test_a_scripted_face_must_be_on_its_die(text, face, said):
    with pytest.raises(RulewrightError, match=said) as refusal:
        Thrower(Random(1), LIMITS, [face]).throw(parsed(text))
    assert refusal.value.code == "impossible-die"


def test_nothing_is_drawn_without_a_generator():
    for use in (
        lambda t: t.throw(parsed("2d6")),
        lambda t: t.total(parsed("d6!")),
        lambda t: t.below(3),
    ):
        with pytest.raises(RulewrightError) as refusal:
            use(Thrower(None, LIMITS, [6]))
        assert refusal.value.code == "unscripted-roll"


@pytest.mark.parametrize("script", [(), (2,)])
@pytest.mark.parametrize("method", [Thrower.throw, Thrower.total])
@pytest.mark.parametrize(
    "text", ["101d6", "d1000000000!>=2", "d1000000000rr>=2", "2d1000000000kh1!!>=2"]
)
def test_draws_run_out(text, method, script):
    with pytest.raises(LimitError) as stop:
        method(Thrower(Random(1), Limits(draws=100), script), parsed(text))
    assert stop.value.limit == "draws"


def test_the_last_draw_is_allowed_and_the_count_can_be_reset():
    thrower = Thrower(Random(1), Limits(draws=4))
    thrower.throw(parsed("4d6min2"))
    with pytest.raises(LimitError):
        thrower.below(52)
    thrower.draws_left = 1
    assert 1 <= thrower.total(parsed("d1000000000")) <= 10**9
