"""A game master sets a creature up by its labels alone."""

SCENE = """ajouter adversaire nommé Troll
troll.physique = 6
donner régénération à troll
troll.physique -= 2
début du tour du troll
ôter la régénération au troll
début du tour du troll
fiche troll
donner vol
donner ubiquité à troll
"""


def test_an_ability_is_given_and_lifted_in_french(play):
    done = play("jdr-express", SCENE, flags=["--lang=fr", "--account"])
    assert "Physique 4 → 5" in done.out and "Physique 5 → 6" not in done.out
    assert "5/10" in done.out and "Score noté" not in done.out
    assert "nommez quelqu'un après `Vol`" in done.err
    assert "ni capacité ni état du nom de `ubiquité`" in done.err
