# Runs the checks that are too slow for every push: each week, and on request.
name: Long tests

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.stage }}
    runs-on: ubuntu-24.04
    # Debian's Godot, software GPU and validation layers are the ones that the checks are written against.
    container: rust:1.95-bookworm
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        # The stages that --long changes.
        stage: [rust, godot, standalone]
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask test --long --only ${{ matrix.stage }}
