"""The language server. It needs the `lsp` extra, and docs/editors.md says how to start it."""
