name: Rulewright
description: Check rule files, annotate their problems and run their tests.

inputs:
  paths:
    description: The rule files and folders, one on each line.
    default: .
  strict:
    description: Whether warnings fail the check too (true or false).
    default: "false"
  test:
    description: Whether to run the files' tests (true or false).
    default: "true"
  junit:
    description: A file to which the tests' JUnit XML report is written.
    default: ""
  sarif:
    description: A file to which the problems are also written as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Rulewright
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/rulewright"
        PATH="$RUNNER_TEMP/rulewright/bin:$RUNNER_TEMP/rulewright/Scripts:$PATH"
        python -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    # Inputs reach the script as variables, never as part of its text.
    - name: Check and test
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        TEST: ${{ inputs.test }}
        JUNIT: ${{ inputs.junit }}
        SARIF: ${{ inputs.sarif }}
      run: |
        PATH="$RUNNER_TEMP/rulewright/bin:$RUNNER_TEMP/rulewright/Scripts:$PATH"
        for flag in "$STRICT" "$TEST"; do
          if [[ $flag != true && $flag != false ]]; then
            echo "::error::The inputs strict and test must be true or false."
            exit 2
          fi
        done
        paths=()
        while read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<< "$PATHS"

        status=0
        check=(rulewright check)
        if [[ $STRICT == true ]]; then check+=(--strict); fi
        "${check[@]}" --format github -- "${paths[@]}" || status=1
        if [[ -n $SARIF ]]; then
          mkdir -p -- "$(dirname -- "$SARIF")"
          "${check[@]}" --format sarif -- "${paths[@]}" > "$SARIF" || status=1
        fi
        if [[ $TEST == true ]]; then
          # A failure's report quotes the rule files, which the runner must not take for commands.
          pause=$(python -I -c "import secrets; print(secrets.token_hex())")
          echo "::stop-commands::$pause"
          rulewright test ${JUNIT:+"--junit=$JUNIT"} -- "${paths[@]}" || status=1
          echo "::$pause::"
        fi
        exit "$status"
