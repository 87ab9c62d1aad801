"""Character sheets, with tracks as gauges, boxes and ladders."""

from collections import Counter

from rulewright.cli.table.output import print_flowing, print_pairs
from rulewright.cli.terminal import can_print, print_line
from rulewright.table.vocabulary import Data, Vocabulary, as_typed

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
    family, _, label = name.rstrip("]").partition("[")
    title: str = field["label"] or family
    return f"{title}[{vocabulary.label_of(label) or label}]" if label else title


def _amount(field: Data) -> str:
    if field.get("minimum") is None or field.get("maximum") is None:
        return str(field["text"])
    if field["minimum"]:
        return f"{field['text']} ({field['minimum']} to {field['maximum']})"
    return f"{field['text']}/{field['maximum']}"


def _shown(field: Data) -> str:
    if "error" in field:
        return f"? ({field['error']})"
    value, text = field["value"], field["text"]
    if field["form"] == "counter":
        least, most = field.get("minimum"), field.get("maximum")
        drawn = gauge(value, least, most) if least is not None and most is not None else ""
        text = f"{drawn} {_amount(field)}".lstrip()
    elif field["form"] == "ladder":
        rungs = [(as_typed(rung), rung == value) for rung in field["rungs"]]
        text = " - ".join(f"({rung})" if is_here else rung for rung, is_here in rungs)
    elif field["form"] != "boxes":
        text = as_typed(value)
    if field.get("unmodified", value) != value:
        text += f" (usually {as_typed(field['unmodified'])})"
    return str(text)


def _grant(grant: Data) -> str:
    text: str = grant["label"] or grant["name"]
    if grant["arguments"]:
        text += f"({as_typed(list(grant['arguments'].values()))})"
    if uses := grant["uses"]:
        per = f" this {uses['per']}" if uses["per"] else ""
        text += f" ({uses['left']} of {uses['maximum']} left{per})"
    return text + (f" until {' or '.join(grant['until'])}" if grant["until"] else "")


def _grants(sheet: Data, *, conditions: bool) -> str:
    held = [g for g in sheet["abilities"] if (g["form"] == "condition") == conditions]
    counts = Counter(_grant(grant) for grant in held)
    return ", ".join(text if n == 1 else f"{n} x {text}" for text, n in counts.items())


def _print_body(vocabulary: Vocabulary, sheet: Data, more: list[tuple[str, str]]) -> None:
    short, tracks, long = [], [], []
    families: dict[str, list[str]] = {}
    for name, field in sheet["fields"].items():
        title, text = _title(vocabulary, name, field), _shown(field)
        family, _, label = title.removesuffix("]").rpartition("[")
        secret = " (secret)" * field["secret"]
        if field["form"] in _TRACKS:
            tracks.append((title, text + secret))
        elif "[" in name and not isinstance(field["value"], list):
            families.setdefault(family + secret, []).append(f"{label} {text}")
        elif len(text) > _SHORT_VALUE or isinstance(field["value"], list):
            long.append((title, text + secret))
        else:
            short.append(f"{title}: {text}{secret}")
    held = [
        ("conditions", _grants(sheet, conditions=True)),
        ("abilities", _grants(sheet, conditions=False)),
    ]
    print_flowing(short)
    grouped = [(family, ", ".join(parts)) for family, parts in families.items()]
    print_pairs([*grouped, *tracks, *long, *more, *(pair for pair in held if pair[1])])


def print_sheet(vocabulary: Vocabulary, spelling: str) -> None:
    sheet, kind = vocabulary.sheets[spelling], vocabulary.kind(spelling)
    print_line(f"{sheet['name']} ({kind.label or kind.name})", "bold")
    _print_body(vocabulary, sheet, [])


def print_everyone(vocabulary: Vocabulary) -> None:
    """A line for each entity, then what belongs to the whole table."""
    lines = []
    for sheet in vocabulary.sheets.values():
        parts = [
            f"{_title(vocabulary, name, field)} {_amount(field)}"
            for name, field in sheet["fields"].items()
            if field["form"] in ("counter", "boxes")
        ]
        parts.append(_grants(sheet, conditions=True))
        lines.append((sheet["name"], ", ".join(filter(None, parts))))
    print_line("In play" if lines else "Nobody is in play yet: `add` brings someone in.", "bold")
    print_pairs(lines)
    table, decks = vocabulary.view["table"], vocabulary.view["decks"]
    if table["fields"] or table["abilities"] or decks:
        print_line("The table", "bold")
        piles = [(n, f"{d['left']} cards, {d['discarded']} discarded") for n, d in decks.items()]
        _print_body(vocabulary, table, piles)
