"""A game in a language: its words change, and nothing else does."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright
from rulewright import Limits, Refused, RulewrightError, resources


def waiting(path, language):
    game = rulewright.load(path, language=language).new_game(seed=1, log=True)
    game.add("Knight"), game.add("Chief")
    game.do("strike", actor="Knight", target="Chief")
    return game


def struck(game):
    with game.dice([6]):
        return game.answer("wits")


def said(game):
    return next(event.text for event in struck(game).events if event.kind == "say")


def refusal(step):
    with pytest.raises(RulewrightError) as raised:
        step()
    return raised.value.message


def test_questions_events_and_views(keep):
    game = waiting(keep, "fr")
    assert game.ruleset.title == "Le Donjon"
    assert (
        game.question.text == "Chevalier : Comment frappe Chevalier ? (un choix parmi Force, Ruse)"
    )
    assert (game.question.who, game.question.options) == ("Knight", ["might", "wits"])
    events = struck(game).events
    assert [event.text for event in events] == [
        "Chevalier répond à « Comment frappe Chevalier ? » : Ruse",
        "d6 [6] + 1 = 7",
        "Points de vie (Chef de l'ombre) : 9 -> 7",
        "Humeur (Chef de l'ombre) : calme -> en colère contre Chevalier",
        "Épée courte (Ruse) : Chef de l'ombre perd 2",
    ]
    assert events[3].data == {
        "entity": "Chief",
        "field": "mood",
        "old": "calm",
        "value": "angry at Knight",
    }
    mood = game.view()["entities"][0]["fields"]["mood"]
    assert (mood["label"], mood["text"], mood["value"]) == ("Humeur", "calme", "calm")
    strike = game.ruleset.describe()["actions"][0]
    assert (strike["name"], strike["label"]) == ("strike", "Frapper")
    assert strike["documentation"] == "Frappe quelqu'un."


def test_refusals_of_the_rules_and_of_the_engine(keep):
    game = waiting(keep, "fr")
    assert refusal(lambda: game.answer(3)) == "3 ne répond pas à « Comment frappe Chevalier ? »"
    game.undo()
    reason = game.why_not("strike", actor="Knight", target="Knight")
    assert reason == "Chevalier ne peut pas frapper Chevalier"
    with pytest.raises(Refused, match=r"cela coûte 2,5, et Bourse \(Chevalier\) est à 2"):
        game.do("pay", payer="Knight", price=Fraction(5, 2))
    too_high = refusal(lambda: game.run("Knight.trait[might] = 9"))
    assert too_high.startswith("Trait Force (Chevalier) doit rester entre 0 et 5")
    game.use("Knight", "rally")
    assert refusal(lambda: game.use("Knight", "rally")).startswith("Chevalier a épuisé « Se ress")


def test_rules_saves_and_logs_cannot_tell_the_language(keep):
    plain, french = waiting(keep, None), waiting(keep, "fr")
    assert plain.save() == french.save()
    assert plain.ruleset.restore(french.save()).question.prompt == "How does Knight strike?"
    assert french.ruleset.restore(plain.save()).question.prompt == "Comment frappe Chevalier ?"
    struck(plain), struck(french)
    assert (plain.save(), plain.log()) == (french.save(), french.log())
    assert french.do("is_cross", hero="Chief").value is True
    query = "strike(Knight, Chief) and is_cross(Chief)"
    assert french.ruleset.odds(query).outcomes == plain.ruleset.odds(query).outcomes


@pytest.mark.parametrize(
    "translation",
    [
        "{actor.plan} {actor} ?",
        "{actor.__class__} ?",
        "{actor} {actor}",
        "Qui ?",
        "{actor} {",
        "{0}",
    ],
)
def test_a_translation_with_other_holes_is_reported_and_not_used(
    keep, catalogue, french, cli, translation
):
    catalogue("keep.fr.po", french | {"How does {actor} strike?": translation})
    assert waiting(keep, "fr").question.prompt == "How does Chevalier strike?"
    (problem,) = json.loads(cli("check", keep, "--json").out)
    assert (problem["code"], problem["path"]) == ("bad-translation", "keep.fr.po")
    lines = Path("keep.fr.po").read_text("utf-8").split("\n")
    assert lines[problem["line"] - 1] == 'msgid "How does {actor} strike?"'


def test_languages_work_side_by_side_in_threads(keep, catalogue):
    catalogue("keep.de.po", {"Shadow chief": "Schattenfürst"})
    wanted = {
        None: "Chief loses 2 to the Short sword, by wits",
        "en": "Shadow chief loses 2 to the Short sword, by Wits",
        "fr-FR": "Épée courte (Ruse) : Chef de l'ombre perd 2",
        "de": "Schattenfürst loses 2 to the Short sword, by Wits",
    }
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda language: said(waiting(keep, language)), [*wanted] * 2)
    assert list(found) == [*wanted.values()] * 2


def test_a_regional_catalogue_and_a_context_win(keep, cli):
    text = 'msgctxt "Knight"\nmsgid "Knight"\nmsgstr "Cavalier"\n'
    Path("keep.fr_CA.po").write_text(text, encoding="utf-8")
    assert waiting(keep, "fr_ca").question.prompt == "Comment frappe Cavalier ?"
    assert cli("check", keep, "--strict").code == 0


@pytest.mark.parametrize("language", ["de", "french", "", "../fr", 3])
def test_an_unknown_language(keep, language):
    with pytest.raises(RulewrightError, match="fr") as raised:
        rulewright.load(keep, language=language)
    assert raised.value.code == "unknown-language"


def test_a_house_rule_inherits_a_bundled_games_catalogues(keep, catalogue, monkeypatch, cli):
    monkeypatch.setattr(resources, "RULESETS", Path.cwd())
    Path("home").mkdir()
    monkeypatch.chdir("home")
    Path("house.rules").write_text('use "keep"\npreset Ecuyer "Écuyer" is Hero\n', encoding="utf-8")
    assert "1 text, 1 to translate" in cli("translate", "house.rules", "--lang", "en").out
    catalogue("house.en.po", {"Écuyer": "Squire"})
    assert cli("check", "house.rules", "--strict").code == 0
    for language, wanted in (("fr", ["Chevalier", "Écuyer"]), ("en", ["Knight", "Squire"])):
        presets = rulewright.load("house.rules", language=language).describe()["presets"]
        assert [preset["label"] for preset in presets[::2]] == wanted
    assert rulewright.loads('use "keep"', language="fr").describe()["kinds"][0]["label"] == "Héros"


def test_catalogues_keep_to_the_root_and_the_limits(keep, tmp_path_factory):
    size = keep.stat().st_size
    with pytest.raises(rulewright.LimitError, match="catalogues pass"):
        rulewright.load(keep, language="fr", limits=Limits(ruleset_bytes=size + 100))
    outside = Path("keep.fr.po").rename(tmp_path_factory.mktemp("outside") / "keep.fr.po")
    Path("keep.fr.po").symlink_to(outside)
    with pytest.raises(RulewrightError, match="not a catalogue under"):
        rulewright.load(keep, language="fr")
    assert rulewright.load(keep, language="fr", root=outside.parent.parent).title == "Le Donjon"


def test_files_of_content_are_in_the_catalogue_of_the_file_that_names_them(keep, catalogue, cli):
    Path("finds.csv").write_text("d2,Find\n1,Dust\n2,{2d6} old coins\n", encoding="utf-8")
    Path("loot.rules").write_text('table loot from "finds.csv"\n', encoding="utf-8")
    cli("translate", "loot.rules", "--lang", "fr")
    assert '#: finds.csv:3\nmsgid "{2d6} old coins"' in Path("loot.fr.po").read_text("utf-8")
    texts = {"loot": "Butin", "Dust": "Poussière", "{2d6} old coins": "Pièces : {2d6}"}
    catalogue("loot.fr.po", texts)
    assert "translation" not in cli("check", "loot.rules").out
    for dice, text in (("1", "Poussière"), ("2,3,4", "Pièces : 7")):
        run = cli("roll", "roll loot", "-r", "loot.rules", "--lang", "fr", "--dice", dice)
        assert run.out.endswith(f"« Butin » donne : {text}\n{text}\n")


def test_symbols_labelled_dice_and_lawful_values(keep, catalogue):
    Path("dice.rules").write_text(
        "enum Symbol: hit, surge\n"
        'dice Pool of Symbol:\n  red "Red die": blank, hit, hit + surge\n'
        "action burn(power: 1..3) -> int:\n  return roll 1d6 [fire] + power\n",
        encoding="utf-8",
    )
    words = {"hit": "Touche", "surge": "Élan", "Red die": "Dé rouge", "fire": "feu"}
    catalogue("dice.fr.po", words | {"burn": "Brûler", "power": "puissance"})
    rules = rulewright.load("dice.rules", language="fr")
    (event,) = rules.roll("2 * red", dice=["touche+elan", "vide"]).events
    assert event.text.endswith("Dé rouge [Touche+Élan, vide] = 1 Touche, 1 Élan")
    assert event.data["faces"] == ["hit+surge", "blank"]
    assert "[4] feu" in rules.roll("burn(1)", dice=[4]).events[1].text
    wanted = "pour « Brûler », « puissance » va de 1 à 3, et ne peut pas valoir 5"
    assert rules.new_game().why_not("burn", power=5) == wanted


def test_an_authors_wording_of_the_account(keep, catalogue):
    Path("tell.rules").write_text(
        'record Blade:\n  wear: int\n  shown as "a blade worn by {wear}"\n'
        'action hone(blade: Blade, n: int):\n  shown as "{n} strokes on {blade}"\n'
        '  say "Done"\n',
        encoding="utf-8",
    )
    texts = {"a blade worn by {wear}": "lame usée de {wear}", "Done": "Fini"}
    catalogue("tell.fr.po", texts | {"{n} strokes on {blade}": "{blade} : {n} passes"})
    account = rulewright.load("tell.rules", language="fr").roll("hone(Blade(2), 5)").account
    assert [line.text for line in account] == ["lame usée de 2 : 5 passes", "Fini"]
