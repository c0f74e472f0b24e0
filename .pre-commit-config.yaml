# These use the pinned tools in .venv, so activate it first: see CONTRIBUTING.md.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types_or: [python, jupyter]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^(rugbylab/|tools/|start\.py)
        pass_filenames: false
      - id: import-linter
        name: import-linter
        entry: lint-imports
        language: system
        files: ^rugbylab/
        pass_filenames: false
      - id: clean-notebooks
        name: notebooks are clean
        entry: pytest -q tests/course/test_notebooks.py -k "is_clean or exercise"
        language: system
        types: [jupyter]
        pass_filenames: false
