# For a student's repository, with problems/ and submissions/me/: all cases must pass.
on: [push, pull_request]
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - run: mazejudge grade --must-pass
