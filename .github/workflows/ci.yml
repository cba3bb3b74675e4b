name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.command }} on ${{ matrix.system }}
    runs-on: ubuntu-24.04
    container: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: "debian:12", command: .ci/run}
          - {system: "debian:12", command: ./dev cross}
          - {system: "debian:12", command: ./dev godot test}
          - {system: "debian:13", command: ./dev test}
    steps:
      - uses: actions/checkout@v4
      # What ccache and tools/tidy.py remember. A key is written only once, so each commit has one.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/karst
          key: ${{ matrix.system }} ${{ matrix.command }} at ${{ github.sha }}
          restore-keys: ${{ matrix.system }} ${{ matrix.command }} at
      - run: ${{ matrix.command }}
