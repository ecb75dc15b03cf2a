name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      # The released records and stores in the tests must reach Windows byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python scripts/test.py

  everything:
    runs-on: ubuntu-latest
    container: python:3.14-trixie
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: bash .ci/run
