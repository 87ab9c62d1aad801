"""The commands, and the table, in French."""

import json
import subprocess
import sys

import pytest
from prompt_toolkit.document import Document

import rulewright
from rulewright.cli.table.console import Console
from rulewright.cli.table.output import print_paragraph
from rulewright.cli.table.prompt import TableCompleter
from rulewright.languages import Language
from rulewright.table.keywords import with_points

SCENE = """\
aide
aide frapper
ajouter chevalier, 2 chef de l’ombre et heros nommé Zoé
dés 6
chevalier frapper le chef de l'ombre 2 avec la HALLEBARDE
ruse
zoe payer lecot 1,5
zoe force += 2
zoe seressaisir
peut zoe
fiche de zoé
fin du tour de zoé
annuler
chances frapper zoe chevalier
sheet Chief_2
"""


def test_a_scene_holds_no_english(keep, french, cli):
    run = cli("play", keep, "--lang", "fr", stdin=SCENE)
    assert (run.code, run.err) == (0, "")
    for text in (
        "Hallebarde (Ruse) : Chef de l'ombre 2 perd 3",
        "Bourse : 0,5",
        "Force 3, Ruse 1",
        "Zoé a épuisé",
        "Annulé : `fin du tour de zoé`.",
        "100,00 %",
        "6/9",
    ):
        assert text in run.out
    english = {text for text, own in french.items() if text.lower() not in own.lower()}
    assert (english | {"the", "of", "yes", "left"}).isdisjoint(run.out.split())


def test_mistakes_are_explained_in_french(keep, cli):
    lines = "ajouter chevalier\nfrapper chevalier\nfraper\nfrapper chevalier chevalier\n"
    told = cli("play", keep, "--lang", "fr", stdin=lines).err
    assert "ligne 2 : erreur : il manque « cible » pour `Frapper`" in told
    assert "conseil : Vouliez-vous dire `Frapper` ?" in told
    assert "ligne 4 : refusé : Chevalier ne peut pas frapper Chevalier" in told


def test_a_waiting_question_is_resumed_in_another_language(keep, cli):
    cli("play", keep, "--save", "game.json", stdin="add knight chief\nstrike knight chief\n")
    run = cli("play", keep, "--save", "game.json", "--lang", "fr", stdin="force\n")
    assert run.code == 0
    assert "Chevalier : Comment frappe Chevalier ?\n  1. Force\n  2. Ruse\n" in run.out


def test_a_header_does_not_change_what_a_pipe_gets(tmp_path, cli):
    path = tmp_path / "jeu.rules"
    path.write_text('ruleset "Jeu":\n  language "fr"\nkind Heros "Héros"\n', encoding="utf-8")
    assert cli("play", path, stdin="add heros").out == "  Heros joins\n"
    assert "Héros entre en jeu" in cli("play", path, "--lang", "fr", stdin="ajouter heros").out


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("ann", "annuler"),
        ("ajouter chef de l", "ajouter Chef de l'ombre"),
        ("ajouter heros, chef", "ajouter heros, Chef de l'ombre"),
        ("chevalier se r", "chevalier Se ressaisir"),
        ("frapper chevalier chevalier epe", "frapper chevalier chevalier Épée courte"),
        ("chevalier.points d", "chevalier.Points de vie"),
    ],
)
def test_completion(keep, typed, completed):
    console = Console(rulewright.load(keep, language="fr").new_game(), None, None)
    console.add("Knight")
    (found,) = TableCompleter(console).get_completions(Document(typed), None)
    assert typed[: len(typed) + found.start_position] + found.text == completed


def test_decimal_commas_are_read_only_where_they_part_nothing():
    line = 'a 1,5 43,5 % f(1,5) [2,3] "1,5" 1,2,3 2d6,3'
    assert with_points(Language("fr"), line) == 'a 1.5 43.5% f(1,5) [2,3] "1,5" 1,2,3 2d6,3'
    assert with_points(Language("en"), line) == line


def test_odds_plots_and_descriptions(keep, cli):
    words = ("strike(Knight, Chief)", "-r", keep, "--lang", "fr")
    assert "oui       66,67 %" in cli("odds", *words, "--plot", "odds.svg").out
    assert "66,7 %" in keep.with_name("odds.svg").read_text("utf-8")
    assert "1 000 essais, graine 1" in cli("simulate", *words, "-n", 1000, "--seed", 1).out
    assert cli("odds", *words, "--csv").out == cli("odds", *words[:3], "--csv").out
    assert cli("roll", *words, "--dice", 1).out.endswith("\nnon\n")
    assert "moyenne 3,5" in cli("odds", "d6", "--lang", "fr").out
    assert 'Modèles\n  Knight "Chevalier"' in cli("describe", keep, "--lang", "fr").out


def test_the_protocol(keep, cli):
    request = {"jsonrpc": "2.0", "id": 1, "method": "ruleset.load", "params": {"name": str(keep)}}
    reply = json.loads(cli("rpc", "--lang", "fr", stdin=json.dumps(request)).out)
    assert reply["result"]["title"] == "Le Donjon"


def test_babel_is_imported_only_for_a_language(keep):
    code = "import sys, rulewright.cli as c; c.main(['play', 'keep.rules']); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], input=b"help\nadd knight", capture_output=True
    )
    assert b"Knight joins" in run.stdout
    assert {b"babel"}.isdisjoint(run.stdout.split())


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("chef de l'ombre", "`Chef de l'ombre` n'est pas en jeu"),
        ("chevalier.bourse = beaucoup", "`beaucoup` ne veut rien dire ici"),
        ("chances halebarde.dégâts", "`halebarde` ne veut rien dire ici"),
        ("2d6 +", "`2d6 +` ne peut pas se jouer tel quel"),
        ("chevalier points de vie = 1,5", "`chevalier points de vie = 1,5` ne peut pas se jouer"),
        ("chevalier frapper héros\nruze", "Vouliez-vous dire `Ruse` ?"),
    ],
)
def test_a_slip_is_not_answered_by_the_checker(keep, cli, line, told):
    lines = f"ajouter chevalier, héros\n{line}\n"
    error = cli("play", keep, "--lang", "fr", "--account", stdin=lines).err
    assert told in error
    assert "<typed>" not in error


def test_the_trace_has_the_checkers_own_reason(keep, cli):
    assert (
        "error[syntax]" in cli("play", keep, "--lang", "fr", "--account", stdin="détail\n2d6 +").err
    )


@pytest.mark.parametrize(
    ("language", "line", "told"),
    [
        ("fr", "chevalier frappe le héros", "Comment frappe Chevalier ?"),
        ("fr", "chevalier se ressaisit", "Chevalier — Se ressaisir"),
        ("fr", "chevalier payer 1", "Bourse 2 → 1"),
        ("en", "knight strikes hero", "How does Knight strike?"),
        ("en", "knight rallies", "Knight — rally"),
    ],
)
def test_a_verb_may_agree_with_its_subject(keep, cli, language, line, told):
    run = cli("play", keep, "--lang", language, "--account", stdin=f"add Knight, Hero\n{line}\n")
    assert told in run.out


FEUD = """\
ruleset "Querelle":
  language "fr"
enum Camp: gentils "Héros", autres
kind Hero "Héros":
  stat force_vive = 1
preset Zoé is Hero
## Ajoutez votre `force_vive`.
##
## - Sur 4, c'est gagné.
action lutter(qui: Hero) -> Camp:
  let aide = choose 0..1 from [2] by qui "De l'aide ?"
  return gentils if (roll d6 + sum(aide)) >= 4 else autres
"""


def test_help_and_advice_take_the_games_own_words(tmp_path, cli):
    (path := tmp_path / "querelle.rules").write_text(FEUD, encoding="utf-8")
    lines = "aide lutter\najouter zoé\nzoé lutte\nconseil héros\nconseil résultat == héros\nnon\n"
    run = cli("play", path, "--account", stdin=lines)
    assert (run.code, run.err) == (0, "")
    assert "  Ajoutez votre force vive.\n  - Sur 4, c'est gagné.\n" in run.out
    assert "oui ou non ; Entrée pour non" in run.out
    assert run.out.count("83,33") == 2


def test_no_line_begins_with_a_sign(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "41")
    print_paragraph("x" * 33 + " mots : « un " + "y" * 24 + " « deux »")
    assert [line.strip()[:6] for line in capsys.readouterr().out.splitlines()] == [
        *("xxxxxx", "mots :", "« deux")
    ]
