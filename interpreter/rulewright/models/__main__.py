"""Rewrites `schemas/` in a checkout."""

from rulewright import resources
from rulewright.models.publishing import publish

publish(resources.SCHEMAS)
