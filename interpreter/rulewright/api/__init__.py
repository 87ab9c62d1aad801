"""What a host program calls. `rulewright` itself exports the public names."""
