#!/usr/bin/env bats
# Past each limit of docs/limits.md, ibtop refuses in words: it neither hangs nor runs out of memory.

load ../lib/common
load ../lib/tree

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ROOT=$BATS_TEST_TMPDIR/root
	add_port mlx5_0:1
	LONG=$(printf '%060000d' 0 | tr 0 a)
}

# capped ARGUMENT...: ibtop in $MEMORY_MB (256). Sanitizers reserve terabytes, so they get no cap.
capped() (
	grep -q -- -fsanitize= "$IBTOP_BUILD/config.status" || ulimit -v $((${MEMORY_MB:-256} * 1024))
	exec timeout 120 ${OFFLINE:+unshare -rn} ibtop "$@" --sysroot "$ROOT"
)

# A limit that failed would start a launcher or send probes.
go_offline() {
	unshare -rn true 2>/dev/null || skip "can't make a network namespace"
	OFFLINE=1
}

# refuses TEXT ARGUMENT...
refuses() {
	run capped "${@:2}"
	((status >= 1 && status <= 3)) || fail "exit status $status" "${output:0:500}"
	[[ $output == *"$1"* ]] || fail "expected to find: $1" "in: ${output:0:500}"
}

# refuses_endless LINE TEXT ARGUMENT...: standard input is that line, for ever.
refuses_endless() {
	refuses "${@:2}" < <(yes "$1" 2>/dev/null)
}

@test "a SPEC's length and port numbers" {
	refuses "65536" "$LONG$LONG" 1 1
	refuses "65535" mlx5_0:65536 1 1
	run capped mlx5_0:1-65535 --list-ports
	assert_status 0
}

@test "ports on one host" {
	seq -f "$ROOT/sys/class/infiniband/mlx5_0/ports/%g" 2 8193 | xargs mkdir
	MEMORY_MB=1024 refuses "more than 8192 ports" --all 0.01 1
}

@test "times and counts" {
	refuses "0.001 seconds" -i 0.0009
	refuses "100 years" -t 36526d
	refuses "COUNT" 1 18446744073709551616
	refuses "1 to 60000" --burst 60001
	refuses "1 to 256" --max-mads 257
	refuses "1970 to 2099" -f - -s 2100-01-01
}

@test "alert rules" {
	local rules
	mapfile -t rules < <(seq -f '--alert=ifutil > %g' 1001)
	refuses "1000" "${rules[@]}" 0.01 1
	run capped "${rules[@]:1}" 0.01 1
	assert_status 0
	refuses "at most 255 characters" --alert "ifutil > 1 on ${LONG:0:242}" 0.01 1
}

@test "the INI file" {
	need_library INIH
	local arguments=(check --config /dev/stdin)
	refuses "not text" "${arguments[@]}" </dev/zero
	refuses_endless "#$LONG$LONG" "longer than 65536 bytes" "${arguments[@]}"
	refuses_endless "[ports]" "more than 100000 lines" "${arguments[@]}"
	refuses_endless "[alerts]"$'\n'"alert = $LONG" "over 64 MB" "${arguments[@]}"
	refuses "64" "${arguments[@]}" < <(echo '[commands]' && seq -f 'c%g = true' 65)
}

@test "host lists and their files" {
	go_offline
	local arguments=(check --hosts @/dev/stdin)
	refuses "more than 16384 hosts" check --hosts 'n[1-16385]'
	refuses "more than 16384 hosts" check --hosts 'a[1-999999999999]b[1-999999999999]'
	refuses "100 characters" check --hosts "${LONG:0:101}"
	refuses "more than 16384 hosts" "${arguments[@]}" < <(seq -f 'n%g' 16385)
	refuses "not text" "${arguments[@]}" </dev/zero
	refuses_endless "$LONG$LONG" "over 65536 bytes" "${arguments[@]}"
	refuses_endless "" "more than 1048576 lines" "${arguments[@]}"
	refuses_endless "$LONG" "over 64 MB" "${arguments[@]}"
}

@test "ping's host file and options" {
	go_offline
	local arguments=(ping --hostfile /dev/stdin)
	refuses "more than 65536 hosts" "${arguments[@]}" < <(
		awk 'BEGIN { for (i = 1; i <= 65537; i++) print "n" i, "fd00::" int(i / 9999) ":" i % 9999 }'
	)
	refuses "more than 64 rails" "${arguments[@]}" <<<"n1 $(seq -s ' ' -f '10.%g.0.1' 65)"
	refuses "over 253 characters" "${arguments[@]}" <<<"${LONG:0:254} 10.0.0.1"
	refuses "not text" "${arguments[@]}" </dev/zero
	refuses_endless "$LONG$LONG" "over 65536 bytes" "${arguments[@]}"
	refuses_endless "" "more than 1048576 lines" "${arguments[@]}"
	refuses_endless "#$LONG" "over 64 MB" "${arguments[@]}"
	refuses "10000 probes" ping --count 10001
	refuses "128 for --qps" bench write --qps 129
}

@test "the node name map" {
	need_library IBNETDISC
	local arguments=(--fabric --node-name-map /dev/stdin 1 1)
	refuses "128" "${arguments[@]}" <<<"0x1 \"${LONG:0:129}\""
	refuses "plain text" "${arguments[@]}" </dev/zero
	refuses_endless "#$LONG$LONG" "over 65536 bytes" "${arguments[@]}"
	refuses_endless "" "more than 1000000 lines" "${arguments[@]}"
	refuses_endless "#$LONG" "over 64 MB" "${arguments[@]}"
}

@test "a log's lines" {
	refuses "not plain text" -f - </dev/zero
	refuses_endless "$LONG$LONG" "longer than 65536 bytes" -f -
	refuses_endless "no log" "neither a recording nor" -f -
	refuses "143" -f - <<<"12:00:00 ${LONG:0:144} 1 2 3 4 5"
	refuses "126" -f - <<<"Time IFACE $(yes rxMB/s 2>/dev/null | head -n 127 | xargs)"$'\n12:00:00 a:1 1'
}

@test "rows in one run" {
	MEMORY_MB=1024 refuses "262144" -f - --format none < <(
		echo 'Time IFACE rxMB/s' && seq -f '12:00:00 p%g 1' 262145
	)
}

# more_runs COUNT STEP_NS: copies of the one run in run.db, that far apart.
more_runs() {
	need_library SQLITE
	need sqlite3
	ibtop --sysroot "$ROOT" -o run.db --format none 0.01 2
	sqlite3 run.db "INSERT INTO run SELECT 1 + value, host, boot_id, kernel, ibtop, started_ns + value, interval_ns,
		burst_ns, first_ns + value * $2, last_ns + value * $2, samples FROM run, generate_series(1, $1)"
}

@test "runs in a replay" {
	more_runs 1048576 1000000000
	MEMORY_MB=1024 refuses "error: more than 1048576 runs" -f run.db
	assert_equal "${#lines[@]}" 1
}

@test "runs at once" {
	more_runs 4096 0
	sqlite3 run.db "UPDATE run SET host = 'h' || id;
		INSERT INTO sample SELECT id, number, wall_ns, baseline, partial, readings, NULL, NULL FROM run, sample WHERE id > 1;
		INSERT INTO reading SELECT id, sample, place, state, before_ns, took_ns, rx_packets, tx_packets, rx_bytes,
			tx_bytes, changes FROM run, reading WHERE id > 1"
	MEMORY_MB=1024 refuses "more than 4096 runs overlap" -f run.db --format none
}

@test "values in a reading" {
	more_runs 0 0
	sqlite3 run.db 'UPDATE layout SET fields = 4097'
	refuses "damaged" -f run.db
}

@test "alerts that wait for their command" {
	refuses "10000 alerts wait" -f - --format none --alert 'rx_bytes > 0MB/s' --on-alert 'sleep 60' < <(
		echo 'Time IFACE rxMB/s' && seq -f '12:00:00 p%g 1' 10100
	)
}

# launcher_says SCRIPT: a pdsh that prints this for the host a, which has started.
launcher_says() {
	mkdir -p bin
	printf '#!/bin/bash\n{ echo "~n"; echo "~s"; %s; echo "~=0"; } 2>/dev/null | sed "s/^/a: /"\n' "$1" >bin/pdsh
	chmod +x bin/pdsh
	PATH=$PWD/bin:$PATH
}

@test "what a host sends" {
	go_offline
	launcher_says "yes '~+${LONG:0:800}.'"
	refuses "a line without end" check --hosts a --launcher pdsh
	launcher_says "echo '~>$(ibtop check --facts --sysroot "$ROOT" | head -n 1).'; seq -f \$'~>port\tp%g.' 20001"
	refuses "more than 20000 parts" check --hosts a --launcher pdsh
}

@test "ping's links" {
	go_offline
	awk 'BEGIN { for (i = 1; i <= 1025; i++) { printf "n%d", i; for (r = 1; r <= 64; r++) printf " fd00:%d::%d", r, i; print "" } }' >hosts
	launcher_says true
	refuses "more than 268435456 links" ping --hostfile hosts --fullmesh --hosts 'n[1-64]' --launcher pdsh
}

@test "a tool's output" {
	need_library INIH
	go_offline
	printf '[bench]\np2p_command = yes %s | head -c 70000000\n' "${LONG:0:999}" >ini
	MEMORY_MB=1024 refuses "printed over 64 MB" bench p2p --config ini
}
