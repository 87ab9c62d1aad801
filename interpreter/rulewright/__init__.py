"""Rulewright: a rules engine for tabletop games.

Each public name is imported when it is first used, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rulewright.account.lines import Line as Line
    from rulewright.api.advice import Advice as Advice
    from rulewright.api.entity import Entity as Entity
    from rulewright.api.loading import load as load
    from rulewright.api.loading import loads as loads
    from rulewright.api.moves import Move as Move
    from rulewright.api.plain_dice import dice as dice
    from rulewright.api.plain_dice import odds as odds
    from rulewright.api.plain_dice import roll as roll
    from rulewright.api.plain_dice import simulate as simulate
    from rulewright.api.queries import Query as Query
    from rulewright.api.results import Question as Question
    from rulewright.api.results import Result as Result
    from rulewright.api.ruleset import Game as Game
    from rulewright.api.ruleset import Ruleset as Ruleset
    from rulewright.api.saves import LossError as LossError
    from rulewright.api.sources import check as check
    from rulewright.api.sources import check_text as check_text
    from rulewright.api.sources import format_text as format_text
    from rulewright.book.hosted import rulebook as rulebook
    from rulewright.diagnostics import Diagnostic as Diagnostic
    from rulewright.documents.description import Description as Description
    from rulewright.documents.events import EventKind as EventKind
    from rulewright.documents.events import View as View
    from rulewright.errors import Cancelled as Cancelled
    from rulewright.errors import CheckError as CheckError
    from rulewright.errors import LimitError as LimitError
    from rulewright.errors import Refused as Refused
    from rulewright.errors import RulewrightError as RulewrightError
    from rulewright.limits import Limits as Limits
    from rulewright.probability.best.report import Best as Best
    from rulewright.probability.odds import Odds as Odds
    from rulewright.probability.simulation import Simulation as Simulation
    from rulewright.runtime.events import Event as Event
    from rulewright.studies.findings import Findings as Findings
    from rulewright.studies.findings import study as study
    from rulewright.studies.findings import tune as tune
    from rulewright.studies.tuning import Tuning as Tuning
    from rulewright.work import Progress as Progress
    from rulewright.work import Work as Work

_HOMES = {
    "account.lines": ("Line",),
    "api.advice": ("Advice",),
    "api.entity": ("Entity",),
    "api.moves": ("Move",),
    "api.plain_dice": ("dice", "odds", "roll", "simulate"),
    "api.queries": ("Query",),
    "api.results": ("Question", "Result"),
    "api.loading": ("load", "loads"),
    "api.ruleset": ("Game", "Ruleset"),
    "api.saves": ("LossError",),
    "api.sources": ("check", "check_text", "format_text"),
    "book.hosted": ("rulebook",),
    "diagnostics": ("Diagnostic",),
    "documents.description": ("Description",),
    "documents.events": ("EventKind", "View"),
    "errors": ("Cancelled", "CheckError", "LimitError", "Refused", "RulewrightError"),
    "limits": ("Limits",),
    "probability.best.report": ("Best",),
    "probability.odds": ("Odds",),
    "probability.simulation": ("Simulation",),
    "runtime.events": ("Event",),
    "studies.findings": ("Findings", "study", "tune"),
    "studies.tuning": ("Tuning",),
    "work": ("Progress", "Work"),
}

__all__ = [
    "Advice",
    "Best",
    "Cancelled",
    "CheckError",
    "Description",
    "Diagnostic",
    "Entity",
    "Event",
    "EventKind",
    "Findings",
    "Game",
    "LimitError",
    "Limits",
    "Line",
    "LossError",
    "Move",
    "Odds",
    "Progress",
    "Query",
    "Question",
    "Refused",
    "Result",
    "Ruleset",
    "RulewrightError",
    "Simulation",
    "Tuning",
    "View",
    "Work",
    "check",
    "check_text",
    "dice",
    "format_text",
    "load",
    "loads",
    "odds",
    "roll",
    "rulebook",
    "simulate",
    "study",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"rulewright.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'rulewright' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
