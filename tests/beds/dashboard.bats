#!/usr/bin/env bats
# A real Prometheus scrapes ibtop, and answers the queries of contrib/prometheus.
# shellcheck disable=SC2154,SC2016
load ../lib/common
load ../lib/tree
load ../lib/export

setup() { use_tree; }
teardown() { stop_background; }

find_api() {
	api=$(ss -Hltnp | awk -v owner="pid=$pid," 'index($0, owner) { print "http://" $4 "/api/v1" }')
	[[ -n $api ]]
}

# query PROMQL: prints the values, and fails if there is none. Without `input`, jq passes an empty answer.
query() {
	curl -fsS --noproxy '*' --data-urlencode "query=$1" "$api/query" | jq -ner 'input.data.result[].value[1]'
}

@test "every query of the dashboard, and every metric of the rules, has data" {
	need_library MICROHTTPD
	need prometheus jq curl ss
	port_put mlx5_0:1 counters/{symbol_error=65535,link_error_recovery=0,link_downed=0,port_rcv_errors=0,port_xmit_discards=0,port_xmit_wait=0} \
		hw_counters/{out_of_buffer,out_of_sequence,local_ack_timeout_err,np_cnp_sent,rp_cnp_handled,np_ecn_marked_roce_packets}=0
	serve --sysroot "$ROOT" -i 0.1
	local tree=127.0.0.1:$port text
	serve --demo -i 0.1
	cat >prometheus.yml <<-END
		global: {scrape_interval: 500ms}
		rule_files: [$SOURCE/contrib/prometheus/ibtop.rules.yml]
		scrape_configs: [{job_name: ibtop, static_configs: [{targets: ['$tree', '127.0.0.1:$port']}]}]
	END
	background prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address=127.0.0.1:0
	eventually find_api
	PATIENCE=90 eventually query 'count(rate(ibtop_tx_bytes_total[1m])) == 9'
	assert_equal "$(query 'max(ibtop_link_rate_bytes_per_second)')" 50000000000

	jq -r '.panels[].targets[].expr, (.templating.list[].query | capture("label_values\\((?<series>.*),").series)' \
		"$SOURCE/contrib/prometheus/ibtop.dashboard.json" | sed 's/\$__rate_interval/1m/g; s/\$instance\|\$port/.*/g' >queries
	grep -o 'ibtop_[a-z_]*' "$SOURCE/contrib/prometheus/ibtop.rules.yml" | sort -u >>queries
	has_lines queries 35
	while read -r text; do
		query "$text" >/dev/null || fail "no data for: $text"
	done <queries
}
