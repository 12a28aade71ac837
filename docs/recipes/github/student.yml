# For a student's repository, with submissions/me/ and problems/: all samples must pass.
# Students can read all of it, so problems/ holds only the kits that kits.yml makes.
on: [push, pull_request]
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - run: mazejudge grade --must-pass
