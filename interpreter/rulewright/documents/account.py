"""Written by `python -m rulewright.models`, from `models/account.py`. Do not edit."""

from typing import TypedDict


class Named(TypedDict):
    name: str
    label: str
