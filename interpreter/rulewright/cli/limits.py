"""`--limit`, by which a command's user changes the limits."""

import argparse
import re
from dataclasses import fields, replace

from rulewright.cli.parser import Parser
from rulewright.diagnostics import suggestion
from rulewright.limits import DEFAULT_LIMITS, Limits, fault_in

_NUMBER = re.compile(r"[0-9]{1,16}|[0-9]{0,16}\.[0-9]{1,16}")


def add_limits(parser: Parser) -> None:
    about = "change one of the limits, such as steps=100000"
    parser.add_repeatable("--limit", "NAME=VALUE", about, type=_limit)


def limits_of(arguments: argparse.Namespace) -> Limits:
    return Limits(**dict(arguments.limit)) if arguments.limit else DEFAULT_LIMITS


def _limit(text: str) -> tuple[str, float]:
    name, _, written = text.partition("=")
    names = [field.name for field in fields(Limits)]
    if name not in names:
        raise argparse.ArgumentTypeError(f"there is no limit {name!r}. {suggestion(name, names)}")
    plain = re.sub(r"(?<=\d)[,_](?=\d{3}(?!\d))", "", written)
    if not _NUMBER.fullmatch(plain):
        example = f"{name}={getattr(DEFAULT_LIMITS, name)}"
        raise argparse.ArgumentTypeError(f"give a number above 0, as in {example}")
    value = float(plain) if "." in plain else int(plain)
    if fault := fault_in(replace(DEFAULT_LIMITS, **{name: value})):  # type: ignore[arg-type]
        raise argparse.ArgumentTypeError(fault.replace("Limits.", ""))
    return name, value
