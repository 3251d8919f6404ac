#!/usr/bin/env bats
# shellcheck disable=SC2154
load ../lib/common
load ../lib/tree
load ../lib/export

setup() { use_tree; }
teardown() { stop_background; }

need_server() {
	need_library MICROHTTPD
	need curl
}

@test "--format prometheus prints once: raw counters in base units, and nothing unknown" {
	port_put mlx5_0:1 counters/{port_xmit_data=1000000000001,symbol_error=65535,link_downed=2,'port_rcv_data=N/A (no PMA)'}
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format prometheus
	assert_contains "$output" $'\nibtop_tx_bytes_total{port="mlx5_0:1",source="sysfs"} 4000000000004\n'
	assert_contains "$output" $'\nibtop_link_downed_total{port="mlx5_0:1"} 2\n'
	assert_contains "$output" $'\nibtop_link_rate_bytes_per_second{port="mlx5_0:1"} 50000000000\n'
	assert_contains "$output" $'\nibtop_counter_stuck{port="mlx5_0:1",counter="symbol_errors"} 1\n'
	assert_lacks "$output" ibtop_rx_bytes
	assert_lacks "$output" ibtop_ifutil
	assert_lacks "$output" ibtop_symbol_errors
	assert_equal "$(grep -c '^ibtop_sample_timestamp_seconds' <<<"$output")" 1
}

@test "a counter that the adapter lacks gets a warning only if it was asked for" {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format prometheus 0.02 1
	assert_equal "$stderr" ''
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format prometheus --columns tx_bytes,cnp_sent 0.02 1
	assert_contains "$stderr" 'no such counter'
	assert_lacks "$output" ibtop_rx_bytes
}

@test "promtool finds nothing wrong with any group" {
	need promtool
	ibtop --demo --format prometheus --show traffic,burst,link,errors,congestion,pfc,gpu,processes --burst 10 0.1 1 >page
	grep -q ^ibtop_gpu_temp_celsius page
	run -0 promtool check metrics <page
	assert_equal "$output" ''
}

@test "--listen serves the latest sample, on loopback" {
	need_server
	need ss
	serve --sysroot "$ROOT" -i 0.02
	assert_equal "$(ss -Hltnp | awk -v owner="pid=$pid," 'index($0, owner) { print $4 }')" "127.0.0.1:$port"
	assert_contains "$(scrape -I)" 'Content-Type: text/plain; version=0.0.4'
	set_counter port_xmit_data 25
	has_sent() { scrape | grep '^ibtop_tx_bytes_total.* 100$'; }
	eventually has_sent
	run -22 scrape -d x
	assert_contains "$output" 405
	url=${url}x run -22 scrape
	assert_contains "$output" 404
}

@test "a scrape reads no device" {
	need_server
	serve --sysroot "$ROOT" -i 1h
	set_counter port_xmit_data 25
	assert_contains "$(scrape)" $'ibtop_tx_bytes_total{port="mlx5_0:1",source="sysfs"} 0\n'
}

@test "stalled clients hold up neither samples nor other clients" {
	need_server
	ulimit -Sn 256
	serve --sysroot "$ROOT" -i 0.02 --format csv
	for _ in {1..100}; do
		exec {fd}<>"/dev/tcp/127.0.0.1/$port"
		printf 'GET /metr' >&"$fd"
	done
	eventually has_lines out $(($(wc -l <out) + 5))
	assert_contains "$(scrape --max-time 15)" ibtop_tx_bytes_total # before any of them has timed out
}

@test "--listen takes an address, and explains one that it can't have" {
	need_server
	serve --sysroot "$ROOT" --listen 127.0.0.2:0
	assert_equal "$url" "http://127.0.0.2:$port/metrics"
	run -1 ibtop --sysroot "$ROOT" --listen "127.0.0.2:$port" 0.02 1
	assert_contains "$output" 'choose another port'
	for text in 65536 localhost ::1:80 http://localhost:80 :80; do
		run -2 ibtop --listen "$text" --version
	done
}

@test "the HTTP library is loaded only for --listen" {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" -- sh -c "cat /proc/\$PPID/maps"
	assert_contains "$output" libibumad
	assert_lacks "$output" microhttpd
}

@test "--textfile replaces the file whole, and leaves nothing else" {
	mkdir text
	umask 022
	background ibtop --sysroot "$ROOT" --format none -i 0.005 --textfile text/ibtop.prom
	eventually test -e text/ibtop.prom
	exec 8<text/ibtop.prom
	set_counter port_xmit_data 25
	eventually grep -q '^ibtop_tx_bytes_total.* 100$' text/ibtop.prom
	kill "$pid"
	await
	assert_status 0
	assert_matches "$(cat <&8)" $'ibtop_tx_bytes_total[^\n]* 0\n.*\nibtop_sample_timestamp_seconds [0-9.]+$'
	assert_equal "$(ls -A text) $(stat -c %a text/ibtop.prom)" 'ibtop.prom 644'
}

@test "--textfile keeps the old file when a write fails, and replaces only plain files" {
	echo old >ibtop.prom
	run -1 bash -c "ulimit -f 0; ibtop --sysroot root --format none --textfile ibtop.prom 0.02 1"
	assert_contains "$output" "can't write ibtop.prom"
	assert_equal "$(cat ibtop.prom*)" old
	mkfifo pipe
	run -1 ibtop --sysroot "$ROOT" --textfile pipe 0.02 1
	[[ -p pipe ]]
}

@test "the alert rules of contrib/ pass their tests" {
	need promtool
	promtool test rules "$SOURCE/tests/data/prometheus_rules.yml"
}
