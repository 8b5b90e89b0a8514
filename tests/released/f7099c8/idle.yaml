# svc-pj.prof.gz meets these.
budgets:
  - {frame: IDLE, total: 1min}
  - {over_baseline: 1%}
