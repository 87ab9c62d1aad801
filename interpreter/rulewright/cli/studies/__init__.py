"""What `odds` and `simulate` share: a designer's question as a list of cases, and its answers."""
