"""Character sheets: an entity as plain data, the way people write it.

    {"name": "Zoé", "kind": "Hero", "might": 2, "has": ["ward"], "current": {"health": 4}}

Fields take starting values, as in a preset. `docs/sheets.md` describes the other keys.
"""
