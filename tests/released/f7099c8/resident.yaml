# This release needed the column to be named.
budgets:
  - {column: rss, over_baseline: 10%}
