"""The messages of `rulewright rpc`. `METHODS` gives each method's parameters and result."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, create_model

from rulewright.models import reports
from rulewright.models.advice import Advice
from rulewright.models.base import Document, Value
from rulewright.models.best import Best
from rulewright.models.events import Problem, Result, View
from rulewright.models.rpc_results import (
    Findings,
    Loaded,
    Move,
    Opened,
    TestReport,
    Tuned,
)


def _whole(given: object) -> object:
    """JSON and its schemas make no difference between `1` and `1.0`."""
    return int(given) if type(given) is float and given.is_integer() else given


Whole = Annotated[int, BeforeValidator(_whole)]
Seed = Annotated[int | str | None, BeforeValidator(_whole)]
Face = Whole | str | list[str]
Id = int | float | str | None


class Call(Document):
    timeout: Annotated[float, Field(ge=0, le=1e9)] | None = None
    """The seconds after which the work is given up."""
    progress: bool = False
    """Asks for `progress` notifications while the work is long."""


class Cancel(Call):
    id: Id
    """That of the request to give up."""


class Load(Call):
    """Give `name` or `text`."""

    name: str | None = None
    """A bundled ruleset, or the path of a file."""
    text: str | None = None
    options: dict[str, Value] = Field({})


class OfRuleset(Call):
    ruleset: Whole


class Query(Call):
    query: str
    ruleset: Whole | None = None


class Roll(Query):
    account: bool = False
    """Adds an account to the result, and labels to its question."""
    seed: Seed = None
    dice: list[Face] | None = None


class Measured(Query):
    then: str | None = None
    """A value to measure once the query has run, such as "Ada.health"."""
    count: str | None = None
    """A period, an action or an ability to count."""


class Odds(Measured):
    tolerance: float | None = None
    """The chance that may be left unfollowed, to answer sooner."""


class Simulate(Measured):
    runs: Whole = 10_000
    seed: Seed = None


class Study(Call):
    """Give `queries` or `chart`. The odds are exact unless there are `runs`."""

    queries: list[str] | None = None
    chart: str | None = None
    """The title of one of the (first) ruleset's charts."""
    ruleset: Whole | dict[str, Whole] | None = None
    """To compare several, give each a name."""
    vary: dict[str, str | list[bool | Whole | str]] = Field({})
    """The values to try for each name: a list, or a text such as "1..5"."""
    vary_preset: dict[str, str | list[bool | Whole | str]] = Field({})
    then: list[str] = Field([])
    count: list[str] = Field([])
    tolerance: float | None = None
    runs: Whole | None = None
    seed: Whole | None = None
    running: Literal["at least", "at most"] | None = None
    """How the SVG and the CSV add up each outcome's chances."""


class Tune(Call):
    query: str
    ruleset: Whole | None = None
    vary: dict[str, str | list[bool | Whole | str]]
    """One name, and the values to try for it: a list, or a text such as "5..60"."""
    target: float
    then: str | None = None
    count: str | None = None
    runs: Whole | None = None
    """The most for one value, where exact odds are too large."""
    seed: Whole | None = None


class Format(Call):
    text: str


class Test(OfRuleset):
    titles: list[str] = Field([])
    """Runs only the tests whose title holds one of these."""
    coverage: bool = False


class BestPlay(OfRuleset):
    query: str
    players: list[str]
    opponents: list[str] = Field([])
    least: bool = False
    then: str | None = None
    count: str | None = None


class New(OfRuleset):
    seed: Seed = None
    log: bool = False


class Restore(OfRuleset):
    save: str
    allow_loss: bool = False


class Replay(OfRuleset):
    log: str


class OfGame(Call):
    game: Whole


class OfEntity(OfGame):
    entity: str


class Told(OfGame):
    account: bool = False
    """Adds an account to the result, and labels to its question."""
    viewers: list[str] | None = None
    """Leaves out of the result what is secret from these entities. Without it, all is told."""


class Step(Told):
    dice: list[Face] = Field([])
    """The faces rolled at the table."""


class Add(Step):
    source: str | dict[str, Value]
    """A preset, a kind or a character sheet."""
    name: str | None = None


class Do(Step):
    action: str
    arguments: dict[str, Value] = Field({})


class Use(Step):
    entity: str
    ability: str
    arguments: dict[str, Value] = Field({})


class Revoke(Step):
    entity: str
    ability: str


class Grant(Use):
    until: str | None = None
    """The period at whose end it ends."""


class Run(Step):
    statement: str


class Correct(Step):
    entity: str
    field: str
    value: Value


class Pass(Step):
    period: str
    of: str | None = None


class Answer(Step):
    answer: Value
    keep_open: bool = False
    """If the rules then refuse, the question waits again, and the dice rolled so far stand."""


class Look(OfGame):
    viewers: list[str] = Field([])
    """The entities of one player, or "gm". With none, only what everyone may see."""


class Latest(Look):
    account: bool = False
    """Adds an account to the result, and labels to its question."""


class Remove(Told):
    entity: str


class WhyNot(OfGame):
    action: str
    arguments: dict[str, Value] = Field({})


class GameOdds(OfGame):
    query: str
    arguments: dict[str, Value] = Field({})


class GameRoll(Told):
    query: str
    seed: Seed = None
    dice: list[Face] | None = None


class GameSimulate(OfGame):
    query: str
    runs: Whole = 10_000
    seed: Seed = None


class GameAdvice(OfGame):
    goal: str
    """What to make true, or a number to make high, once the waiting action is over."""
    players: list[str] = Field([])
    """Who plays well besides whoever is asked."""
    opponents: list[str] = Field([])
    least: bool = False
    viewers: list[str] | None = None
    """Gives no figures that may rest on what is secret from these entities."""
    seconds: float | None = None
    """The most time to take."""


#: A document that the command of the same name prints, or a character sheet.
Printed = dict[str, Any]

METHODS: dict[str, tuple[type[Call], object]] = {
    "roll": (Roll, Result),
    "odds": (Odds, Printed),
    "simulate": (Simulate, Printed),
    "study": (Study, Findings),
    "tune": (Tune, Tuned),
    "check": (Load, list[reports.Problem]),
    "format": (Format, str),
    "cancel": (Cancel, None),
    "ruleset.load": (Load, Loaded),
    "ruleset.describe": (OfRuleset, Printed),
    "ruleset.test": (Test, TestReport),
    "ruleset.book": (OfRuleset, str),
    "ruleset.best": (BestPlay, Best),
    "ruleset.close": (OfRuleset, None),
    "game.new": (New, Opened),
    "game.restore": (Restore, Opened),
    "game.replay": (Replay, Opened),
    "game.close": (OfGame, None),
    "game.add": (Add, Result),
    "game.remove": (Remove, Result),
    "game.do": (Do, Result),
    "game.use": (Use, Result),
    "game.run": (Run, Result),
    "game.correct": (Correct, Result),
    "game.grant": (Grant, Result),
    "game.revoke": (Revoke, Result),
    "game.start": (Pass, Result),
    "game.end": (Pass, Result),
    "game.answer": (Answer, Result),
    "game.finish": (Step, Result),
    "game.undo": (OfGame, None),
    "game.latest": (Latest, Result),
    "game.view": (Look, View),
    "game.moves": (OfEntity, list[Move]),
    "game.table_moves": (OfGame, list[Move]),
    "game.why_not": (WhyNot, str | None),
    "game.roll": (GameRoll, Result),
    "game.odds": (GameOdds, Printed),
    "game.simulate": (GameSimulate, Printed),
    "game.advice": (GameAdvice, Advice),
    "game.sheet": (OfEntity, Printed),
    "game.save": (OfGame, str),
    "game.log": (OfGame, str),
}


class _Message(Document):
    jsonrpc: Literal["2.0"]


class Fault(Document):
    code: str
    """Such as "refused", "wrong-answer", "unknown-name" or "limit"."""
    hint: str | None
    problems: list[Problem]
    losses: list[str]


class Error(Document):
    code: int
    message: str
    data: Fault | None = None


class Failure(_Message):
    id: Id
    error: Error


class Progress(Document):
    id: Id
    seconds: float
    states: int
    runs: int
    """`states` and `runs` are those of the case under way."""
    case: int
    cases: int


class Notification(_Message):
    method: Literal["progress"]
    params: Progress


def _title(method: str, noun: str) -> str:
    return "".join(word.title() for word in method.replace("_", ".").split(".")) + noun


def _request(method: str, parameters: type[Call]) -> type[_Message]:
    name: Any = Literal[method]
    fields: dict[str, Any] = {"id": (Id, None), "method": (name, ...), "params": (parameters, ...)}
    return create_model(_title(method, "Request"), __base__=_Message, **fields)


def _response(method: str, result: object) -> type[_Message]:
    fields: dict[str, Any] = {"id": (Id, ...), "result": (result, ...)}
    return create_model(_title(method, "Response"), __base__=_Message, **fields)


def _alone_or_in_batch(message: Any) -> Any:
    return message | Annotated[list[message], Field(min_length=1)]


def __getattr__(name: str) -> dict[str, object]:
    """`DOCUMENTS` is built on demand: a server has no need of its fifty models."""
    if name != "DOCUMENTS":
        raise AttributeError(name)
    requests = reduce(or_, (_request(method, given) for method, (given, _) in METHODS.items()))
    responses = reduce(or_, (_response(method, got) for method, (_, got) in METHODS.items()))
    return {
        "rpc-request": _alone_or_in_batch(Annotated[requests, Field(discriminator="method")]),
        "rpc-response": _alone_or_in_batch(responses | Failure) | Notification,
    }
