name: Rulewright
description: Check rule files, annotate their problems, run their tests and show what a change does to the odds.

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
  diff:
    description: The revision whose odds are compared in the job's summary, or nothing for no comparison.
    default: ${{ github.event.pull_request.base.sha }}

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
        DIFF: ${{ inputs.diff }}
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
          rulewright test --format github ${JUNIT:+"--junit=$JUNIT"} -- "${paths[@]}" || status=1
        fi
        if [[ -n $DIFF ]]; then
          # An error quotes the rule files, which the runner must not take for commands.
          pause=$(python -I -c "import secrets; print(secrets.token_hex())")
          echo "::stop-commands::$pause"
          # A checkout holds one commit unless it is told otherwise.
          if ! git rev-parse --quiet --verify --end-of-options "$DIFF^{commit}" > /dev/null; then
            git fetch --quiet --depth=1 --end-of-options origin "$DIFF" && DIFF=FETCH_HEAD
          fi
          for path in "${paths[@]}"; do
            rulewright diff --format markdown -- "$DIFF" "$path" >> "$GITHUB_STEP_SUMMARY" ||
              echo "The odds could not be compared: the log says why." >> "$GITHUB_STEP_SUMMARY"
          done
          echo "::$pause::"
        fi
        exit "$status"
