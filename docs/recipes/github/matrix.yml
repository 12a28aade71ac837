# Grades on four runners and merges. The artifacts show secret cases, so keep the repository private.
on: [push, workflow_dispatch]
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - run: mazejudge grade --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "${{ vars.MAZEJUDGE_GIT }}" mazejudge
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: mazejudge merge shard-*.json --csv report/grades.csv --html report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
