# Every section, key and action of this release, and every kind of key name.
defaults:
  column: [heap]
  band: [dictionary, requestLog]
  top: 7
  sort: growth
  group: name
  view: table
  min: auto
  max: 64MiB
  log: true
  percent: false
  lines: true
  inverted: false
  collapse: true
  whole-names: true
  window: 2m
  range: "2:15"
  slice: 500ms
  size: 90x28
  ascii: true
  color: never
  theme: dark

theme: ["#5f87d7", 215, black, red, green, yellow, blue, magenta, cyan, white]

keys:
  quit: [q, F12]
  help: ["?", F1]
  repaint: Ctrl-L
  freeze: p
  next-view: Tab
  previous-view: Shift-Tab
  previous-run: "["
  next-run: "]"
  next-column: c
  pick-columns: C
  up: [Up, k]
  down: [Down, j]
  page-up: PageUp
  page-down: PageDown
  select: Space
  hide: [x, Delete]
  open: Enter
  back: [Esc, Backspace]
  details: d
  filter: "/"
  next-match: n
  previous-match: N
  left: [Left, h]
  right: [Right, l]
  start: Home
  end: End
  peak: P
  zoom-in: ["+", "="]
  zoom-out: "-"
  zoom-all: "0"
  scale-halve: y
  scale-double: Y
  scale-auto: a
  log: L
  percent: "%"
  sort: s
  group: g
  lines: m
  invert: i
  fewer: "<"
  more: ">"
  suspects: "!"
  baseline: b
  write: w
  rerun: []
  view-1: "1"
  view-2: "2"
  view-3: "3"
  view-4: "4"
  view-5: "5"
  view-6: "6"
  collapse: z
  whole-names: v
  findings: f
  edit: e
  breakdown: R
  next-process: o
  type: t

groups:
  - {name: crawler, match: "^(fetchPages|parseHtml)"}

formats:
  - {name: pool, match: "^([0-9.]+) pool=([a-z]+) used=([0-9]+)", time: 1, band: 2, value: 3, unit: bytes}
  - {name: jobs, match: "^(.+) jobs=([0-9]+)", time: 1, value: 2, unit: count}
  - {name: rate, match: "^rate=([0-9]+)", value: 1, unit: bytes/s}
  - {name: pause, match: "^pause=([0-9.]+)", value: 1, unit: s}
  - {name: tick, match: "^tick=([0-9]+)", value: 1, unit: us}
  - {name: load, match: "^load=([0-9]+)", value: 1, unit: percent}

budgets:
  - {column: heap, peak: 200MiB}
  - {band: requestLog, peak: 0.1GB, growth: 10MiB/s}
  - {band: dictionary, growth: 500MiB/h, suspects: 0}
  - {over_baseline: 10%}
  - {over_baseline: 1MiB}
  - {band: noSuchBand, optional: true, peak: 1KiB}
  - {each: true, peak: 200MiB}
  - {findings: 5}
