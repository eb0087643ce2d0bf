# The flags are in `entry` because a user's `args` replace a hook's own.
- id: deflint
  name: deflint
  description: Check the staged AI-agent definition files, and whatever a staged file breaks in others.
  entry: deflint check --force-exclude --quiet-unrecognised --appended-names
  language: python
  # Any text file can be an agent's prompt, schema or code.
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: deflint-project
  name: deflint (whole project)
  description: Check every AI-agent definition file, also when a commit only deletes files.
  entry: deflint check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
