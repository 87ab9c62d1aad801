import pytest

from book.reading import Book, book_of
from rulewright.book import page

HEROES = """
periods turn < round
option cap = 4
enum Trait: might, wits
kind Hero:
  stat might = 1
  stat wits = 1
  stat best: Trait
  stat has_acted = false
  stat hand: list of int
  track health: 0..6 = 6
condition down for Hero
action hit(attacker: Hero, target: Hero, amount: int = 1, ranged: bool = false):
  during turn of attacker:
    target.health -= amount
"""


@pytest.mark.parametrize(
    ("condition", "english"),
    [
        ("target == self", "you are the target"),
        ("not (target == self or ranged)", "you are not the target, and ranged does not apply"),
        (
            "not (amount > 2 and self has down)",
            "the amount is at most 2, or you do not have the down condition",
        ),
        (
            "ranged and (amount < 1 or amount >= cap)",
            "ranged applies, and (the amount is less than 1, or the amount is at least cap (4))",
        ),
        ("not self.has_acted and target.has_acted", "you have not acted, and the target has acted"),
        ("amount not in 1..3", "the amount is not from 1 to 3"),
        ("ranged == false", "ranged does not apply"),
        (
            "self[self.best] > 2 * (amount + 1)",
            "your score in your best is more than 2 × (the amount + 1)",
        ),
        ("amount - (cap - 1) == 0", "the amount − (cap (4) − 1) is 0"),
        (
            "count(self.hand where it > 3) != 1",
            "the number of your hand that are more than 3 is not 1",
        ),
        ("not any(self.hand)", "there is nothing in your hand"),
        (
            "not every([n > 1 for n in self.hand])",
            "(for some n among your hand) the n is at most 1",
        ),
        ("not any([n > 1 for n in self.hand])", "(for each n among your hand) the n is at most 1"),
    ],
)
def test_conditions(condition, english):
    rule = f"ability a for Hero:\n  trigger before hit when {condition}\n  effect: cancel"
    assert f"Before hit, if {english}." in book_of(HEROES + rule).text("a")


@pytest.mark.parametrize(
    ("statement", "english"),
    [
        ("self.health -= amount", "Lower your health by the amount."),
        ("ranged = true", "Now ranged applies."),
        ("amount = roll 4d6kh3", "Set the amount to a roll of 4d6 (keep the highest 3)."),
        ("amount = roll (amount)d6 + 1", "a roll of (as many d6 as the amount) + 1."),
        (
            "hit(target, self, ranged = true)",
            "Resolve hit (with the target as attacker, you as target and ranged).",
        ),
        (
            "grant down to target until end of turn, or end of round",
            "The target gains the down condition until the end of the target’s turn, "
            "or until the end of the round.",
        ),
        (
            "grant down to self until after hit when attacker == self",
            "You gain the down condition "
            "until just after the next hit in which you are the attacker.",
        ),
        ('say "{self} ducks" to target', "Tell the target “[your name] ducks”."),
        ("self.best = choose from Trait by self", "Set your best to your choice of a Trait."),
    ],
)
def test_effects(statement, english):
    rule = f"ability a for Hero:\n  trigger before any hit\n  effect:\n    {statement}"
    assert english in book_of(HEROES + rule).text("a")


def test_cards_need_no_documentation(lantern):
    book = Book(page(lantern))
    assert book.text("second_wind").endswith(
        "Trigger After check, if you are the actor, and the result is miss. "
        "Cost 1 from your grit. Optional You choose whether to use it. "
        "Effect Do the action again, and keep the new result."
    )
    assert "Ward Warding charm" in book.text("ward")
    assert "Uses Once per scene." in book.text("ward")
    assert "Your guard is lowered by 2." in book.text("dazzled")
    assert "At the start of your turn." in book.text("mend")
    assert "the old value is more than 0, and the new value is 0" in book.text("collapse")
    assert "Only if The attacker’s health is more than 0." in book.text("strike")
