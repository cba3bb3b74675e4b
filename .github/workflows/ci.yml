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
    container:
      image: ${{ matrix.system }}
      # ./dev races turns off address randomization, which Docker's default profile refuses.
      options: ${{ matrix.options || '--init' }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: "debian:12", command: .ci/run}
          - {system: "debian:12", command: ./dev cross}
          - {system: "debian:12", command: ./dev godot test}
          - {system: "debian:12", command: ./dev races, options: --security-opt seccomp=unconfined}
          - {system: "debian:13", command: ./dev test}
    steps:
      - uses: actions/checkout@v4
      # ./dev gets Emscripten and Node through it.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      # What ccache and tools/tidy.py remember. A key is written only once, so each commit has one.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/karst
          key: ${{ matrix.system }} ${{ matrix.command }} at ${{ github.sha }}
          restore-keys: ${{ matrix.system }} ${{ matrix.command }} at
      - run: ${{ matrix.command }}
