def test_advice_remembers_its_goal_and_its_sides(cafe):
    lines = ["chat eloise garcon de cafe", "advice", "advice result against garcon de cafe"]
    done = cafe(*lines, "1", "advice", "advice -result with garcon de cafe", "defaults")
    assert "needs a goal the first time" in done.err
    first, second, third = done.out.split("after each answer\n")[1:]
    assert first.startswith("  9  28\n  8  27\n")
    assert "  2  21, the default\n" in first
    assert "against that" in first
    assert second.startswith("  9  20\n")
    assert third.startswith("  1  -4\n")


def test_advice_in_french(play, cafe_file):
    lines = ["ajouter eloise", "order eloise", "conseil résultat > 5", "1", "conseil"]
    done = play(cafe_file, *lines, flags=("--lang", "fr"))
    assert "Chances de `résultat > 5` après chaque réponse\n  7  100,00" in done.out
    assert "aucune question n'est en attente" in done.err
