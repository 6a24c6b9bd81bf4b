#!/bin/sh
# Runs a command on a one-node Slurm that has only loopback. Needs root, and Debian's slurm-wlm, munge and iproute2.
set -eu
[ $$ = 1 ] || exec unshare --net --mount --uts --pid --fork --mount-proc sh "$0" "$@"

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, the resolver takes IPv4 to be absent
for folder in /etc/slurm /run; do mount -t tmpfs -o mode=755 none $folder; done
mkdir /run/munge /run/slurm-state /run/slurm-spool
mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
cat >/etc/slurm/slurm.conf <<CONFIG
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=/run/slurm-state
SlurmdSpoolDir=/run/slurm-spool
SlurmctldLogFile=/run/slurmctld.log
SlurmdLogFile=/run/slurmd.log
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=localhost Default=YES State=UP
CONFIG
slurmctld
slurmd
srun true
# The daemons end with this shell, which is the namespace's first process.
"$@"
