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
          - {system: "debian:12", command: ./dev races}
          - {system: "debian:13", command: ./dev test}
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
