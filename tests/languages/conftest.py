import json
from pathlib import Path

import pytest

RULES = """\
ruleset "The Keep"

periods turn < scene

enum Trait: might, wits "Wits"

record Weapon:
  name: text
  damage: int = 1

constant halberd = Weapon("Halberd", 3)  # allow: unused
constant sword = Weapon("Short sword", 2)

kind Hero:
  stat trait[Trait]: 0..5 = 1
  track health "Hit points": 0..9 = 9
  stat purse: number = 2
  stat mood = "calm"
  secret stat plan = "betrayal"
  has rally

preset Knight is Hero
preset Chief "Shadow chief" is Hero

ability rally for Hero:
  uses 1 per scene
  effect:
    self.health += 1

## Hits someone.
action strike(actor: Hero, target: Hero, weapon: Weapon = sword) -> bool:
  require actor != target else "{actor} cannot strike {target}"
  let trait = choose from [might, wits] by actor "How does {actor} strike?"
  let hit = roll d6 + actor.trait[trait] >= 4
  if hit:
    target.health -= weapon.damage
    target.mood = "angry at {actor}"
    say "{target} loses {weapon.damage} to the {weapon}, by {trait}"
  return hit

action pay(payer: Hero, price: number):
  cost price from payer.purse

action is_cross(hero: Hero) -> bool:
  return hero.mood == "angry at Knight"
"""
FRENCH = {
    "The Keep": "Le Donjon",
    "turn": "Tour",
    "scene": "Scène",
    "Trait": "Trait",
    "trait": "Trait",
    "might": "Force",
    "Wits": "Ruse",
    "Weapon": "Arme",
    "weapon": "arme",
    "name": "nom",
    "damage": "dégâts",
    "halberd": "hallebarde",
    "Halberd": "Hallebarde",
    "sword": "épée",
    "Short sword": "Épée courte",
    "Hero": "Héros",
    "hero": "héros",
    "Hit points": "Points de vie",
    "purse": "Bourse",
    "mood": "Humeur",
    "calm": "calme",
    "plan": "Projet",
    "betrayal": "trahison",
    "Knight": "Chevalier",
    "Shadow chief": "Chef de l'ombre",
    "rally": "Se ressaisir",
    "Hits someone.": "Frappe quelqu'un.",
    "strike": "Frapper",
    "actor": "attaquant",
    "target": "cible",
    "{actor} cannot strike {target}": "{actor} ne peut pas frapper {target}",
    "How does {actor} strike?": "Comment frappe {actor} ?",
    "angry at {actor}": "en colère contre {actor}",
    "{target} loses {weapon.damage} to the {weapon}, by {trait}": (
        "{weapon} ({trait}) : {target} perd { weapon.damage }"
    ),
    "pay": "Payer l'écot",
    "payer": "payeur",
    "price": "prix",
    "is_cross": "Est fâché",
}


@pytest.fixture
def catalogue():
    def write(name, texts):
        quoted = [[json.dumps(t, ensure_ascii=False) for t in pair] for pair in texts.items()]
        entries = (f"msgid {original}\nmsgstr {translation}\n" for original, translation in quoted)
        Path(name).write_text("\n".join(entries), encoding="utf-8")

    return write


@pytest.fixture
def french():
    return dict(FRENCH)


@pytest.fixture
def keep(tmp_path, monkeypatch, catalogue):
    """A ruleset with its French catalogue, in the current folder."""
    monkeypatch.chdir(tmp_path)
    Path("keep.rules").write_text(RULES, encoding="utf-8")
    catalogue("keep.fr.po", FRENCH)
    return Path("keep.rules")
