from rulewright.checker.checked import changes_state as changes_state
