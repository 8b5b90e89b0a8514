# The budgets of a call profile: the sample ocaml.txt meets them, by time.
budgets:
  - {frame: typing, total: 2s, self: 2000ms}
  - {column: alloc, frame: typing, total: 1GiB}
