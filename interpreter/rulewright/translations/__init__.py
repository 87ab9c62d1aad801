"""A ruleset's own texts, and the `.po` files beside it that translate them."""
