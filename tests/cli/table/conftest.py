import pytest

CAFE = """
ruleset "Café":
  version "1"

periods turn "Tour de jeu" < scene "Scène"

enum Mood "Humeur": calm "Sérénité", cross "Colère", help "Aide"
enum Suit: cups "Coupes", swords "Épées"

record Card:
  rank: int
  suit: Suit

kind Guest "Invité":
  track health "Points de vie": 0..50 = 50
  stat mood: Mood
  stat hand: list of Card = [Card(3, cups), Card(3, swords), Card(5, swords)]

preset Eloise "Éloïse" is Guest:
  health = 40
preset Waiter "Garçon de café" is Guest:
  health = 30

action hurt "Blesser" (target: Guest, amount: int = 1, twice: bool = false):
  target.health -= amount * (2 if twice else 1)
action feel "S'émouvoir" (guest: Guest, mood: Mood):
  guest.mood = mood
action greet "Saluer" (guest: Guest):
  say "greeted"
action bow "Saluer" (guest: Guest):
  say "bowed"
action brawl(ours: list of Guest, theirs: list of Guest) -> int:
  return 10 * count(ours) + count(theirs)
action shout(guest: Guest, words: text):
  say words
action introduce(name: text, role: text):
  say "{name} is {role}"
action show(guest: Guest, card: Card) -> int:
  return card.rank
action save(guest: Guest) -> int:
  return guest.health
action undo() -> text:
  return "the action"
action ponder(guest: Guest) -> Mood:
  return choose from Mood by guest "How?" default cross
action order(guest: Guest) -> int:
  return choose from [2, 1, 7] by guest "How many?"
action deal(guest: Guest) -> int:
  return sum([card.rank for card in (choose 0..2 from guest.hand by guest "Which?")])
action chat(first: Guest, second: Guest) -> int:
  let total = 0
  for guest in [first, first, second, first]:
    total += choose from 1..9 by guest "Say?" default 2
  return total
"""


@pytest.fixture
def cafe_file(tmp_path):
    path = tmp_path / "cafe.rules"
    path.write_text(CAFE, encoding="utf-8")
    return path


@pytest.fixture
def play(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")

    def run(ruleset, *lines, flags=()):
        return cli("play", ruleset, "--seed", 1, *flags, stdin="".join(f"{x}\n" for x in lines))

    return run


@pytest.fixture
def cafe(play, cafe_file):
    return lambda *lines: play(cafe_file, "add eloise, 2 garcon de cafe", *lines)


@pytest.fixture
def ada(play, examples):
    return lambda *lines: play(examples / "lantern.rules", "add ada brute", *lines)
