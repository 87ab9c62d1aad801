import pytest

import rulewright

BASE = "enum Skill: climb, swim\n\ntable fee(skill: Skill):\n  climb or swim: 1\n"
FUNCTION = "function fee(skill: Skill) -> int:\n  "


@pytest.mark.parametrize(
    ("override", "has_gap"),
    [
        (FUNCTION + "return 5 if skill == fly else replaced(skill)", False),
        (FUNCTION + "if skill == fly:\n    return 5\n  return replaced(skill)", False),
        (FUNCTION + "return replaced(min(skill, swim))", False),
        ("table fee(skill: Skill) -> int:\n  fly: 5\n  otherwise: replaced(skill)", False),
        (FUNCTION + "return 2 * replaced(skill)", True),
    ],
)
def test_a_new_label_is_a_gap_only_if_it_must_reach_the_old_table(tmp_path, override, has_gap):
    (tmp_path / "base.rules").write_text(BASE)
    path = tmp_path / "more.rules"
    path.write_text(f'use "base.rules"\nextend enum Skill: fly\noverride {override}\n')
    codes = [problem.code for problem in rulewright.check(path) if problem.code != "unused"]
    assert codes == ["gap"] * has_gap
