"""The test runner's names."""

from rulewright.api.runner import TestOutcome as TestOutcome
from rulewright.api.runner import run_test as run_test
