"""The table in a terminal or on a pipe, as `rulewright play` sets it up."""
