"""The English for the language's built-in words."""

BUILT_INS = {
    "min": "the lowest of {0}",
    "max": "the highest of {0}",
    "abs": "{0} without its sign",
    "floor": "{0}, rounded down",
    "ceil": "{0}, rounded up",
    "round": "{0}, rounded to the nearest",
    "clamp": "{0}, kept between {1} and {2}",
    "count": "the count of {0}",
    "sum": "the sum of {0}",
    "first": "the first of {0}",
    "last": "the last of {0}",
    "reversed": "{0} in reverse order",
    "sorted": "{0} in rising order",
    "unique": "{0} without repeats",
    "highest": "the highest {1} of {0}",
    "lowest": "the lowest {1} of {0}",
    "take": "up to {1} from the start of {0}",
    "sets": "the sizes, largest first, of the matching sets in {0}",
    "position": "the place of {1} in {0}",
    "pick": "one at random from {0}",
    "shuffled": "{0} in a random order",
    "max_roll": "the highest possible roll of {0}",
    "min_roll": "the lowest possible roll of {0}",
    "dice_only": "{0} without flat bonuses",
    "initial": "the starting value of {0}",
    "minimum": "the minimum of {0}",
    "maximum": "the maximum of {0}",
    "unmodified": "{0} before modifiers",
    "stacks": "the stacks of {1} on {0}",
    "uses_left": "the uses of {1} left to {0}",
    "absorb": "whether {0} can soak up {1}, ticking boxes to do so",
    "abilities": "the abilities of {0}",
    "advice": "the advice not followed by {0}",
}

#: The parts of rolls, boxes and decks.
PARTS = {
    "all dice": "dice, dropped ones included",
    "natural": "natural roll",
    "free": "free boxes",
    "ticked": "ticked boxes",
}

#: A name that opens with one of these takes no article.
NOT_NOUNS = {"who", "whom", "what", "how", "at", "by", "from", "in", "of", "on", "to", "with"}

COMPARISONS = {
    "==": "{}",
    "=": "{}",
    "!=": "not {}",
    "<>": "any face but {}",
    "<": "less than {}",
    "<=": "at most {}",
    ">": "more than {}",
    ">=": "at least {}",
}
OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in"}
OPPOSITES |= {opposite: sign for sign, opposite in OPPOSITES.items()}

_DICE_MODIFIERS = {
    "keep_highest": ("keep the highest {}", ""),
    "keep_lowest": ("keep the lowest {}", ""),
    "drop_highest": ("drop the highest {}", ""),
    "drop_lowest": ("drop the lowest {}", ""),
    "explode": ("exploding on {}", "the top face"),
    "explode_once": ("exploding once on {}", "the top face"),
    "compound": ("exploding into the same die on {}", "the top face"),
    "penetrate": ("exploding on {}, with each extra die worth 1 less", "the top face"),
    "reroll_once": ("reroll once on {}", "the lowest face"),
    "reroll": ("keep rerolling on {}", "the lowest face"),
    "reroll_lowest": ("reroll the lowest {}", ""),
    "reroll_highest": ("reroll the highest {}", ""),
    "unique": ("keep rerolling a repeat of {}", "any face"),
    "unique_once": ("reroll once a repeat of {}", "any face"),
    "sort_ascending": ("lowest first", ""),
    "sort_descending": ("highest first", ""),
    "count_even": ("count the even dice", ""),
    "count_odd": ("count the odd dice", ""),
    "minimum": ("each die counts as at least {}", ""),
    "maximum": ("each die counts as at most {}", ""),
    "count_successes": ("count the dice that show {}", "the top face"),
    "deduct_failures": ("take off 1 for each die that shows {}", "the lowest face"),
}


def dice_modifier(kind: str, comparison: str | None, amount: str | None) -> str:
    wording, usual = _DICE_MODIFIERS[kind]
    target = COMPARISONS[comparison or "="].format(amount) if amount else usual
    return wording.format(target).strip()
