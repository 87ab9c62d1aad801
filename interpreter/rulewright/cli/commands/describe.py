"""`rulewright describe`: what a ruleset declares or, with no argument, the bundled rulesets."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright import metering, resources
from rulewright.cli import terminal
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_language, add_settings, loaded
from rulewright.cli.terminal import worded
from rulewright.diagnostics import Source, display_width, printable
from rulewright.languages import Message, Term
from rulewright.syntax import nodes, parse_file, read_source
from rulewright.values.display import Wording, written
from rulewright.values.export import as_json

Data = dict[str, Any]

_WORDING = Wording(text=lambda text: text or '""', records="values", widest_list=80)
_ACTIONS = {
    None: Term("heading", "Actions"),
    "gm": Term("heading", "The game master's actions"),
    "internal": Term("heading", "Internal steps"),
}
_USED = {
    None: Message("used on purpose"),
    "gm": Message("used by the game master"),
    "internal": Message("used by other rules"),
}


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", nargs="?", help=RULESET_HELP)
    add_settings(parser)
    add_language(parser)
    parser.add_json()


def run(arguments: argparse.Namespace) -> int:
    if arguments.ruleset is None:
        if arguments.set or arguments.lang is not None:
            arguments.usage_error(f"{'--set' if arguments.set else '--lang'} needs a RULESET")
        return _list_bundled(as_json=arguments.json)
    with metering.request(limits_of(arguments)):
        # Kinds share what they inherit, so the text may be far longer: `as_json` sizes it.
        described = as_json(loaded(arguments.ruleset, arguments).describe())
    if arguments.json:
        terminal.print_json(described)
        return 0
    terminal.print_line(described["title"] or arguments.ruleset, "bold")
    about = (described["documentation"] or "").splitlines()
    for line in about + [f"{name}: {value}" for name, value in described["details"].items()]:
        terminal.print_line(f"  {line}".rstrip())
    for title, lines in _sections(described):
        if shown := [printable(f"  {line}") for line in lines]:
            print("", terminal.styled(worded(title), "bold"), *shown, sep="\n")
    return 0


def _list_bundled(*, as_json: bool) -> int:
    listed = []
    for name, path in sorted(resources.bundled_rulesets().items(), key=lambda p: "/" in p[0]):
        header = _header(read_source(path, name=name))
        title, documentation = (header.title, header.documentation) if header else (None, None)
        listed.append({"name": name, "title": title, "documentation": documentation})
    if as_json:
        terminal.print_json(listed)
        return 0
    width = max((display_width(entry["name"] or "") for entry in listed), default=0)
    for entry in listed:
        print(f"{entry['name']:<{width}}  {entry['title'] or ''}".rstrip())
    return 0


def _header(source: Source) -> nodes.Header | None:
    """Parses no further than the `ruleset` line, as whole rulesets would take a second."""
    line = re.search(r'^ruleset ".*"', source.text, re.MULTILINE)
    file, _ = parse_file(Source(source.path, source.text[: line.end() if line else 0]))
    return next((node for node in file.declarations if isinstance(node, nodes.Header)), None)


def _sections(described: Data) -> Iterator[tuple[str, Iterable[str]]]:
    def each(key: str, tell: Callable[[Data], str]) -> Iterator[str]:
        for item in described[key]:
            yield from _entry(item, tell(item))

    yield Term("heading", "Periods"), filter(None, [", ".join(map(_named, described["periods"]))])
    yield (
        Term("heading", "Options"),
        each("options", lambda o: f" = {written(o['value'], wording=_WORDING)}"),
    )
    yield (
        Term("heading", "Enums"),
        each("enums", lambda e: f": {', '.join(map(_named, e['labels']))}"),
    )
    yield Term("heading", "Bands"), each("bands", lambda b: f": {', '.join(map(_band, b['rows']))}")
    yield (
        Term("heading", "Tables"),
        each("tables", lambda t: f" on {t['dice']['text']}" if t["dice"] else _call(t)),
    )
    yield Term("heading", "Records"), each("records", lambda record: _parameters(record["fields"]))
    yield (
        Term("heading", "Decks"),
        each(
            "decks", lambda deck: ": " + worded(Message("{count} cards", count=len(deck["cards"])))
        ),
    )
    yield Term("heading", "Shared by the table"), each("fields", _field)
    yield (
        Term("heading", "Kinds"),
        (line for kind in described["kinds"] for line in _kind(kind, described["kinds"])),
    )
    yield Term("heading", "Presets"), each("presets", _preset)
    for access, title in _ACTIONS.items():
        actions = (action for action in described["actions"] if action["access"] == access)
        yield title, [line for action in actions for line in _entry(action, _call(action))]
    yield Term("heading", "Functions"), each("functions", _call)
    for form, title in (
        ("ability", Term("heading", "Abilities")),
        ("condition", Term("heading", "Conditions")),
        ("rule", Term("heading", "Rules")),
    ):
        of_form = (ability for ability in described["abilities"] if ability["form"] == form)
        yield title, [line for ability in of_form for line in _entry(ability, _ability(ability))]
    yield (
        Term("heading", "Charts"),
        (f'"{chart["title"]}": {chart["text"]}' for chart in described["charts"]),
    )
    yield (
        Term("heading", "Assumptions"),
        (f"{a['subject']}: {a['reason']}" for a in described["assumptions"]),
    )


def _named(item: Data) -> str:
    name: str = f"{item['name']}[{item['each']}]" if item.get("each") else item["name"]
    is_news = item["label"] and not (terminal.language.code and item["label"] == item["name"])
    return f'{name} "{item["label"]}"' if is_news else name


def _entry(item: Data, rest: str) -> Iterator[str]:
    yield _named(item) + rest
    if item["documentation"]:
        yield "    " + " ".join(item["documentation"].partition("\n\n")[0].split())


def _formula(formula: Data) -> str:
    is_number = type(formula.get("value")) is int
    return str(formula["value" if is_number else "text"])


def _range(low: str | None, high: str | None) -> str:
    if low and high:
        return low if low == high else f"{low}..{high}"
    if low:
        return worded(Message("{low} or more", low=low))
    return worded(Message("{low} or less", low=high) if high else Message("otherwise"))


def _band(row: Data) -> str:
    low, high = (end and _formula(end) for end in row["keys"][0].values())
    covered = _range(low, high)
    return f"{row['result']['value']} ({covered})"


def _lawful(parameter: Data) -> str:
    source = parameter["values"] and parameter["values"]["text"]
    if parameter["minimum"]:
        source = f"{parameter['minimum']['text']}..{parameter['maximum']['text']}"
        if parameter["type"] == "int":
            return source
    return f"{parameter['type']} from {source}" if source else str(parameter["type"])


def _parameters(parameters: list[Data]) -> str:
    parts = [
        f"{p['name']}: {_lawful(p)}" + (f" = {p['default']['text']}" if p["default"] else "")
        for p in parameters
    ]
    return f"({', '.join(parts)})"


def _call(signature: Data) -> str:
    returns = f" -> {signature['returns']}" if signature["returns"] else ""
    return _parameters(signature["parameters"]) + returns + _costs(signature)


def _costs(guarded: Data) -> str:
    costs = (
        Message("costs {amount} from {place}", amount=_formula(c["amount"]), place=c["place"])
        for c in guarded["costs"]
    )
    return "".join(f", {worded(cost)}" for cost in costs)


def _field(field: Data) -> str:
    text, default = "", field["default"]
    if field["form"] == "boxes":
        text, default = f"{text}: boxes {default['text']}", None
    elif field["form"] == "ladder":
        text += f": ladder {written(field['rungs'], wording=_WORDING)}"
    elif field["minimum"] and not field["maximum"]:
        text += f": {_range(_formula(field['minimum']), None)}"
    elif field["minimum"]:
        ends = map(_formula, (field["minimum"], field["maximum"]))
        text += ": " + "..".join(f"({end})" if " " in end else end for end in ends)
    elif field["form"] != "derived":
        text += f": {field['type']}"
    text += f" = {_formula(default)}" if default else ""
    notes = [Message("resets each {period}", period=field["resets"])] if field["resets"] else []
    notes += [Message("derived")] if field["form"] == "derived" else []
    notes += [Message("secret")] if field["secret"] else []
    return ", ".join([text, *map(worded, notes)])


def _kind(kind: Data, kinds: list[Data]) -> Iterator[str]:
    yield from _entry(kind, f" is {kind['parent']}" if kind["parent"] else "")
    parent = next((other for other in kinds if other["name"] == kind["parent"]), None)
    held, gets, requirements = (
        kind[key][len(parent[key]) if parent else 0 :] for key in ("has", "gets", "requirements")
    )
    for field in (f for f in kind["fields"] if not parent or f not in parent["fields"]):
        yield from (f"  {line}" for line in _entry(field, _field(field)))
    if held:
        yield f"  has {', '.join(held)}"
    yield from (f"  gets {line}" for line in gets)
    for line in requirements:
        word = "require always" if line["strength"] == "always" else line["strength"]
        yield f"  {word} {line['condition']}"


def _preset(preset: Data) -> str:
    parts = [f"{name} = {_formula(value)}" for name, value in preset["values"].items()]
    parts += [f"has {', '.join(preset['has'])}"] if preset["has"] else []
    return f" is {preset['kind']}" + (f": {', '.join(parts)}" if parts else "")


def _ability(ability: Data) -> str:
    use = ability["use"]
    parts = [worded(_USED[use["access"]]) + _call(use)] if use else []
    for trigger in ability["triggers"]:
        link = " " if trigger["timing"] in ("before", "after") else " of "
        part = trigger["timing"] + link + trigger["subject"]
        part += f" when {trigger['when']}" if trigger["when"] else ""
        parts.append(
            part + f", {worded(Message('optional'))}" * trigger["optional"] + _costs(trigger)
        )
    parts += [f"modifies {modified}" for modified in ability["modifies"]]
    parts += [f"brings {line}" for line in ability["brings"]]
    if ability["uses"]:
        holes = {"count": _formula(ability["uses"]), "period": ability["per"]}
        per_period = Message("uses {count} per {period}", **holes)
        parts.append(worded(per_period if ability["per"] else Message("uses {count}", **holes)))
    parts += [worded(Message("stacks"))] if ability["stacks"] else []
    text = _parameters(ability["parameters"]) if ability["parameters"] else ""
    text += f" for {ability['owner']}" if ability["owner"] else ""
    return text + (f": {'; '.join(parts)}" if parts else "")
