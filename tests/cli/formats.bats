#!/usr/bin/env bats
load ../lib/common
load ../lib/tree
load ../lib/export

setup() { use_tree; }

@test "JSON has the documented keys, and its rates add up to the bytes that were sent" {
	need_library JANSSON
	need jq
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format json -- bash -c 'set_counter port_xmit_data 250000'
	assert_equal "$(jq -rs '.[0] | keys_unsorted | join(" ")' <<<"$output")" \
		'time host port interval_s rx_packets_per_s tx_packets_per_s rx_bytes_per_s tx_bytes_per_s ifutil_percent'
	assert_equal "$(jq -rs '.[0] | "\(.host) \(.port) \(.rx_bytes_per_s)"' <<<"$output")" "$HOSTNAME mlx5_0:1 0"
	assert_matches "$(jq -rs '.[0].time' <<<"$output")" '^[0-9-]{10}T[0-9:]{8}\.[0-9]{3}\+00:00$'
	assert_near "$(jq -s 'map(.tx_bytes_per_s * .interval_s) | add' <<<"$output")" 1000000 0.001
	assert_near "$(jq -s 'map(.ifutil_percent / 100 * 50e9 * .interval_s) | add' <<<"$output")" 1000000 0.01
}

@test "JSON's summary has exact totals" {
	need_library JANSSON
	need jq
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format json --summary --time-format epoch -- \
		bash -c 'set_counter port_xmit_data 250001'
	assert_equal "$(jq -c 'select(.summary) | [.tx_bytes_total, .rx_bytes_total, .end > .start]' <<<"$output")" '[1000004,0,true]'
	assert_near "$(jq 'select(.summary) | .tx_bytes_per_s_mean * .measured_s' <<<"$output")" 1000004 0.001
}

@test "unknown is null in JSON, and a port that is down has its line" {
	need_library JANSSON
	need jq
	add_port mlx5_1:1 'counters/port_rcv_data=N/A (no PMA)'
	take_down mlx5_1:1
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format json --columns state,link_rate,rx_bytes 0.02 1
	assert_equal "$(jq -c '[.port, .state, .link_rate_bits_per_s, .rx_bytes_per_s]' <<<"$output")" \
		'["mlx5_0:1","up",400000000000,0]'$'\n''["mlx5_1:1","down",null,null]'
}

@test "CSV has one header, CRLF, and an empty cell for unknown; appending adds no header" {
	port_put mlx5_0:1 'counters/port_rcv_data=N/A (no PMA)'
	ibtop --sysroot "$ROOT" --format csv 0.02 2 >log
	ibtop --sysroot "$ROOT" --format csv --summary 0.02 1 >>log
	run cat log
	assert_equal "${lines[0]}" $'time,host,port,interval_s,rx_packets_per_s,tx_packets_per_s,rx_bytes_per_s,tx_bytes_per_s,ifutil_percent\r'
	assert_matches "${lines[3]}" "^[0-9T:.+-]{29},$HOSTNAME,mlx5_0:1,[0-9.]+,0,0,,0,"$'\r$'
	assert_matches "${lines[4]}" "^mean,$HOSTNAME,mlx5_0:1,[0-9.]+,0,0,,0,"$'\r$'
	assert_equal "$(awk -F, '{ print NF }' log | sort -u)" 9
}

@test "a device's name stays text in every format" {
	need_library JANSSON
	need jq promtool
	rm -r "$ROOT"
	add_port '=A1,"x"\y:1'
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format csv 0.02 1
	assert_contains "$output" ",\"'=A1,\"\"x\"\"\\y:1\","
	assert_equal "$(ibtop --sysroot "$ROOT" --format json 0.02 1 | jq -r .port)" '=A1,"x"\y:1'
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --format prometheus 0.02 1
	assert_contains "$output" 'ibtop_link_up{port="=A1,\"x\"\\y:1"} 1'
	promtool check metrics <<<"$output"
}
