# Set up with: python3 dev.py setup && .venv/bin/pre-commit install
# The hooks run the programs in .venv, so they have the versions of the lock file and of this checkout.
# What is excluded is faulty on purpose.
exclude: ^(examples/faulty|examples/team|tests/cases)/
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude --fix --
        language: system
        types: [python]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude --
        language: system
        types: [python]
        require_serial: true
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: deflint
        name: deflint
        entry: .venv/bin/deflint check --hook
        language: system
        types: [text]
        always_run: true
        verbose: true
        require_serial: true
