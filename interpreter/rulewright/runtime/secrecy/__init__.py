"""Who may see each event of a step, found by running the step again and tracing its values."""
