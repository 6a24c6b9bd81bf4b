# A plain rerun recovers from a kill. The Snakefile holds a lock of its own, which dies with its process.
nolock: true
rerun-incomplete: true
# Each job's seal says when its code, parameters or libraries have changed.
rerun-triggers: mtime
# A job forks a worker of its own, so it needs no second Snakemake.
force-use-threads: true
scheduler: greedy
show-failed-logs: true
quiet: [reason, host]
