"""How much a ruleset may ask of its host. A host can change these; a rule file cannot."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    file_bytes: int = 5_000_000
    ruleset_bytes: int = 20_000_000
    query_characters: int = 10_000

    nested_blocks: int = 16
    nested_brackets: int = 50
    terms: int = 2_000

    dice: int = 10_000
    sides: int = 10**9
    draws: int = 1_000_000

    steps: int = 5_000_000
    depth: int = 100
    questions: int = 1_000
    events: int = 100_000
    event_characters: int = 20_000_000

    entities: int = 10_000
    list_items: int = 100_000
    text_characters: int = 1_000_000
    digits: int = 1_000

    odds_states: int = 1_000_000
    odds_seconds: float = 30

    document_bytes: int = 20_000_000
    document_nesting: int = 100

    request_seconds: float = 10
    request_bytes: int = 1_000_000_000
    rpc_runs: int = 10_000_000


DEFAULT_LIMITS = Limits()

#: Room for a whole file, or a number with this many digits, is made before any work is done.
_HIGHEST = {"file_bytes": 10**9, "document_bytes": 10**9, "digits": 100_000}
_HIGHEST_OF_ALL = 10**15


def fault_in(limits: object) -> str | None:
    """Why a host's limits cannot be used, if they cannot."""
    if not isinstance(limits, Limits):
        return "`limits` must be a `rulewright.Limits`"
    for field in fields(Limits):
        value, highest = getattr(limits, field.name), _HIGHEST.get(field.name, _HIGHEST_OF_ALL)
        sorts = (int, float) if field.type is float else (int,)
        if type(value) not in sorts or not 0 < value <= highest:
            noun = "a number" if float in sorts else "a whole number"
            return f"`Limits.{field.name}` must be {noun} above 0, and at most {highest:,}"
    return None
