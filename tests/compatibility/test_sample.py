"""Holds today's code to a sample of the release's results. `compare.py` runs them all."""

import pytest

from compatibility.differences import Acceptance, Difference, changes, judge, read_accepted
from compatibility.recording import PARTS, SAMPLE, differences_in


@pytest.mark.parametrize("part", PARTS)
def test_today_gives_what_the_release_gave(part):
    count, found = differences_in(SAMPLE, part)
    unexpected, _ = judge(part, found, read_accepted(PARTS))
    assert count
    if unexpected:
        pytest.fail("\n".join([*map(str, unexpected[:10]), "See docs/compatibility.md."]), False)


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}, []),
        ({"a": 1, "b": None}, {"a": 2}, ["/a", "/b"]),
        ({"a": [1]}, {"a": [1, 2]}, ["/a"]),
        ([1, 2], [2, 1], ["/0", "/1"]),
        ([1, 1, 0.5], [True, 1.0, 0.5001], ["/0", "/1", "/2"]),
        ({}, {"error": "Refused"}, ["/"]),
    ],
)
def test_only_a_new_key_is_no_difference(old, new, places):
    assert [at for at, _, _ in changes(old, new)] == places


def test_an_entry_accepts_only_what_it_names_and_must_accept_something():
    mean = Difference("odds d[1,2]", "/mean", "1", "2")
    values = mean._replace(at="/values")
    used = Acceptance("queries", "* d[1,2]", "/mean", "why")
    stale, elsewhere = used._replace(case="odds d1"), used._replace(part="saves", at="*")
    assert judge("queries", [mean, values], [used, stale, elsewhere]) == ([values], [stale])


@pytest.mark.parametrize("rest", ['part = "saves"', 'part = "save"\nreason = "why"'])
def test_an_entry_needs_a_reason_and_a_known_part(rest, tmp_path):
    path = tmp_path / "accepted.toml"
    path.write_text(f'[[accepted]]\ncase = "*"\nat = "*"\n{rest}\n', encoding="utf-8")
    with pytest.raises(ValueError, match="entry 1"):
        read_accepted(PARTS, path)
