"""The forms that generated code takes, by type. `$int` is a hole for any code of that type.

Forms are separated by `;` or a line's end. Each table needs more power than the one before.
`$who` is one entity's name throughout a form.
"""

#: These have no holes but other leaves, so an expression can always end.
LEAVES = {
    "int": "0; 1; 2; 3; -1; bonus",
    "small": "1; 2; bonus",
    "number": "(1/2); 0.25; 150%; (-5/2)",
    "bool": "true; false",
    "text": '"a"; "b"; ""; "{{é"',
    "dice": "d2; d3; 2d2kh1; d2xo; dF; d[1,1,2]; 2d2cs>=2; d3ro1; {d2, d3}kl1",
    "ints": "[1, 2]; [2, 1, 2]; sizes; (1..3)",
    "maybe": "position(sizes, 2); position(sizes, 9)",
    "trait": "Trait.might; Trait.wits",
    "outcome": "Outcome.miss; Outcome.hit; Outcome.great",
    "card": "Card(1); Card(2, Trait.wits)",
    "period": "turn; round; scene",
    "order": "<; <=; >; >=; ==; !=",
    "sign": "+; -; *",
    "change": "=; +=; +=; -=; -=; *=",
    "held": "first_gift; second_gift; dazed; marked; flare",
}

PURE = {
    "int": """
        ($int $sign $int); ($int $sign $int); ($int - $int + $int); (-($int)); ($int mod 3)
        ($int mod $int); ($int if $bool else $int); ($maybe or $int); min($int, $int)
        max($int, $int, $int); abs($int); floor($number); ceil($number); round($number)
        clamp($int, 0, $small); count($ints); sum($ints); first($some); last($some); min($some)
        max($some); $some[1]; $some[-1]; $ints[$small]; max_roll($dice); min_roll($dice)
        ($dice).sides; $card.rank; damage($int, $bool); halved($int); halved(by = $small, n = $int)
        (1 + $int + 2 - $small + 1 + $small - 3 - $small + $int)""",
    "number": """
        ($int / 2); ($number / $small); ($number $sign $number); ($int + $number); abs($number)
        (-($number)); ($number mod 2); min($number, $int); sum([$number, $number])""",
    "bool": """
        ($int $order $int); ($int $order $int); ($number $order $int); ($bool and $bool)
        ($bool or $bool); (not $bool); ($int in $ints); ($int not in 0..$small); any($ints)
        any([k > $int for k in $ints]); every([$bool, $bool]); ($outcome $order $outcome)
        ($trait == $trait); ($maybe == none); ($maybe is none); ($ints == $ints)
        ($card == $card); ($text != $text); ($number is about 0.5)""",
    "text": """
        ($text + $text); ($text if $bool else $text); shown($int, $number, $bool, $ints, $card)
        first(sorted([$text, $text]))""",
    "dice": """
        ($dice + $small); ($dice - $small); ($dice + d2); (d3 - $dice); (2 * $dice); ($small)d2
        d($small + 1); 2d2kh($small); {$dice, (bonus)d2}kh1; dice_only($dice); sum([$dice, d2])
        as_dice($small); ($dice + d2 [hot] + 1 [hot]); without($dice + d2 [hot], "hot")
        only(labelled($dice + 1 [hot], "cold"), "cold"); maximised(d2 + 2d3 [hot], $small)""",
    "ints": """
        $some; [$int, $int]; ($int..$small); ($ints + $ints); ($ints - $ints)
        ($ints where it $order $int); ($ints sorted by it mod 2); ($ints sorted by -it)
        ($ints sorted by it mod 2 descending); [k + $int for k in $ints]; reversed($ints)
        [k for k in $ints if $bool]; [k * j for k in $ints for j in 1..2 if k != j]
        sorted($ints); unique($ints); highest($ints, $int); lowest($ints, $int)
        take($ints, $int); sets($ints)""",
    "some": "[$int]; ($ints + [$int]); [$int, $int, $int]",
    "maybe": "position($ints, $int); ($int if $bool else none)",
    "trait": "($trait if $bool else $trait); $card.suit; last(Trait)",
    "outcome": """
        Outcome($int); (Outcome($int) + $int); (Outcome($int) - 1); max($outcome, $outcome)
        min([$outcome, $outcome])""",
    "card": "Card($int, $trait); Card(suit = $trait, rank = $int)",
    "pool": "($small * pale + dark); (dark + pale - dark); (pale + dark + pale)",
}

READING = {
    "int": """
        pot; omen; tally[$trait]; $unit.hp; $unit.guard; $unit.might; $unit.grit; $unit[$trait]
        $unit.save[$trait]; $unit.gold; initial($unit.gold); initial($unit.wits)
        $unit.skill[$trait]; initial($unit.hp); maximum($unit.hp); minimum($unit.grit)
        unmodified($unit.might); stacks($unit, dazed); uses_left($unit, flare)
        ($who.fury if $who is Boss else $int); count(all Boss); count(chits.cards)
        sum([u.hp for u in all Unit]); ($who.mark + 1 if $who.mark != none else 0)""",
    "number": "$unit.purse",
    "bool": "($unit has $held); ($unit is Boss); ($unit == $unit); $unit.ready",
    "text": "$unit.name; first(abilities($unit) + [$text]); $unit.motto",
    "dice": "$who.die",
    "ints": """
        $unit.bag; $unit.strain.free; $unit.strain.ticked; $unit.strain.boxes; chits.discards
        [c.rank for c in omens.cards]; [g.level for g in grants($unit, shaken)]""",
    "maybe": "$unit.mark",
    "trait": "$unit.best",
    "unit": "($unit if $bool else $unit); first((all Unit + [$who]) sorted by it.hp)",
}

ROLLING = {
    "int": """
        (roll $dice); (roll $dice); (roll $dice + $int); $roll.total; $roll.natural; pick($some)
        (roll {$dice, ($small)d2}kh1); (roll as_dice($small) - 2 * $dice)
        count($faces, sun); $faces.total; only(roll $dice + d2 [hot], "hot").total
        count(without($roll, "hot").each_die where it == it.sides)
        (roll weather); (roll weather + $small); best($roll); best($int); again($small)
        (choose from $some); (choose from 0..$small by $unit "How many?" default 1)
        (choose from [1, 2] default (roll d2)); count($roll.dice where it > $int)""",
    "faces": "(roll $pool); (roll $pool); reroll(roll $pool, roll pale)",
    "roll": "(roll $dice); (roll 3d2); (roll 3d3kh2 + $small)",
    "bool": """
        (can hurt($unit, $int)); (can pay($unit)); (can $unit.flare($unit)); any(advice($unit))
        (roll d2 == 1)""",
    "ints": """
        $roll.dice; $roll.all_dice; shuffled(take($ints, 3)); (choose 0..2 from $ints)
        (choose 1 from $some by $unit); (choose 1..2 from [1, 2, 3] default [3])
        [roll d2 for k in 1..$small]; highest($roll.dice, $small); sets($roll.dice)
        (roll $small on weather); (roll $small other on loot); (roll $small different on loot)""",
    "trait": "pick(Trait); (choose from Trait by $unit)",
    "unit": "pick([$unit, $unit]); (choose from [$unit, $unit])",
}

CHANGING = {
    "int": "probe($unit, $int); probe($unit); probe(edge = $int, who = $unit); (draw chits)",
    "bool": "absorb($unit.strain, $int); absorb([$who.strain, $who.wounds], $small + $small)",
    "card": "(draw omens)",
}

#: Statements of one line that a function may hold.
LINES = """
    x $change $int; x $change $int; y += $int; xs = take($ints, 4); add $int to xs; clear xs
    say $text; say "{x} and {xs}" to $unit; advise $bool else "unwise"
    require $bool or $bool or x > 0 else "not with {x}"; shuffle xs"""

#: Those that change the game.
CHANGES = """
    pot $change $int; tally[$trait] += $int; $unit.hp $change $int; $unit.hp -= $small
    $unit.grit += $int; $unit[$trait] = clamp($int, 0, 3); $unit.might += 1
    $unit.skill[$trait] $change $int; $unit.purse += $number; $unit.ready = $bool
    $unit.mark = $maybe; $unit.best = $trait; $unit.motto = $text; add $int to $unit.bag
    remove 1 from $unit.bag; clear $unit.bag; shuffle $unit.bag; step $unit.die up
    step $unit.die down by $small; $unit.die = d3; clear $unit.strain; reset $unit.hp; reset pot
    absorb($unit.strain, $small); clear 1 from $unit.strain; cost 1 from $unit.grit
    hurt($unit, $int); hurt($unit, $small); hurt($who, $small); pay($unit); x += probe($unit)
    y += probe($who, $int); x += $unit.flare($unit); discard (draw omens) to omens
    shuffle omens; shuffle chits; start $period; end $period; end $period; end turn of $unit
    start turn of $unit; grant dazed to $unit; grant dazed to $unit until $ending
    grant marked to $unit until $ending; grant marked to $unit until $ending, or $ending
    grant drained($trait) to $unit until $ending; grant drained($trait) to $unit
    grant second_gift to $unit; revoke $held from $unit; revoke drained($trait) from $unit
    revoke 1 dazed from $unit; grant dazed to $unit for $small turns of $unit
    grant shaken($small) to $unit for $int rounds; $unit.kit[$small].rank $change $int
    $unit.kit[-1] = $card; $unit.gold $change $int; reset $unit.gold; hone($who, $who.kit[-1])"""

#: What a loop over `$who.kit` may do with its `$item`.
WEARING = """
    $item.rank $change $small; $item.suit = $trait; cost 1 from $item.rank
    add $item to $who.kit; if $item.rank > 2: remove $item from $who.kit"""

#: Each makes one entity or more, and gives one.
MAKING = """
    new Cub; new Boss(hp = $small, skill[wits] = 3); new Bob(wits = $small, gold = roll d2)
    new Unit(gold = $small, name = "Ash"); last(new 2 Cub(name = "Ash", gold = roll d2))
    first(new (roll d2) Boss(name = "Bob", wits = 2))"""

#: A drill makes grants and their endings meet, which the lines above seldom do.
GRANTS = """
    grant dazed to $who until $ending; grant marked to $who until $ending
    grant drained($trait) to $who until $ending; grant dazed to $who until end of turn
    grant shaken($small) to $who for 2 turns; grant marked to $who for $small rounds"""
MOMENTS = """
    end turn of $who; start turn of $who; end $period; start $period; x += probe($who)
    hurt($who, 1)"""

ENDINGS = """
    end of $period; start of $period; end of turn of $who; end of next turn of $who
    end of next round; after probe when who == holder; after probe when result > x; before hurt
    before hurt when who == holder and n > 1; after hurt"""

#: What a trigger sees, by type, and the lines that only its effect may hold.
TRIGGERS = {
    "before hurt when who == self": ({"int": ["n"]}, "n += 1; n = $int; cancel"),
    "before any hurt": ({"int": ["n"], "unit": ["who"]}, "who = self; cancel; n -= 1"),
    "before any probe": ({"int": ["edge"], "unit": ["who"]}, "edge -= 1; cancel with $int"),
    "after probe when who == self and result < 3": ({"int": ["result"]}, "result += 1; redo"),
    "after any probe": ({"int": ["result", "edge"]}, "result *= 2; redo"),
    "after any hurt": ({"int": ["n"], "unit": ["who"]}, "return"),
    "before any pay": ({"unit": ["who"]}, "cancel"),
    "start of turn": ({}, "return"),
    "end of turn": ({}, "return"),
    "start of round": ({}, "return"),
    "end of round": ({}, "return"),
    "change of hp when value < old": ({"int": ["old", "value"]}, "return"),
    "change of grit": ({"int": ["old", "value"]}, "return"),
    "change of pot": ({"int": ["old", "value"]}, "return"),
    "change of skill": ({"int": ["value"], "trait": ["it"]}, "return"),
}

CLAUSES = [
    "optional",
    'optional "Now?" default self.hp > 1',
    "cost 1 from self.grit",
    "require self.hp > 1",
    "priority 1",
    "priority -1",
]

#: What every generated ruleset declares. `$formula` reads a unit's plain stats alone.
FRAME = """
periods turn < round < scene
option bonus = $choice
constant sizes = [1, 2, bonus + 1]
enum Trait: might
extend enum Trait: wits
bands Outcome:
  0 or less: miss
  1 or 2: hit
  3 or more: great
table damage(margin: int, armoured: bool):
  0..bonus, false: 1
  otherwise: 0
  3 or more, true: margin - 1
table weather on d3:
  1: 0
  2..4: roll d2
extend table weather:
  4 or 5 or more: 3
table loot on d4:
  1 or 3: 1
  2: roll d2
  4: roll 2 other on loot
enum Sign: sun, moon
dice Bones of Sign:
  pale: blank, sun
  dark: moon, 2 * sun, 1 + moon
record Card:
  rank: int
  suit: Trait = might
  shown as "{rank} of {suit}" when rank > 1
deck chits: [1, 1, 2]
deck omens: [Card(rank, suit) for suit in Trait for rank in 1..2]
track pot: 0..4 = $choice, resets each $period
stat tally[Trait] = 0
derived omen = pot + count(all Unit)
kind Unit:
  stat might: 0..4 = 1
  stat wits: 0..3 = $choice
  stat skill[Trait] = 1 if it == wits else 0
  stat purse: number
  stat ready: bool
  stat motto: text
  stat mark: int or none
  stat best: Trait
  stat kit: list of Card = [Card(1), Card(2, wits)]
  gets keen(card.rank) for card in kit when card.suit == best
  secret stat bag: list of int = [1, 1]
  derived guard = $formula
  derived save[Trait] = self[it] + skill[it]
  track gold: 0 or more = 1
  track hp: 0..(3 + might) = maximum(hp), resets each scene
  track grit: 0..3 = 2, resets each $period
  track strain: boxes [1, 2, 3], resets each $period
  track wounds: boxes [2, 4]
  track die: ladder [d2, d3, d4]
  require always might + wits <= 6 else "too gifted"
  advise wits > 1 else "dim"
kind Boss is Unit:
  starts as given
  stat fury = 2
  override stat might: 0..5 = 2
  override derived guard = $formula + fury
  override track grit: 0..4
  has second_gift
preset Ann is Unit:
  might = 2
  skill[might] = 2
  has first_gift, second_gift, flare
preset Bob is Boss:
  wits = $start
  die = d3
  has flare
preset Cub is Ann:
  grit = 1
extend preset Ann:
  skill[wits] = $choice
  gold = 2
extend preset Cub:
  grit = 2
ability keen(edge: int) for Unit:
  modifies guard, save[wits] by edge as might
condition shaken(level: int) for Unit:
  modifies guard by -level as might
  modifies guard times 3/2 when level > 1
  modifies guard at most 9
  modifies bag by [level] when level > 2
  brings keen(2) when level == 1
  trigger start of turn
  effect:
    level = max(0, level - 1)
function halved(n: int, by: int = 2) -> int:
  return floor(n / by)
override function halved(n: int, by: -99..99 = 2) -> int:
  return replaced(n, by) + 1
function as_dice(flat: dice) -> dice:
  return flat
function shown(n: int, q: number, t: bool, ns: list of int, c: Card) -> text:
  return "{n} {q} {t} {ns} {c}"
function best(pool: roll) -> int:
  pool += 1
  return max(pool.dice + [pool.total - 2])
function again(n: int) -> int:
  if n <= 0 or roll d2 == 1:
    return n
  return again(n - 1) + 2
function holdings() -> list of int:
  return [n for u in all Unit for n in [u.guard, u.might, stacks(u, dazed), stacks(u, marked)]]
internal action pay(who: Unit from all Unit):
  require who.hp > 0 else "{who} is down"
  cost 1 from who.grit
  pot += 1
action hone(who: Unit, card: Card from who.kit):
  shown as "{who} hones {card}"
  cost 1 from card.rank
  card.rank += 2
"""
