"""Example values with which to play a rule out, as a query spells them."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.checker import types
from rulewright.checker.program import Enum, Kind, Parameter, Preset, Program, Routine

_MOST_VALUES, _MOST_VARIED = 6, 2


class Example(NamedTuple):
    """One parameter takes each of `values` in turn. With no parameter, `varied` is empty."""

    varied: str
    values: list[str]
    fixed: dict[str, str]

    def call(self, routine: Routine, value: str) -> str:
        given = {**self.fixed, self.varied: value}
        return f"{routine}({', '.join(f'{name} = {v}' for name, v in given.items() if name)})"


def _values(program: Program, parameter: Parameter) -> list[str]:
    of = parameter.type
    if isinstance(of, Kind):
        return [p.name for p in program.all(Preset) if of in p.kind.lineage]
    if isinstance(of, Enum):
        return [f"{of}.{label}" for label in of.labels]
    if of is types.DICE:
        return ["d4", "d6", "d8", "d10", "d12"]
    if of is types.BOOL:
        return ["false", "true"]
    return [str(n + 1) for n in range(_MOST_VALUES)] if of in (types.INT, types.NUMBER) else []


def examples(program: Program, routine: Routine) -> Iterator[Example]:
    """The parameter with the most values is varied first. No character is given two parts."""
    needed = {p.name: _values(program, p) for p in routine.parameters if not p.has_default}
    cast = {p.name for p in routine.parameters if isinstance(p.type, Kind)}
    if not needed:
        yield Example("", [""], {})
    for varied in sorted(needed, key=lambda name: -len(needed[name][:_MOST_VALUES]))[:_MOST_VARIED]:
        fixed: dict[str, str] = {}
        for name in [*(other for other in needed if other != varied), varied]:
            free = [v for v in needed[name] if name not in cast or v not in fixed.values()]
            if not free:
                break
            if name == varied:
                yield Example(varied, free[:_MOST_VALUES], fixed)
            else:
                fixed[name] = free[0]
