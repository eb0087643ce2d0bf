name: deflint
description: Check AI agents, in files or in Python, with annotations, a job summary and a SARIF file.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The files and folders to check, one on each line or separated by spaces.
    default: "."
  working-directory:
    description: The folder that `paths`, `config` and `baseline` start from.
    default: "."
  config:
    description: A settings file to use instead of the nearest one.
    default: ""
  baseline:
    description: A baseline file to use instead of the nearest .deflint-baseline.json.
    default: ""
  select:
    description: Run only these rules. Ids or prefixes, separated by commas.
    default: ""
  ignore:
    description: Leave out these rules. Ids or prefixes, separated by commas.
    default: ""
  fail-on:
    description: Fail at this level or above. One of error, warning, note and never.
    default: error
  fail-on-empty:
    description: Fail if no file is recognised, as after a folder has moved. On, unless this or the setting is false.
    default: ""
  new-findings-only:
    description: Report only what the pull request or push introduced. Needs `fetch-depth` 0 on the checkout.
    default: "false"
  plugins:
    description: Load the plug-ins that the settings name. They run code from the checked repository.
    default: "false"
  upload-sarif:
    description: Upload the full scan to code scanning. Needs write permission for `security-events`.
    default: "false"
  category:
    description: The code-scanning category. Give each use of this action in a repository its own.
    default: deflint

outputs:
  errors:
    description: The number of errors reported.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings reported.
    value: ${{ steps.check.outputs.warnings }}
  notes:
    description: The number of notes reported.
    value: ${{ steps.check.outputs.notes }}
  files:
    description: The number of files checked.
    value: ${{ steps.check.outputs.files }}
  sarif-file:
    description: The path of the SARIF file. It holds the full scan, whatever `new-findings-only` says.
    value: ${{ steps.check.outputs.sarif-file }}
  exit-code:
    description: deflint's exit code. 0 is a pass, 1 findings, 2 bad usage or settings, and 3 a bug.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # That Python finds its own library unaided only on GitHub's machines, outside a container.
    # -I keeps the checked repository's files from standing in for Python modules.
    - id: install
      name: Install deflint
      shell: bash
      env:
        DEFLINT_BASE: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${DEFLINT_BASE%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$DEFLINT_BASE" -I "$GITHUB_ACTION_PATH/action/install.py"

    - id: check
      name: Run deflint
      shell: bash
      env:
        DEFLINT_BASE: ${{ steps.python.outputs.python-path }}
        DEFLINT_PYTHON: ${{ steps.install.outputs.python }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SELECT: ${{ inputs.select }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_EMPTY: ${{ inputs.fail-on-empty }}
        INPUT_NEW_FINDINGS_ONLY: ${{ inputs.new-findings-only }}
        INPUT_PLUGINS: ${{ inputs.plugins }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: |
        export LD_LIBRARY_PATH="${DEFLINT_BASE%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$DEFLINT_PYTHON" -I -X utf8 "$GITHUB_ACTION_PATH/action/check.py"

    # A merge queue deletes its branch once the group is merged, and an upload for a branch that is gone fails.
    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' && github.event_name != 'merge_group'
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        checkout_path: ${{ steps.check.outputs.root }}
        category: ${{ inputs.category }}

    # Failing comes last, so that findings do not prevent the upload.
    - name: Pass or fail
      shell: bash
      env:
        DEFLINT_EXIT_CODE: ${{ steps.check.outputs.exit-code }}
      run: exit "$DEFLINT_EXIT_CODE"
