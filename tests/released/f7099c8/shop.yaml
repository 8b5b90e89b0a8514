# For docs/slow-builds.md: heaptop --check budget.yaml new/
budgets:
  # The whole build.
  - total: 8s
  # No header may cost more than this, over all the files that include it.
  - {frame: header, each: true, total: 2s}
  # With --baseline: no file may become this much slower.
  # - {frame: file, each: true, over_baseline: 1s}
