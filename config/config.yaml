# Any key can also be given as `--config key=value`. docs/running.md lists each study's keys.
preset: default # or quick, long
venue: neurips # or icml
# width: 12.5cm # fits the figures and tables to your own page
# style: mine.mplstyle # your own fonts and colours
seed: 0 # the master seed, from which every run's is derived

# Your own learners, to compare with the built-in ones:
# learners:
#   cautious: examples/cautious_leader.py

# Your own theorems, each of which gets an entry in the ledger:
# theorems:
#   my-bound: examples/theorems/surrogate_descent.py

# One study's parameters:
# thm_4_2:
#   exponents: [2, 3, 6]
#   horizon: 1e7
