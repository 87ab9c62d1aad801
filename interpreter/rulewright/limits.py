"""How much a ruleset may ask of its host. A host can change these; a rule file cannot."""

from dataclasses import dataclass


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

    entities: int = 10_000
    list_items: int = 100_000
    text_characters: int = 1_000_000
    digits: int = 1_000

    odds_states: int = 1_000_000
    odds_seconds: float = 30

    document_bytes: int = 20_000_000
    document_nesting: int = 100


DEFAULT_LIMITS = Limits()
