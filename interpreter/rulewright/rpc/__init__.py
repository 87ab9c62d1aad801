"""The library as JSON-RPC 2.0, for hosts in other languages. docs/protocol.md describes it."""
