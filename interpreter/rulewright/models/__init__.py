"""Pydantic models of the JSON documents that Rulewright reads or writes.

A module here lists its documents in `DOCUMENTS`, from file stem to type.
`python -m rulewright.models` writes their JSON Schemas to `schemas/`.
"""
