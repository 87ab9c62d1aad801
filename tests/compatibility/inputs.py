"""What a user might type: dice, expressions, commands, sheets and requests, right and wrong."""

from itertools import product


def split(text):
    return [item.strip() for line in text.strip().split("\n") for item in line.split(" ; ")]


QUERIES = split("""
2d6 ; d20 ; D6 ; d% ; 4dF ; 2d[1,1,2] ; (1+1)d(2*4) ; 0d6 ; d20 - d4 + 5 ; 2 * d6 ; d6 * d6 ; -d4
/r 1d8 [fire] + 2 ; 4d6kh3 ; 2d20kl ; 3d6dh1 ; 3d6d1 ; 2d6! ; d6xo ; 3d10!!k2 ; d6!p ; 2d6ro<=2
d6rr1 ; 2d6min2 ; 2d6max4 ; 3d10cs>=8 ; 3d10cs>=6df=1 ; {d8!, d6!}kh1 ; {d20+5, d20+2}cs>=15
(d6 + d4 + 1)! ; 1d20>=15 ; 3d6>=10 ; 2d6ro<2 ; 2d6!>=8 ; d66 ; d6 / 2 ; (d4)d4 ; 10d10kh3
{d6 - d6!, d6}cs>=1 ; 3d6!!cs>=10 ; 4d6kh(1+1) ; d6 * 10 + d6 ; 2d6 − 1 ; 2 × d6
2d6r1 ; 10d10>=8 ; 3d6x10 ; 2d6!=6 ; 5d10cs>=8x>=9 ; d6rr1rr2 ; {4d6}kh3 ; (d8 + d6)kh1 ; {d8, d6}!
d0 ; (-1)d6 ; (1.5)d6 ; 1d1! ; 1d6rr<=6 ; 2d ; 2d6 + ; (2d6 ; 2d6) ; 4d6 kh3 ; 2d6 $ 1 ; "open
20000d6 ; d10000000000 ; 1 / 0 ; 6 / (d2 - 1) ; might ; 1 + true ; mxa(1, 2) ; [1, 2][5] ; if ; 1 2
(roll 4d6kh3 + 2).natural ; (roll 3d6).dice ; (roll 3d4kh2).all_dice ; min_roll(2d6 + 1)
max_roll(5d10cs>=6df=1) ; dice_only(2d6 + 3) ; max(d6, d8) ; min(d6, 3) ; abs(d6 - d6) ; 7 / 2
floor(d6 / 2) ; ceil(d6 / 4) ; round(d10 / 4) ; 0.25 + d2 ; [d2, d2] ; sum([d4, d4]) ; d6 in 2..4
"hit" if d20 >= 11 else "miss" ; d6 > 3 and d6 > 3 ; not d2 == 1 ; d6 == 6 or d6 == 6 ; none
[n * 2 for n in 1..3] ; count((roll 4d6).dice) ; "épée {d4}" ; clamp(d8, 2, 5) ; 1 < d4 < 4
""")

POOLS = ("d4", "3d6", "4dF", "2d[0,1,1,5]", "(2d4 + 1)", "{d4, d6, 3}")
MODIFIERS = """kh kl2 k9 dh ph1 dl pl1 ! x=1 e4 !>=4 xo !! !p ro1 ro>=4 rr1 rr<=2 min2 mi3 max3 ma2
cs>=4 cs=1 cs<3 cs>=4df=1 !kh2 kh2! !!kl1 ro1kh2 kh2ro1 rr1! min2kh1 !cs>=4 xocs>=3 !pdl1"""


def notations():
    return [*QUERIES, *map("".join, product(POOLS, MODIFIERS.split()))]


PAST_LIMITS = {
    "dice": "4d6",
    "sides": "d6",
    "draws": "2d6 + 2d6",
    "terms": "1 + 2 + 3 + 4 + 5",
    "nested_brackets": "((((1))))",
    "query_characters": "1 + 1",
    "list_items": "[n for n in 1..9]",
    "digits": "999 * 999",
}

#: What takes the place of a word in a rule file.
SLIPS = [*"()[]{}:,.=+\"'$?\t\n", "if", "else", "roll", "none", "2d", "1.5", "==", "zzz", "\n "]

#: Each character stands for one byte.
FILES = {
    "zoe.json": '{"name": "Zo\xc3\xa9", "kind": "Hero", "might": 3, "has": ["ward"]}',
    "party.toml": '[[characters]]\nname = "Big Bob"\npreset = "Brute"\ncurrent.health = 2\n',
    "wrong.csv": "Bestiaire;;\nNom;Might;Wits\nOgre;6;0\nSphinx;4;5\nRat;x;1\n",
    "windows.csv": "Nom;Might;Capacit\xe9s\r\nZo\xe9;3;ward\r\n",
    "marked.csv": "\xef\xbb\xbfname,might\nZo\xc3\xa9,3\n",
    "excel.txt": "\ufeffname\tmight\r\nZoé\t3\r\n".encode("utf-16-le").decode("latin-1"),
    "windows.rules": '# R\xe8gles\nruleset "\xc9p\xe9e"\n',
    "failing.rules": 'test "wrong":\n  dice 3, 4\n  let total = roll 2d6\n  expect total == 8\n',
}

COMMANDS = split("""
roll 4d6kh3 --seed 1 ; roll 4d6kh3 --seed 1 --json ; roll -d4+1 --seed 1 ; roll 2d ; roll
roll "check(Ada, might)" -r LANTERN --dice 1,1,6,5 ; roll "check(Ada, mihgt)" -r LANTERN
roll Ada.grit -r LANTERN --set grit_max=1 --json ; roll 1 -r LANTERN --set grit_mxa=1
odds 2d6 ; odds d6! --json ; odds 2d4 1d8 "1d6 + 1" --at-least ; odds 2d4 1d8 --json
odds "1d2 + n" --vary n=0,10 --csv ; odds "2d6 + a >= b" --vary a=0,2 --vary b=7..9
odds "check(Ada, might)" -r LANTERN -r tests/examples/lantern-gritty.rules
odds "check(Brute, might)" -r LANTERN --vary Brute.might=1..3 --json
odds "check(Ada, trait)" -r LANTERN --vary trait=Trait --vary grit_max=1,2
odds "strike(Brute, Ada)" -r LANTERN --then Ada.health --then result --count wound
odds "train(Brute)" -r LANTERN --vary Brute.grit=0,1 ; odds d6 --vary n=1..2 ; odds d6 --count x
simulate "duel(Ada, Brute)" -r LANTERN -n 200 --seed 1 --jobs 1 --count round
simulate 2d4 -n 1e3 --seed 1 --jobs 1 --json ; simulate d4+n --vary n=1,2 -n 50 --seed 1 --jobs 1
check -r LANTERN zoe.json party.toml ; check -r LANTERN wrong.csv ; check nowhere.rules
check -r LANTERN wrong.csv --format json ; check -r LANTERN windows.csv marked.csv excel.txt
check windows.rules ; check dsl/conformance/checks/types.rules --format github
roll -r LANTERN --sheet zoe.json Zoé.guard ; roll -r LANTERN --sheet excel.txt Zoé.might
roll -r LANTERN --sheet party.toml Big_Bob.health ; roll -r LANTERN --sheet windows.csv Zoé.might
test failing.rules ; test LANTERN -k ward ; test LANTERN -k nothing-like-it ; explain unknown-name
""")

TABLE = """\
add ada brute
add 2 thug
dice 1 2
check ada might
sheet ada
n
ada flare brute
brute.health -= 2
sheet brute
can ada
can strike ada brute
odds strike ada brute
strike thug 2 ada
defaults
end scene
undo
chekc ada
remove thug 2
2d6 + 1
duel(Ada, Brute)
defaults
sheet
"""

UNTIDY = "kind  Hero :\n    stat might=1   # strong\n\n\n\naction hit( h:Hero ):\n    h.might+=1\n"

CHECK = {"action": "check", "arguments": {"actor": "Ada", "trait": "might"}}
GAME_CALLS = [
    ("add", {"source": "Ada"}),
    ("add", {"source": {"kind": "Hero", "might": 3}, "name": "Zoé"}),
    ("odds", {"query": "check", "arguments": CHECK["arguments"]}),
    ("do", CHECK | {"dice": [1, 1]}),
    ("latest", {"viewers": ["Zoé"]}),
    ("answer", {"answer": "perhaps"}),
    ("answer", {"answer": False}),
    ("do", CHECK | {"dice": [1, 2]}),
    ("finish", {}),
    ("use", {"entity": "Ada", "ability": "flare", "arguments": {"target": "Zoé"}}),
    ("correct", {"entity": "gm", "field": "doom", "value": 2}),
    ("start", {"period": "round"}),
    ("view", {"viewers": ["Ada"]}),
    ("end", {"period": "round", "of": "Zoé"}),
    ("run", {"statement": "Ada.grit -= 3"}),
    ("moves", {"entity": "Ada"}),
    ("why_not", {"action": "train", "arguments": {"hero": "Ada"}}),
    ("do", {"action": "train", "arguments": {"hero": "Ada"}}),
    ("sheet", {"entity": "Ada"}),
    ("remove", {"entity": "Zoé"}),
    ("undo", {}),
    ("log", {}),
    ("save", {}),
    ("close", {}),
    ("view", {}),
]
OTHER_CALLS = [
    ("roll", {"query": "2d6", "seed": 1}),
    ("odds", {"query": "check(Ada, wits)", "ruleset": 1}),
    ("simulate", {"query": "d4", "runs": 20, "seed": 1}),
    ("ruleset.load", {"text": "option x = y\n"}),
    ("ruleset.load", {"text": "option x = 1\n", "options": {"x": 2}}),
    ("ruleset.describe", {"ruleset": 5}),
    ("ruleset.close", {"ruleset": 1}),
    ("roll", {}),
]
