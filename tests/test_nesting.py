import json

import pytest

from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.nesting import shallow_json


def test_deep_json_is_refused_before_it_is_read():
    deep = '{"a\\\\": [' * 300 + "]}" * 300
    with pytest.raises(RecursionError):
        shallow_json(deep, DEFAULT_LIMITS)
    assert shallow_json(deep, Limits(document_nesting=600)) == deep


def test_brackets_in_texts_or_side_by_side_are_not_depth():
    text = json.dumps(['"' + "[" * 1000, *([[]] * 1000)])
    assert shallow_json(text, DEFAULT_LIMITS) == text
