# The flag is in `entry` because a user's `args` replace a hook's own.
- id: deflint
  name: deflint
  description: Check the AI agents in the staged files, and whatever the commit breaks in others.
  entry: deflint check --hook
  language: python
  # Any text file can be an agent's prompt, schema or code.
  types: [text]
  require_serial: true
  # A commit that only deletes has no names to pass.
  always_run: true
  # Or a hook that passes could show no warnings.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: deflint-project
  name: deflint (whole project)
  description: Check every AI agent, staged or not.
  entry: deflint check --plugins
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
