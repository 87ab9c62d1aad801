import re
from fractions import Fraction

import rulewright


def test_the_examples_check_and_pass(cli, examples):
    assert cli("check", "--strict", examples).code == 0
    run = cli("test", *examples.glob("lantern*.rules"))
    assert run.code == 0
    assert "13 passed, 0 failed" in run.out + run.err


def test_the_delve_passes_with_the_files_beside_it(cli, examples):
    run = cli("test", examples / "delve.rules")
    assert run.code == 0
    assert "9 passed, 0 failed" in run.out + run.err


def test_every_expectation_in_them_can_fail(examples, tmp_path):
    from rulewright.api.runner import run_test

    (tmp_path / "lantern.rules").write_bytes((examples / "lantern.rules").read_bytes())
    for name in ("lantern.rules", "lantern-gritty.rules"):
        text = (examples / name).read_text()
        for line in re.finditer(r"expect (refused )?(.*)", text):
            opposite = line[2] if line[1] else f"expect not ({line[2]})"
            (tmp_path / "changed.rules").write_text(
                text[: line.start()] + opposite + text[line.end() :]
            )
            rules = rulewright.load(tmp_path / "changed.rules")
            test = [t for t in rules._program.tests if t.span.start < line.start()][-1]
            assert run_test(rules._machine, test).failure, line[0]


def test_the_duel_is_exact(lantern):
    odds = lantern.odds("duel(Ada, Brute)")
    assert odds.outcomes[True] == Fraction(
        3490675360285469445124465236, 7787345861668898615544483121
    )
    assert odds.remainder == 0


def test_fifty_attacks_merge_into_a_few_states(examples):
    text = (examples / "lantern.rules").read_text()
    text += "\naction barrage(a: Hero, b: Hero) -> bool:\n  repeat 50:\n    strike(a, b)\n"
    text += "  return b.health == 6\n"
    rules = rulewright.loads(text, limits=rulewright.Limits(odds_states=1000))
    # Ada hits Brute on 6 or more.
    assert rules.odds("barrage(Ada, Brute)").outcomes[True] == Fraction(10, 36) ** 50
