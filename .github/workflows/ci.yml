name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { command: .ci/run, java: 17 }
          - { command: scripts/matrix oldest, java: 17 }
          - { command: scripts/matrix newest, java: 25 }
          - { command: scripts/adopt, java: 17 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: ${{ matrix.command }}
