"""Gaps and overlaps in bands and tables, rows that no roll reaches and rolls that miss them all."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import inf

from rulewright.checker import checked
from rulewright.checker.checked import Expression, every
from rulewright.checker.conversion import excerpt
from rulewright.checker.expansions import Extension, extension_at
from rulewright.checker.moves import range_ends
from rulewright.checker.program import Enum, Kind, Routine, Row
from rulewright.checker.types import BOOL, INT, NUMBER, TEXT, Type
from rulewright.diagnostics import Diagnostic, Span
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.lints.estimates import Estimator
from rulewright.lints.grids import Box, Grid, Stretch, common, meets, merged
from rulewright.lints.intervals import End, range_text
from rulewright.lints.survey import Survey, is_operation, severity, warning
from rulewright.rolling import Budget, Dice, totals
from rulewright.rolling.modifiers import SELECTING
from rulewright.rolling.recipes import Group, Pool, as_sum
from rulewright.syntax import nodes

_LISTED = 8
_MOST_KEYS = 20
#: Dice are solved exactly, to see which totals they skip, up to these sizes.
_MOST_DICE, _WIDEST_SPREAD = 12, 2_000


def lint(survey: Survey, estimate: Estimator) -> Iterator[Diagnostic]:
    uses = _Uses(survey)
    for routine in survey.tables:
        assert isinstance(routine.node, nodes.Table | nodes.Bands)
        written = routine.node.rows
        if len(routine.rows) == len(written) > 0 and 0 < len(routine.parameters) <= _MOST_KEYS:
            yield from _Table(routine, estimate, uses).problems()


class _Uses:
    """How the rules use their tables and bands."""

    def __init__(self, survey: Survey) -> None:
        self.known = survey.machine is not None
        self.program = survey.program
        self.references = survey.program.references
        self.in_rules = set(survey.every(checked.Invoke))
        self.calls: dict[Routine, list[checked.Invoke]] = {}
        for call in survey.every(checked.Invoke, in_tests=True):
            self.calls.setdefault(call.routine, []).append(call)
        self.shifted = {n.type for n in survey.every(checked.Operation) if n.name == "shift"}
        given = [jump.value for jump in survey.every(checked.Jump)]
        given += [assignment.value for assignment in survey.every(checked.Set)]
        given += [arm for n in survey.every(checked.Conditional) for arm in (n.then, n.otherwise)]
        #: Labels that a rule gives outright.
        self.named = {
            (value.type, value.value)
            for value in given
            if isinstance(value, checked.Constant) and isinstance(value.type, Enum)
        }
        lines = [line for kind in survey.program.all(Kind) for line in kind.requirements]
        reads = every(checked.Read, *(line.condition for line in lines))
        #: Fields that a requirement may keep from being at their extremes together.
        self.tied = {field for read in reads for field in read.place.fields}

    def screens(self, table: Routine) -> bool:
        """Whether what overrides a table may keep some keys from reaching it."""
        above = next((r for r in self.program.routines if r.replaces is table), None)
        if above is None:
            return False
        keys = [key for call in self.calls.get(table, []) for key in call.arguments]
        return (
            not self.known
            or above.word == "table"
            or any(any(every(sort, *above.body)) for sort in (checked.If, checked.Conditional))
            or not all(isinstance(key, checked.Local) for key in keys)
            or self.screens(above)
        )

    def ties(self, argument: Expression) -> bool:
        """Whether the parts of a value may depend on each other."""
        reads = every(checked.Read, argument)
        owners = {read.place.entity for read in reads}
        names = [p.span.text for p in every(checked.Local, argument) if p not in owners]
        names += [read.span.text for read in reads]
        required = sum(not self.tied.isdisjoint(read.place.fields) for read in reads)
        return required > 1 or len(set(names)) < len(names)


class _Table:
    """One table or set of bands. Labels and texts are numbered, so that every key is a number."""

    def __init__(self, routine: Routine, estimate: Estimator, uses: _Uses) -> None:
        self.routine = routine
        self.estimate = estimate
        self.uses = uses
        self.noun = "band" if routine.word == "bands" else "row"
        self.keys = [parameter.type for parameter in routine.parameters]
        self.has_otherwise = any(row.is_otherwise for row in routine.rows)
        #: How many rows each line made: one for each value joined by `or`.
        self._parts = Counter(row.span for row in routine.rows)
        self.rows: list[Row] = []
        self.boxes: list[Box] = []
        #: What the rows that are written backwards would cover, if they were turned round.
        self.turned: list[Box] = []
        #: For a key of texts or fractions, the values that its rows name.
        self.spellings: dict[int, list[str]] = {}

    def problems(self) -> Iterator[Diagnostic]:
        rows = [row for row in self.routine.rows if not row.is_otherwise]
        for spare in [row for row in self.routine.rows if row.is_otherwise][1:]:
            message = f"`{self.routine}` already has an `otherwise`, so this one is never taken"
            yield Diagnostic("overlap", message, spare.span, "Remove one of them.")
        columns = [self._column(rows, key) for key in range(len(self.keys))]
        if not rows or not all(columns):
            return
        for row, box in zip(rows, zip(*columns, strict=True), strict=True):
            if all(low <= high for low, high in box):
                self.rows.append(row)
                self.boxes.append(box)
            else:
                message = f"this {self.noun} covers nothing: its low end passes its high end"
                self.turned.append(tuple((min(ends), max(ends)) for ends in box))
                hint = f"Write the lower end first, to cover {self._text(self.turned[-1])}."
                if any(high and high.span.text == "00" for _, high in row.bounds):
                    hint = "Write `100`: `00` means that only in a table `on d100`."
                yield warning("empty-range", row.span, message, hint)
        if not self.rows:
            return
        yield from self._overlaps()
        rolled = self._totals()
        if not self.has_otherwise and not self.uses.screens(self.routine):
            yield from self._gaps(rolled)
        if self.uses.known:
            yield from self._unreached(rolled)
            yield from () if self.has_otherwise else self._uncovered_calls()

    def _column(self, rows: list[Row], key: int) -> list[Stretch]:
        """Each row's stretch for one key; empty if some end is not known."""
        of = self.keys[key]
        values: dict[Expression, End | str] = {}
        for end in filter(None, (end for row in rows for end in row.bounds[key])):
            if of is TEXT and isinstance(end, checked.Constant):
                values[end] = end.value
            elif _is_ordered(of) and (exact := self.estimate(end).exact) is not None:
                values[end] = exact
            else:
                return []
        numbers = {end: value for end, value in values.items() if not isinstance(value, str)}
        if of in (TEXT, NUMBER):
            # Even numbers, so that what lies between two neighbours has a number too.
            named = sorted(set(values.values()))
            ranks = {value: 2 * rank for rank, value in enumerate(named)}
            numbers = {end: ranks[value] for end, value in values.items()}
            self.spellings[key] = [f'"{value}"' if of is TEXT else str(value) for value in named]
        first, last = self._ends(of)
        bounds = (row.bounds[key] for row in rows)
        return [(numbers[a] if a else first, numbers[b] if b else last) for a, b in bounds]

    @staticmethod
    def _ends(of: Type) -> Stretch:
        if isinstance(of, Enum):
            return 0, len(of.labels) - 1
        return (0, 1) if of is BOOL else (-inf, inf)

    def _text(self, box: Box) -> str:
        parts = []
        for key, (low, high) in enumerate(box):
            of = self.keys[key]
            names = list(of.labels) if isinstance(of, Enum) else ["false", "true"]
            if key in self.spellings:
                ends = [self.spellings[key][int(e) // 2] for e in (low, high) if abs(e) != inf]
                parts.append("..".join(dict.fromkeys(ends)) or "anything")
            elif of is INT:
                parts.append(range_text(low, high))
            else:
                parts.append("..".join(dict.fromkeys([names[int(low)], names[int(high)]])))
        return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"

    def _overlaps(self) -> Iterator[Diagnostic]:
        grid = Grid(self.boxes, [[self._ends(of)] for of in self.keys])
        taken: set[int] = set()
        shadows: dict[int, int] = {}
        # An extension's rows are meant to come before the older ones.
        layers = [extension_at(self.uses.program, row.span) for row in self.rows]
        for _, rows in grid.cells():
            firsts: dict[Extension | None, int] = {}
            for row in rows:
                if (first := firsts.setdefault(layers[row], row)) == row:
                    taken.add(row)
                elif row not in shadows or self._is_exception(shadows[row], row):
                    shadows[row] = first
        for row, earlier in shadows.items():
            hidden = grid.finished and row not in taken
            exception = self._is_exception(earlier, row) and not hidden
            if exception and len(self.keys) > 1:
                continue
            shared = self._text(common(self.boxes[earlier], self.boxes[row]))
            line = self.rows[earlier].span.line
            message = f"this {self.noun} overlaps the one on line {line}: both cover {shared}"
            hint = f"The first that fits is taken. Give each value one {self.noun}."
            if hidden:
                hint = f"This {self.noun} is never taken. Change its values, or remove it."
            if hidden and self._parts[self.rows[row].span] > 1:
                hint = f"Take {self._text(self.boxes[row])} out of this {self.noun}."
            if self.rows[earlier].span == self.rows[row].span:
                message = f"this {self.noun} covers {shared} twice"
            is_slip = hidden or (len(self.keys) == 1 and not exception)
            yield Diagnostic("overlap", message, self.rows[row].span, hint, severity(is_slip))

    def _is_exception(self, earlier: int, later: int) -> bool:
        """Whether a special case stands above a general one."""
        first, second = self.boxes[earlier], self.boxes[later]
        return first != second and common(first, second) == first

    def _domain(self, key: int) -> list[Stretch]:
        """The values for which a key should have rows."""
        of, column = self.keys[key], [box[key] for box in self.boxes]
        covered = merged(column)
        if lawful := self.routine.parameters[key].values:
            return self._lawful(lawful, of) or covered
        if isinstance(of, Enum) or of is BOOL:
            return [self._ends(of)]
        if self.routine.dice:
            reach = self.estimate(self.routine.dice)
            low = max(reach.low, min(reach.least, covered[0][0]))
            high = min(reach.high, max(reach.most, covered[-1][1]))
            return [(low, high)] if low <= high else []
        # Rows such as 4, 6, 8 and 10 are a list of values, with nothing meant between them.
        is_list = len(covered) > 2 and all(low == high for low, high in column)
        if of is not INT or (is_list and self.noun == "row"):
            return covered
        return [(covered[0][0], covered[-1][1])]

    def _lawful(self, values: Expression, of: Type) -> list[Stretch]:
        """A key's lawful values; empty where they are not known."""
        if ends := range_ends(values):
            low, high = (self.estimate(end).exact for end in ends)
            return [(low, high)] if of is INT and low is not None and high is not None else []
        listed = self.estimate.constant_value(values)
        if not isinstance(listed, tuple) or not (of is INT or isinstance(of, Enum)):
            return []
        numbers = map(list(of.labels).index, listed) if isinstance(of, Enum) else listed
        return merged([(number, number) for number in numbers])

    def _gaps(self, rolled: list[Stretch]) -> Iterator[Diagnostic]:
        if self.spellings and len(self.keys) > 1:
            return
        domains = [rolled] if rolled else [self._domain(key) for key in range(len(self.keys))]
        gaps = [box for box, rows in Grid(self.boxes, domains).cells() if not rows]
        if not self.routine.dice:
            # A backwards row's own warning names this gap. Where dice fall into it, it is an error.
            gaps = [gap for gap in gaps if gap not in self.turned]
        if not gaps:
            return
        listed = [self._text(box) for box in gaps[:_LISTED]]
        listed += [f"{len(gaps) - _LISTED} more"] if len(gaps) > _LISTED else []
        message = f"no {self.noun} of `{self.routine}` covers {', '.join(listed)}"
        if self.routine.dice:
            message += f", which `{excerpt(self.routine.dice)}` can roll"
        hint = f"Widen a {self.noun} or add one. `otherwise:` takes whatever is left."
        # Two keys may make a triangle on purpose, and a list of values may skip one.
        singles = all(low == high for box in self.boxes for low, high in box)
        doubtful = INT in self.keys and (len(self.keys) > 1 or singles)
        if self.routine.dice:
            # The dice may skip what lies between the rows.
            doubtful = min(self.boxes) < gaps[0] and gaps[-1] < max(self.boxes)
        is_slip = bool(rolled) or self.noun == "band" or not doubtful
        yield Diagnostic("gap", message, self._after(gaps[0]), hint, severity(is_slip))

    def _after(self, gap: Box) -> Span:
        """The row that follows a gap between numbers, else the table's name."""
        if self.keys == [INT]:
            for row, box in zip(self.rows, self.boxes, strict=True):
                if box[0][0] == gap[0][1] + 1:
                    return row.span
        return self.routine.span

    def _totals(self) -> list[Stretch]:
        """The totals that the table's own dice can give; empty where they are not known."""
        written = self.routine.dice
        if written is None:
            return []
        reach, dice = self.estimate(written), self.estimate.constant_value(written)
        if not isinstance(dice, Dice) or reach.least != reach.low:
            return []
        whole = as_sum(dice)
        if all(map(_skips_nothing, whole.terms)) and {*whole.factors} <= {1, -1}:
            return [(reach.low, reach.high)]
        if dice.size <= _MOST_DICE and reach.high - reach.low <= _WIDEST_SPREAD:
            try:
                found = totals(dice, Fraction(0), Budget(Limits(odds_states=20_000))).outcomes
            except RulewrightError:
                return []
            return merged([(total, total) for total in found])
        if reach.high == inf and isinstance(dice, Pool) and dice.count == 1:
            # One exploding die never stops on its highest face.
            return [(reach.low, dice.highest - 1), (dice.highest + 1, inf)] * _is_plain(dice)
        return []

    def _calls(self) -> list[checked.Invoke]:
        """Its lookups, less the plain rolls of its own dice."""

        def is_plain(key: Expression) -> bool:
            thrown = key.children()[0] if is_operation(key, "total") else None
            return isinstance(thrown, checked.Throw) and (
                self.uses.references.get(thrown.dice.span) is self.routine
            )

        return [c for c in self.uses.calls.get(self.routine, []) if not is_plain(c.arguments[0])]

    def _unreached(self, rolled: list[Stretch]) -> Iterator[Diagnostic]:
        routine, uses, calls = self.routine, self.uses, self._calls()
        if routine.dice:
            reached = rolled or [self.estimate(routine.dice)[:2]]
            source = f"`{excerpt(routine.dice)}` gives"
        elif self.noun == "band" and routine.returns not in uses.shifted:
            calls = [call for call in calls if call in uses.in_rules]
            reached, source = [], f"the rules pass `{routine}`"
        else:
            return
        reached = merged([*reached, *(self.estimate(call.arguments[0])[:2] for call in calls)])
        spread = ", ".join(range_text(*stretch) for stretch in reached[:_LISTED])
        spread += ", ..." if len(reached) > _LISTED else ""
        for row, box in zip(self.rows, self.boxes, strict=True) if reached else ():
            label = self.estimate.constant_value(row.value) if self.noun == "band" else None
            if not meets(box[0], reached) and (routine.returns, label) not in uses.named:
                part = f"{self._text(box)} in " if self._parts[row.span] > 1 else ""
                message = f"no roll reaches {part}this {self.noun}: {source} only {spread}"
                hint = f"Change the {self.noun}'s numbers or the dice, or remove it."
                yield warning("unreachable", row.span, message, hint)

    def _uncovered_calls(self) -> Iterator[Diagnostic]:
        calls = [call for call in self._calls() if call in self.uses.in_rules]
        for key in [key for key, of in enumerate(self.keys) if of is INT]:
            low, high = min(b[key][0] for b in self.boxes), max(b[key][1] for b in self.boxes)
            for argument in (call.arguments[key] for call in calls):
                reach = self.estimate(argument)
                missed = [range_text(reach.least, low - 1)] if reach.least < low else []
                missed += [range_text(high + 1, reach.most)] if reach.most > high else []
                if reach.exact is not None and missed:
                    missed = [str(reach.exact)]
                if missed and not self.uses.ties(argument):
                    message = (
                        f"this can go outside {range_text(low, high)}, and "
                        f"no {self.noun} of `{self.routine}` covers {' or '.join(missed)}"
                    )
                    hint = f"End the outer {self.noun}s with `or less` and `or more`."
                    yield warning("uncovered-roll", argument.span, message, hint)


def _is_ordered(of: Type) -> bool:
    return of in (INT, NUMBER, BOOL) or isinstance(of, Enum)


def _skips_nothing(term: Pool | Group) -> bool:
    numbered = isinstance(term, Pool) and isinstance(term.faces, range)
    return numbered and all(modifier.kind in SELECTING for modifier in term.modifiers)


def _is_plain(die: Pool) -> bool:
    """Whether it is a numbered die that only explodes, on its highest face."""
    return isinstance(die.faces, range) and die.notation == f"{die.die}!"
