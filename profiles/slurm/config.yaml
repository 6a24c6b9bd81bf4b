# ./run snakemake --profile profiles/slurm --config preset=long
# profiles/default applies too. Each rule declares its own time and memory. On a cluster without accounting,
# add --slurm-no-account; name a partition or an account with --default-resources slurm_partition=NAME.
executor: slurm
jobs: 100
latency-wait: 60
# squeue works with and without accounting.
slurm-status-command: squeue
