"""The intermediate form: its nodes, types and operations, the lowering to it and passes over it."""
