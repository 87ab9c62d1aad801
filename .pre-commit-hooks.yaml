# require_serial gives all the files to one process, so that a file used by several is reported once.
- id: rulewright-check
  name: rulewright check
  description: Find the problems in rule files, their content and translations, and character sheets.
  entry: rulewright check --changed
  language: python
  files: (?i)\.(rules|po|md|markdown|txt|csv|tsv|toml|json|xlsx)$
  require_serial: true

- id: rulewright-test
  name: rulewright test
  description: Run the tests written in rule files.
  entry: rulewright test --changed --allow-no-tests
  language: python
  files: (?i)\.(rules|md|markdown|txt|csv|tsv|toml|json|xlsx)$
  require_serial: true

- id: rulewright-fmt
  name: rulewright fmt
  description: Lay out rule files in the standard way.
  entry: rulewright fmt
  language: python
  files: \.rules$
