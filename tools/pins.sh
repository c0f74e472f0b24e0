#!/usr/bin/env bash
# Make the pins from pyproject.toml. It needs uv. Pass --upgrade for the newest versions.
set -euo pipefail
cd "$(dirname "$0")/.."
compile() {
  uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
    --no-header --no-annotate "$@"
}

compile -c tools/macs.txt -o binder/requirements.txt "$@"
# The tools for testing, linting and the docs are pinned apart, to keep Binder small.
compile --all-extras -c binder/requirements.txt -o .ci/requirements.txt "$@"
extras=$(grep -vxFf binder/requirements.txt .ci/requirements.txt)
echo "$extras" >.ci/requirements.txt
