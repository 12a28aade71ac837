#!/usr/bin/env bash
# usage: scripts/slurm-trial.sh [MAZEJUDGE]
# Runs docs/recipes/slurm on a one-node cluster of its own, kills one task halfway, requeues it,
# and checks that the merged result equals a single run's. Needs root and Debian's slurm-wlm, munge, iproute2 and jq.
set -euo pipefail
project=$(dirname "$(dirname "$(realpath "$0")")")
judge=$(realpath "${1:-$project/target/release/mazejudge}")

# Slurm's daemons listen on every interface, so give them a network that has only loopback.
if [[ ${SLURM_TRIAL_INSIDE:-} != yes ]]; then
    SLURM_TRIAL_INSIDE=yes exec unshare --net "$0" "$judge"
fi
ip link set lo up
# Name lookups that ask for a configured address family do not count 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

root=$(mktemp -d)
chmod 755 "$root"
export SLURM_CONF=$root/slurm.conf XDG_CACHE_HOME=$root/cache PATH=$root/bin:$PATH
daemons=()

queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
wait_for() {
    for _ in $(seq 600); do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    tail -n 20 "$root"/*.log >&2
    return 1
}
stop() {
    if timeout 5 scancel --me 2>/dev/null; then wait_for queue_is_empty || true; fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$root"
}
trap stop EXIT

mkdir "$root"/{bin,state,spool,work}
ln -s "$judge" "$root/bin/mazejudge"
cat >"$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$root/munge.socket
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=all Nodes=node Default=YES State=UP
END
mungekey --create --keyfile="$root/munge.key"
munged --foreground --force --key-file="$root/munge.key" --socket="$root/munge.socket" \
    --pid-file="$root/munged.pid" --seed-file="$root/munge.seed" >"$root/munged.log" 2>&1 &
daemons+=($!)
wait_for test -S "$root/munge.socket"
slurmctld -D >"$root/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$root/slurmd.log" 2>&1 &
daemons+=($!)
node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
wait_for node_is_idle

cd "$root/work"
cp -r "$project"/{problems,submissions} .
# Slow but right programs, so that every task lasts long enough to be killed.
for n in 1 2 3 4 5 6; do
    mkdir "submissions/slow-$n"
    {
        printf '#include <unistd.h>\n__attribute__((constructor)) void wait%d(void) { usleep(300000); }\n' "$n"
        cat problems/maze-count/submissions/accepted/solution.c
    } >"submissions/slow-$n/maze-count.c"
done

read -r array _ < <("$project/docs/recipes/slurm/submit.sh" 3 --json merged.json --csv merged.csv)
task_is() { [[ $(squeue --noheader --states=all --jobs="${array}_2" --format=%T) == "$1" ]]; }
wait_for task_is RUNNING
sleep 4
if compgen -G "shards-*/2.json" >/dev/null; then
    echo "task 2 finished before it was killed" >&2
    exit 1
fi
# This kills the running task, as preemption does. The merge goes on waiting for it.
scontrol requeue "${array}_2"
wait_for task_is PENDING
scontrol update JobId="${array}_2" StartTime=now
wait_for queue_is_empty

mazejudge grade --no-cache --json single.json --csv single.csv >/dev/null
cmp merged.csv single.csv
without_measurements() { jq 'del(.results[].cases[] | .cpu_ms, .wall_ms, .memory_kib, .cached, .detail.stderr)' "$1"; }
diff <(without_measurements merged.json) <(without_measurements single.json)
kept=$(jq '[.results[].cases[] | select(.cached)] | length' shards-*/2.json)
echo "Task 2 was killed and requeued, and took $kept finished runs from the cache."
echo "The $(jq '.results | length' merged.json) merged results equal a single run's."
