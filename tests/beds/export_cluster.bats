#!/usr/bin/env bats
# Alerts and Prometheus for hosts and for a fabric, and the job epilog under a real Slurm.
# shellcheck disable=SC2016,SC2154
load ../lib/common
load ../lib/tree
load ../lib/cluster
load ../lib/export

setup_file() {
	need_library JANSSON
	cluster_start gpu1
}
teardown_file() { cluster_stop; }
setup() { use_tree; }
teardown() { stop_background; }

@test "another host's ports have their host in hooks, JSON and Prometheus" {
	need pdsh promtool jq
	ROOT=$(host_root gpu1)
	add_port mlx5_0:1 counters/symbol_error=4
	take_down mlx5_0:1
	run -3 --separate-stderr on_caller ibtop --hosts gpu1 --sysroot "$CLUSTER_SYSROOT" --format json --textfile page \
		--alert 'state != up for 0.2 on mlx5_0' --on-alert 'echo "$IBTOP_HOST $IBTOP_PORT $IBTOP_VALUE" >hook' 0.1 8
	assert_equal "$(<hook)" 'gpu1 mlx5_0:1 down'
	assert_equal "$(jq -rs 'last | "\(.host) \(.port)"' <<<"$output")" 'gpu1 mlx5_0:1'
	assert_contains "$(<page)" 'ibtop_symbol_errors_total{host="gpu1",port="mlx5_0:1"} 4'
	promtool check metrics <page
}

@test "a fabric's links fire alerts and are exported" {
	need_library IBNETDISC
	need ibsim opensm promtool
	HOSTS=2 NARROW=node002-mlx5_3 run -3 "$SOURCE/tests/beds/fabric/run" \
		ibtop --fabric --format none --textfile page --alert 'link_rate < 100Gbit' 0.1 2
	assert_equal "$(grep -o 'alert firing on [^ ]*' <<<"$output")" 'alert firing on node002-mlx5_3:1'
	assert_contains "$(<page)" 'ibtop_symbol_errors_total{host="node002",port="node002-mlx5_3:1",end="far"} 0'
	promtool check metrics <page
}

start_slurm() {
	export SLURM_CONF=$PWD/slurm.conf
	echo CgroupPlugin=cgroup/v1 >cgroup.conf
	printf '%s\n' ClusterName=bed SlurmctldHost=caller AuthType=auth/none CredType=cred/none \
		ProctrackType=proctrack/linuxproc SchedulerParameters=batch_sched_delay=0 \
		{StateSaveLocation,SlurmdSpoolDir}="$PWD" "$@" NodeName=gpu1 'PartitionName=all Nodes=gpu1 Default=YES' >"$SLURM_CONF"
	exec_on_caller slurmctld -D &>slurmctld.log 3>&- &
	eventually on_caller scontrol ping
	on_host gpu1 slurmd -D &>slurmd.log 3>&- &
}

@test "the epilog reports the job's traffic and new errors, and none from before it" {
	need_library SQLITE
	need slurmctld slurmd srun jq
	printf '#!/bin/sh\nPATH=%s IBTOP_FOLDER=%s exec %s\n' "$IBTOP_BUILD" "$PWD" "$SOURCE/contrib/slurm/ibtop-epilog" >epilog
	chmod +x epilog
	background ibtop --sysroot "$ROOT" -q -i 0.2 -o '%Y%m%d.db'
	eventually has_lines out 2
	set_counter port_xmit_data $((1 << 28))
	set_counter symbol_error 5
	local lines_before
	lines_before=$(wc -l <out)
	start_slurm "Epilog=$PWD/epilog"
	eventually has_lines out $((lines_before + 13)) # errors are read once a second, and Slurm's times are whole seconds
	on_caller srun bash -c "set_counter port_xmit_data $((4 << 28)); set_counter symbol_error 12"
	eventually grep -q received job-1.txt
	assert_lacks "$(<job-1.txt)" 'no such counter'
	assert_matches "$(<job-1.txt)" '^Job 1 of root on gpu1'
	assert_matches "$(<job-1.txt)" 'mlx5_0:1: received 0 GB, sent 3 GB .* new errors: symbol_errors 7'$'\n! '
}

@test "the epilog exits 0 and says why when there is no recording" {
	need jq
	IBTOP_FOLDER=$PWD SLURM_JOB_ID=7 SLURM_JOB_START_TIME=1 run -0 "$SOURCE/contrib/slurm/ibtop-epilog"
	assert_contains "$(<job-7.txt)" 'ibtop: error'
}
