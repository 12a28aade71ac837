# For a repository of problems: every fault and every warning fails the build.
on: [push, pull_request]
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - run: mazejudge verify --strict
