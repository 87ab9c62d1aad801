"""Questions that designers ask, as they first come to mind, are answered exactly in few states."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright

QUESTIONS = json.loads((Path(__file__).parents[1] / "examples/odds-questions.json").read_text())


@pytest.mark.parametrize("question", QUESTIONS["questions"], ids=lambda question: question["what"])
def test_a_question_is_answered_exactly(question):
    rules = rulewright.loads(question["rules"] or "", limits=rulewright.Limits(odds_states=30_000))
    odds = rules.odds(question["query"])
    assert (odds.remainder, odds.refused) == (0, 0)
    if "mean" in question:
        assert odds.mean == Fraction(question["mean"])
    else:
        found = {json.dumps(value): str(chance) for value, chance in odds.outcomes.items()}
        assert found == question["outcomes"]
