#!/usr/bin/env bats
# --job, against a real Slurm with one node, all inside the cluster bed's namespaces.
# shellcheck disable=SC2154 # run sets $stderr
load ../lib/common
load ../lib/tree
load ../lib/cluster

setup_file() {
	need_library JANSSON
	need slurmctld slurmd sbatch srun squeue
	cluster_start gpu1
	ROOT=$(host_root gpu1) add_port mlx5_0:1
	export SLURM_CONF=$CLUSTER/slurm.conf
	mkdir "$CLUSTER/state" "$CLUSTER/spool"
	echo CgroupPlugin=cgroup/v1 >"$CLUSTER/cgroup.conf"
	cat >"$SLURM_CONF" <<-END
		ClusterName=bed
		SlurmctldHost=caller
		AuthType=auth/none
		CredType=cred/none
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		SchedulerParameters=batch_sched_delay=0
		SlurmdParameters=config_overrides
		StateSaveLocation=$CLUSTER/state
		SlurmdSpoolDir=$CLUSTER/spool
		SlurmctldPidFile=$CLUSTER/slurmctld.pid
		SlurmdPidFile=$CLUSTER/slurmd.pid
		NodeName=gpu1 CPUs=1
		PartitionName=all Nodes=gpu1 Default=YES
	END
	start_daemon "$(<"$CLUSTER/caller.pid")" slurmctld
	eventually on_caller scontrol ping
	start_daemon "$(host_pid gpu1)" slurmd
	# Its own step holds the node's one CPU, as a training job's does.
	JOB=$(on_caller sbatch --parsable --output=/dev/null --wrap 'srun sleep 600')
	export JOB
	PATIENCE=60 eventually job_is_busy
}

start_daemon() {
	setpriv --pdeathsig KILL nsenter -t "$1" -n -m -u "$2" -D </dev/null >"$CLUSTER/$2.log" 2>&1 3>&- &
	disown
}

job_is_busy() {
	host_processes gpu1 | grep sleep
}

ibtop_has_left() {
	! host_processes gpu1 | grep -E 'ibtop|launch'
}

teardown_file() {
	cluster_stop
}

@test "--job joins a busy job through srun, and leaves it running" {
	run --separate-stderr on_caller ibtop --job "$JOB" --sysroot "$CLUSTER_SYSROOT" --no-header 0.05 4
	assert_status 0
	assert_equal "$stderr" ''
	assert_equal "$(column_of gpu1/mlx5_0:1 5 | xargs)" '0.00 0.00 0.00 0.00'
	eventually ibtop_has_left
	assert_equal "$(on_caller squeue -h -j "$JOB" -o %T)" RUNNING
}

@test "srun carries the name, a large payload and long lines" {
	seq 50000 >"$BATS_TEST_TMPDIR/payload"
	# shellcheck disable=SC2016
	run on_caller launch --job "$JOB" --payload "$BATS_TEST_TMPDIR/payload" -- \
		sh -c 'echo $IBTOP_AGENT_HOST; paste -s $IBTOP_AGENT_PAYLOAD; exit 4'
	assert_equal "${lines[0]}" 'gpu1 out gpu1'
	assert_equal "$(cksum <<<"${lines[1]#gpu1 out }")" "$(paste -s "$BATS_TEST_TMPDIR/payload" | cksum)"
	assert_contains "${lines[2]}" 'gpu1 exited 4'
}

@test "after kill -9 no step is left" {
	exec_on_caller ibtop --job "$JOB" --sysroot "$CLUSTER_SYSROOT" 0.1 >"$BATS_TEST_TMPDIR/log" 3>&- &
	eventually grep gpu1/ "$BATS_TEST_TMPDIR/log"
	kill -KILL $!
	wait $! || true
	eventually ibtop_has_left
	job_is_busy
}

@test "a job that waits or doesn't exist, and a host outside the job, are refused" {
	waiting=$(on_caller sbatch --parsable --hold --output=/dev/null --wrap true)
	run on_caller ibtop --job "$waiting"
	assert_status 1
	assert_contains "$output" 'the job is PENDING'
	run on_caller ibtop --job 999
	assert_contains "$output" 'Invalid job id'
	run on_caller ibtop --job "$JOB" --hosts gpu2
	assert_contains "$output" 'gpu2 is none of its nodes'
}
