#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own, which listens on loopback and ends with it.
# Needs Debian's slurmctld, slurmd, slurm-client and munge.
#
# Usage: slurm.sh COMMAND [ARGUMENT…]
set -euo pipefail
export PATH=$PATH:/usr/sbin

state=$(mktemp -d)
export SLURM_CONF=$state/slurm.conf
stop() {
    scancel --me 2> /dev/null || true
    jobs -p | xargs --no-run-if-empty kill
    wait
    rm -rf "$state"
}
trap stop EXIT

# Waits up to a minute for a command to succeed.
await() {
    for _ in {1..300}; do
        "$@" 2> /dev/null && return
        sleep 0.2
    done
    cat "$state"/*.log >&2
    return 1
}

mungekey --create --keyfile "$state/key"
munged --foreground --force --key-file "$state/key" --socket "$state/munge" \
    --pid-file "$state/munge.pid" --seed-file "$state/seed" 2> "$state/munge.log" &
await test -S "$state/munge"

port=$((20000 + RANDOM % 10000))
cat > "$SLURM_CONF" << END
ClusterName=evalatin
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge,cred_expire=5
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=one Nodes=localhost
END
slurmctld -D 2> "$state/slurmctld.log" &
slurmd -D -N localhost 2> "$state/slurmd.log" &
is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
await is_idle

"$@"
