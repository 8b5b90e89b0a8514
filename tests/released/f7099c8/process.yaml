# The budgets of a process, which attached.census meets.
budgets:
  - {column: rss, peak: 1GiB}
  - {column: census, peak: 100MiB, growth: 1GiB/s}
  - {band: THUNK, peak: 50MiB}
  - {over_baseline: 10%}
