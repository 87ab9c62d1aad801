"""Icepool's side of questions.toml, with its built-in evaluations wherever it has one."""

import sys

import icepool
import stopwatch
from icepool import Deck, MultisetEvaluator, Order, Pool, d, multiset_function
from with_icepool import answer, prepared


def ability():
    return d(6).highest(4, 3)


def best_six():
    return (3 @ d(6)).highest(12, 6)


best_six_group = best_six


def dominates():
    scores = ability().pool(6)
    return scores.sort_pair("<", scores).empty()


def unfair():
    @multiset_function
    def ends(scores):
        return scores.lowest(1).sum(), scores.highest(1).sum()

    def with_player(so_far, player):
        return max(so_far[0], player[0]), min(so_far[1], player[1])

    players = [ends(ability().pool(6))] * 5
    return icepool.reduce(with_player, players).map(lambda low, high: low > high)


def point_buy():
    prices = [-9, -6, -4, -2, -1, 0, 1, 2, 3, 4, 5, 7, 9, 12, 15, 19]
    return 6 @ ability().map(lambda score: prices[score - 3])


def pairs():
    return (d(10).pool(10) // 2).size()


def mixed_set():
    return Pool([d(12), d(12), d(12), d(10), d(10), d(8)]).largest_count()


def mixed_best_two():
    return Pool([d(sides).map({1: 0}) for sides in (12, 10, 8, 8, 6)]).highest(2).sum()


class SetsOrRuns(MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        return 0, 0, 0

    def next_state(self, state, order, face, held):
        best, length, run = state
        length, run = (min(3, length + 1), run + face) if held else (0, 0)
        return max(best, held * face, run if length == 3 else 0), length, run

    def final_outcome(self, state, order, outcomes, *sizes):
        return state[0]


def sets_or_runs():
    return SetsOrRuns()(d(10).pool(10))


class Recipe(MultisetEvaluator):
    """The state is how many more cards are lacking than jokers stand in for."""

    def initial_state(self, order, outcomes, *sizes):
        return -1

    def next_state(self, state, order, sort, held):
        if sort == 7:
            return state - held
        lacking = max(0, {1: 1, 2: 2, 3: 1, 4: 2, 5: 3, 6: 0}[sort] - held)
        return state + (100 * bool(lacking) if sort <= 2 else lacking)

    def final_outcome(self, state, order, outcomes, *sizes):
        return state <= 0


def recipe():
    return Recipe()(Deck(dict(enumerate([3, 8, 2, 3, 3, 113, 7], 1))).deal(35))


def poker():
    return Deck(range(1, 14), times=4).deal(5).largest_count()


def symbols():
    @multiset_function
    def largest(pool):
        return pool.keep_outcomes([1, 2, 3, 4]).largest_count(), pool.keep_outcomes([5]).size()

    return largest(d(6).pool(9)).map(lambda suit, jokers: suit + jokers)


class Net(MultisetEvaluator):
    """From the top down, a die wins if the die of its rank in the other pool is yet to come."""

    def initial_state(self, order, outcomes, *sizes):
        if order != Order.Descending:
            raise icepool.UnsupportedOrder
        return 0, 0

    def next_state(self, state, order, face, first, second):
        score, lead = state
        ahead = lead + first - second
        return score + min(first, max(0, ahead)) - min(second, max(0, -ahead)), ahead

    def final_outcome(self, state, order, outcomes, *sizes):
        return state[0]


def net():
    return Net()(d(10).pool(5), d(10).pool(5))


def roll_and_keep():
    # Four tens on one die reach the target alone, so no further explosion matters.
    exploded = d(10).explode(depth=3)
    die = d(10).reroll([1], depth=1).map({10: 10 + exploded})
    return die.highest(10, 5) >= 40


class Cancelling(MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        return 0

    def next_state(self, state, order, face, action, danger):
        extra = action - danger - 1 if face == 6 else 0
        return max(state, face + extra) if action > danger else state


def cancelling():
    return Cancelling()(d(6).pool(11), d(6).pool(11))


class Colours(MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        if order != Order.Descending:
            raise icepool.UnsupportedOrder
        return 0, 0

    def next_state(self, state, order, face, green, red):
        greens, reds = state
        room = 2 - greens - reds
        return greens + min(room, max(0, green - red)), reds + min(room, max(0, red - green))

    def final_outcome(self, state, order, outcomes, *sizes):
        return 1 + bool(state[0]) - bool(state[1])


def colours():
    return Colours()(Pool([d(10), d(8)]), Pool([d(6), d(8)]))


def few_low():
    counts = 17 @ d(20).map(lambda face: icepool.Vector((int(face >= 15), int(face < 10))))
    return counts.map(lambda both: both[1] <= 4 if both[0] >= 10 else icepool.Reroll, star=False)


def hurt():
    left = d(6).pool(5).drop_outcomes(d(6).pool(4)).highest_outcome_and_count()
    return left.map(lambda face, count: face * 10 + (count > 1) if count else 0)


def hunger():
    def tally(hungry):
        return d(10).map(lambda f: icepool.Vector((int(f >= 6), int(f == 10), hungry * (f == 10))))

    def result(hits, tens, messy):
        return hits + 2 * (tens // 2) + (100 if tens > 1 and messy else 0)

    return (7 @ tally(0) + 3 @ tally(1)).map(result, star=True)


def one_by_one():
    return 10 @ d(6)


def best_score():
    return ability().highest(6, 1)


def three_rows():
    return Deck(range(1, 21)).deal(3).sum()


def one_stat():
    return 3 @ d(6) >= 15


def shots():
    return 40 @ d(6).map(lambda face: (face == 6) + (face >= 3))


if __name__ == "__main__":
    stopwatch.main({sys.argv[1]: prepared(globals()[sys.argv[1]])}, answer)
