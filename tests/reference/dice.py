"""Symbol dice, and looking inside dice and rolls, in the plainest Python."""

from dataclasses import replace
from functools import reduce

from rulewright import Limits, rolling
from rulewright.rolling.constructors import symbol_pools
from rulewright.rolling.recipes import Pool, as_sum

LIMITS = Limits()


def added(terms):
    return reduce(lambda a, b: rolling.add(a, b, LIMITS), terms, rolling.constant(0))


def flat(number, label):
    return rolling.labelled(rolling.constant(number), label) if label else rolling.constant(number)


def only(dice, label, keeps):
    whole = as_sum(dice)
    terms = zip(whole.terms, whole.factors, strict=True)
    kept = [rolling.scale(term, n) for term, n in terms if (term.label == label) == keeps]
    for n, name in whole.flats:
        if (name == label) == keeps:
            kept.append(flat(n, name))
    return added(kept)


def labelled(dice, label):
    whole = as_sum(dice)
    terms = zip(whole.terms, whole.factors, strict=True)
    named = [rolling.scale(replace(term, label=term.label or label), n) for term, n in terms]
    return added(named + [flat(n, name or label) for n, name in whole.flats])


def maximised(dice, how_many):
    """For a sum of plain dice alone."""
    whole = as_sum(dice)
    pools, bonuses = list(whole.terms), [flat(n, name) for n, name in whole.flats]
    for place, pool in sorted(enumerate(pools), key=lambda pair: -len(pair[1].faces)):
        if fixed := min(how_many, pool.count):
            pools[place] = replace(pool, count=pool.count - fixed)
            bonuses.append(flat(fixed * max(pool.faces), pool.label))
            how_many -= fixed
    return added([pool for pool in pools if pool.count] + bonuses)


def only_of_roll(roll, label, keeps):
    parts = tuple(part for part in roll.parts if (part.label == label) == keeps)
    left_out = sum(part.total for part in roll.parts if part not in parts)
    total = sum(part.total for part in parts) if keeps else roll.total - left_out
    kept, every = (
        tuple(sorted(sum((getattr(part, name) for part in parts), ()), reverse=True))
        for name in ("dice", "all_dice")
    )
    return rolling.Roll(total, kept, every, sum(part.natural for part in parts), parts)


def each_die(roll):
    return tuple(
        rolling.Roll(n, (n,), (n,), n, (part._replace(total=n, dice=(n,), all_dice=(n,)),))
        for part in roll.parts
        for n in part.dice
    )


def sides(dice):
    pools = [term for term in as_sum(dice).terms if isinstance(term, Pool) and term.count]
    return max((len(pool.faces) for pool in pools), default=0)


def symbol_pool(pool, of):
    runs = []
    for name in pool:
        if runs and runs[-1][0].name == name:
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((of.dice[name], 1))
    return symbol_pools(tuple(runs), LIMITS)


def faces_shown(roll, of):
    return tuple(
        (part.label, *of.dice[part.label].faces[n])
        for part in roll.parts
        for n in sorted(part.dice)
    )


OPERATIONS = {
    "label_dice": rolling.labelled,
    "labelled": labelled,
    "maximised": maximised,
    "dice_called": only,
    "dice_sides": sides,
    "roll_called": only_of_roll,
    "roll_each_die": each_die,
    "roll_sides": lambda roll: max((part.sides for part in roll.parts), default=0),
    "dice_times": lambda dice, times: sum(((die,) * times for die in dice), ()),
    "symbol_pool": symbol_pool,
    "faces_shown": faces_shown,
}
