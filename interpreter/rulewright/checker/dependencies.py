"""What checked code reads and calls, directly and through other declarations."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.checked import Checked, Effect, does
from rulewright.checker.program import Ability, Declared, Field, Option, Preset, Program, Routine
from rulewright.graphs import reachable
from rulewright.syntax.nodes import Tree, walk
from rulewright.syntax.tree import unseen


class Source(NamedTuple):
    """One way of reading a declaration. A routine or an option has only its "value"."""

    declared: Declared
    aspect: checked.Aspect | str = "value"


class Dependencies:
    def __init__(self, program: Program) -> None:
        #: Every expression that can start each stored field: its own, and the presets'.
        self.starts: dict[Field, list[Checked]] = {
            field: [field.value] if field.value else []
            for field in program.fields
            if field.form != "derived"
        }
        for preset in program.all(Preset):
            for field, value in preset.values.items():
                self.starts[field].append(value)

    def code(self, source: Source) -> list[Checked]:
        """The code that runs when the source is read."""
        declared, aspect = source
        found: list[Checked | None] = []
        match declared:
            case Routine():
                found += declared.body
            case Option():
                found.append(declared.value)
            case Ability():
                found.append(declared.uses)
            case Field() if aspect == "initial":
                found += self.starts[declared]
            case Field() if aspect in ("minimum", "maximum"):
                found.append(declared.low if aspect == "minimum" else declared.high)
            case Field():
                found.append(declared.value if declared.form == "derived" else None)
                for modifier in declared.modifiers if aspect == "value" else ():
                    found += [modifier.value, modifier.condition]
        return [part for part in found if part]

    def reached(self, roots: Iterable[Checked]) -> Iterator[Tree]:
        """Every node that running the roots may run, short of triggers."""
        roots = list(roots)
        return walk(*roots, *(part for source in self.graph(roots) for part in self.code(source)))

    def graph(self, roots: Iterable[Checked]) -> dict[Source, list[Source]]:
        """Each source that the roots reach, with those that it reads directly."""
        return reachable(direct_sources(roots), lambda source: direct_sources(self.code(source)))

    def footprint(self, roots: Iterable[Checked]) -> "Footprint":
        fields: set[Field] = set()
        abilities: set[Ability] = set()
        foreign = False
        for node in self.reached(roots):
            owner = None
            if isinstance(node, checked.Read):
                fields.update(node.place.fields)
                abilities.update(m.ability for f in node.place.fields for m in f.modifiers)
                owner = node.place.entity
            elif isinstance(node, checked.Holding):
                abilities.add(node.ability)
                owner = node.entity
            elif not does(node, Effect.READS):
                continue
            foreign |= not (isinstance(owner, checked.Local) and owner.variable.name == "self")
        return Footprint(fields, abilities, foreign)


class Footprint(NamedTuple):
    """The state that some code reads. `foreign`: not all of it belongs to `self`."""

    fields: set[Field]
    abilities: set[Ability]
    foreign: bool


def sources(node: Tree) -> list[Source]:
    match node:
        case checked.Invoke():
            return [Source(node.routine)]
        case checked.Shared():
            return [Source(node.option)]
        case checked.Read():
            return [Source(field, node.aspect) for field in node.place.fields]
        case checked.Holding(aspect="uses_left"):
            return [Source(node.ability)]
    return []


def direct_sources(roots: Iterable[Checked]) -> list[Source]:
    return list(dict.fromkeys(source for node in unseen(roots, set()) for source in sources(node)))
