name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # A newer Rust brings new lints, which should not fail a change that has nothing to do with them.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --no-self-update
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/starloom
            ~/.cargo/registry
          key: test-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('**/Cargo.lock', 'Cargo.toml', '.cargo/config.toml', 'tools/test') }}
          restore-keys: test-${{ env.RUSTUP_TOOLCHAIN }}-
      - run: .ci/run
