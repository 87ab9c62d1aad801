"""Character sheets, with tracks as gauges, boxes and ladders."""

from collections import Counter
from functools import partial, reduce

from rulewright.checker.program import Ability, Kind
from rulewright.checker.types import NUMBER, Type
from rulewright.cli.table.output import print_flowing, print_pairs
from rulewright.cli.terminal import can_print, print_line, worded
from rulewright.languages import Message
from rulewright.table.vocabulary import Data, Vocabulary

_CELLS = 20
_SHORT_VALUE = 16
_TRACKS = ("counter", "boxes", "ladder")


def gauge(value: int, least: int, most: int) -> str:
    """It is empty or full only if the track is."""
    full, empty = "■□" if can_print("■□") else "#."
    span, filled = most - least, value - least
    if span > _CELLS:
        filled = _CELLS if filled >= span else max(filled > 0, filled * _CELLS // span)
        span = _CELLS
    filled = max(0, min(filled, span))
    return full * filled + empty * (span - filled)


def _title(vocabulary: Vocabulary, name: str, field: Data) -> str:
    if vocabulary.language.code:
        return str(field["label"])
    family, _, label = name.rstrip("]").partition("[")
    title: str = field["label"] or family
    return f"{title}[{vocabulary.label_of(label) or label}]" if label else title


def _amount(field: Data) -> str:
    if field.get("minimum") is None or field.get("maximum") is None:
        return str(field["text"])
    if field["minimum"]:
        span = Message("{low} to {high}", low=field["minimum"], high=field["maximum"])
        return f"{field['text']} ({worded(span)})"
    return f"{field['text']}/{field['maximum']}"


def _shown(vocabulary: Vocabulary, field: Data, of: Type) -> str:
    if "error" in field:
        return f"? ({field['error']})"
    value, text = field["value"], field["text"]
    typed = partial(vocabulary.typed, of=of)
    if field["form"] == "counter":
        least, most = field.get("minimum"), field.get("maximum")
        drawn = gauge(value, least, most) if least is not None and most is not None else ""
        text = f"{drawn} {_amount(field)}".lstrip()
    elif field["form"] == "ladder":
        rungs = [(typed(rung), rung == value) for rung in field["rungs"]]
        text = " - ".join(f"({rung})" if is_here else rung for rung, is_here in rungs)
    elif field["form"] != "boxes" and not (vocabulary.language.code and of is NUMBER):
        text = typed(value)
    if field.get("unmodified", value) != value:
        text = worded(
            Message("{value} (usually {usual})", value=text, usual=typed(field["unmodified"]))
        )
    return str(text)


def _grant(vocabulary: Vocabulary, grant: Data) -> str:
    language, ability = vocabulary.language, vocabulary.program.names[grant["name"]]
    assert isinstance(ability, Ability)
    text: str = grant["label"] or grant["name"]
    if grant["arguments"]:
        given = (vocabulary.typed(grant["arguments"][p.name], p.type) for p in ability.parameters)
        text += f"({', '.join(given)})"
    if uses := grant["uses"]:
        holes = {"left": uses["left"], "most": uses["maximum"], "period": ability.per}
        left = Message("{left} of {most} left", **holes)
        per_period = Message("{left} of {most} left this {period}", **holes)
        text += f" ({language.text(per_period if ability.per else left)})"
    if not grant["until"]:
        return text
    ends = reduce(lambda a, b: language.listed([a, b], "or"), grant["until"])
    return language.say("{ability} until {moment}", ability=text, moment=ends)


def _grants(vocabulary: Vocabulary, sheet: Data, *, conditions: bool) -> str:
    held = [g for g in sheet["abilities"] if (g["form"] == "condition") == conditions]
    counts = Counter(_grant(vocabulary, grant) for grant in held)
    return ", ".join(text if n == 1 else f"{n} x {text}" for text, n in counts.items())


def _print_body(
    vocabulary: Vocabulary, sheet: Data, more: list[tuple[str, str]], *, in_full: bool
) -> None:
    """Bookkeeping, whose names start with `_`, is shown only `in_full`."""
    short, tracks, long = [], [], []
    families: dict[str, list[str]] = {}
    language, program = vocabulary.language, vocabulary.program
    kind = program.names.get(sheet["kind"])
    fields = {f.name: f for f in (kind.fields if isinstance(kind, Kind) else program.table_fields)}
    for name, field in sheet["fields"].items():
        if name.startswith("_") and not in_full:
            continue
        title, text = _title(vocabulary, name, field), _shown(vocabulary, field, fields[name].type)
        family, _, label = title.removesuffix("]").rpartition("[")
        if language.code and (parts := fields[name].known_by):
            family, label = map(language.label, parts)
        secret = f" {language.say('(secret)')}" * field["secret"]
        if field["form"] in _TRACKS:
            tracks.append((title, text + secret))
        elif "[" in name and not isinstance(field["value"], list):
            families.setdefault(family + secret, []).append(f"{label} {text}")
        elif len(text) > _SHORT_VALUE or isinstance(field["value"], list):
            long.append((title, text + secret))
        else:
            short.append(language.say("{name}: {text}", name=title, text=text + secret))
    held = [
        (Message("conditions"), _grants(vocabulary, sheet, conditions=True)),
        (Message("abilities"), _grants(vocabulary, sheet, conditions=False)),
    ]
    print_flowing(short)
    grouped = [(family, ", ".join(parts)) for family, parts in families.items()]
    print_pairs([*grouped, *tracks, *long, *more, *(pair for pair in held if pair[1])])


def print_sheet(vocabulary: Vocabulary, spelling: str, *, in_full: bool) -> None:
    sheet, kind = vocabulary.sheets[spelling], vocabulary.kind(spelling)
    label = vocabulary.language.label_or_none(kind) or kind.name
    print_line(f"{vocabulary.called(sheet['name'])} ({label})", "bold")
    _print_body(vocabulary, sheet, [], in_full=in_full)


def _pile(deck: Data) -> str:
    return Message(
        "{left} cards, {discarded} discarded", left=deck["left"], discarded=deck["discarded"]
    )


def print_everyone(vocabulary: Vocabulary, *, in_full: bool) -> None:
    """A line for each entity, then what belongs to the whole table."""
    lines = []
    for sheet in vocabulary.sheets.values():
        parts = [
            f"{_title(vocabulary, name, field)} {_amount(field)}"
            for name, field in sheet["fields"].items()
            if field["form"] in ("counter", "boxes") and (in_full or not name.startswith("_"))
        ]
        parts.append(_grants(vocabulary, sheet, conditions=True))
        lines.append((vocabulary.called(sheet["name"]), ", ".join(filter(None, parts))))
    print_line(
        Message("In play") if lines else Message("Nobody is in play yet: `add` brings someone in."),
        "bold",
    )
    print_pairs(lines)
    table, decks = vocabulary.view["table"], vocabulary.view["decks"]
    if table["fields"] or table["abilities"] or decks:
        print_line(Message("The table"), "bold")
        piles = [(vocabulary.language.named(name), _pile(deck)) for name, deck in decks.items()]
        _print_body(vocabulary, table, piles, in_full=in_full)
