# Memory budgets for Hits.hs; heaptop.yaml(5) has every key.
#
#     heaptop --check budget.yaml hits-leaky.hp     exits 3
#     heaptop --check budget.yaml hits-fixed.hp     exits 0
budgets:
  # The whole heap, at its highest. The page cache takes 19 MiB of this.
  - peak: 22MiB

  # One part of the program: the bands whose names contain "fetch", added up.
  # Their floor may not rise faster than this at the end of the run.
  - band: fetch
    peak: 20MiB
    growth: 256KiB/s

  # No band may look like a leak, however small it is.
  - suspects: 0

  # With --baseline, the peak may rise by a tenth. Without one this is an error.
  # - over_baseline: 10%
