name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      newest:
        description: Use the newest library versions in place of the pins
        type: boolean

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          # The last one is the default.
          python-version: |
            3.15
            3.13
            3.12
            3.11
      - name: Keep the base model between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: base-model-${{ hashFiles('course/model/local/weights.py') }}
      - name: Move every pin to the newest version that pyproject.toml allows
        if: github.event_name == 'schedule' || inputs.newest
        run: |
          make pins UPGRADE=--upgrade
          git diff --unified=0 -- requirements.txt tests/requirements.txt
      - run: .ci/run
