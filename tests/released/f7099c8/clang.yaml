# The sample clang.json meets these. Source is one of clang's own names, and header is a kind.
budgets:
  - {frame: Source, total: 10s, over_baseline: 1%}
  - {frame: header, each: true, total: 10s}
  - {frame: noSuchFrame, optional: true, self: 1ms}
