# For a private repository of problems: makes the problems/ that students may see, as the artifact `handout`.
on: [push, workflow_dispatch]
jobs:
  kits:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - run: for problem in problems/*/; do mazejudge export "$problem" --to student "handout/$problem"; done
      - run: if [ -f mazejudge.toml ]; then cp mazejudge.toml handout/; fi
      - uses: actions/upload-artifact@v4
        with:
          name: handout
          path: handout
