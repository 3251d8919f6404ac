#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load ../lib/common
load ../lib/tree
load ../lib/export

setup() { use_tree; }
teardown() { stop_background; }

# log UTIL...: a JSON log with a sample of each %ifutil, 10 s apart from 03:00:10.
log() {
	local n=0 util
	for util; do
		n=$((n + 10))
		printf '{"time":"2026-05-04T03:%02d:%02d.000+00:00","host":"gpu7","port":"mlx5_0:1","interval_s":10,"tx_bytes_per_s":1,"ifutil_percent":%s}\n' \
			$((n / 60)) $((n % 60)) "$util"
	done
}

@test "an alert fires once, resolves once, and makes the status 3" {
	background ibtop --sysroot "$ROOT" -i 0.02 --format csv --alert 'tx_bytes > 0' --on-alert 'env >"$IBTOP_EVENT.env"'
	eventually has_lines out 3
	set_counter port_xmit_data 1000
	eventually grep -q IBTOP_EVENT resolved.env
	kill "$pid"
	await
	assert_status 3
	run cat err
	assert_line_count 2
	assert_matches "${lines[0]}" 'alert firing on mlx5_0:1 at .*: tx_bytes > 0 \(txMB/s is '
	assert_matches "${lines[1]}" 'alert resolved on mlx5_0:1 at .*: tx_bytes > 0 \(txMB/s is 0.00\)'
	assert_equal "$(grep -E '^IBTOP_(HOST|PORT|RULE|METRIC|VALUE|THRESHOLD)=' resolved.env | sort | xargs -d '\n')" \
		"IBTOP_HOST=$HOSTNAME IBTOP_METRIC=tx_bytes IBTOP_PORT=mlx5_0:1 IBTOP_RULE=tx_bytes > 0 IBTOP_THRESHOLD=0 IBTOP_VALUE=0"
}

@test "a quiet run is silent and exits 0, unless a rule can never fire" {
	run -0 ibtop --sysroot "$ROOT" --format none --alert 'symbol_errors > 0' --alert 'state != up' 0.02 2
	assert_equal "$output" ''
	run -0 ibtop --sysroot "$ROOT" --format none --alert 'ifutil > 1 on mlx5_9' 0.02 2
	assert_contains "$output" "can't fire"
}

@test "a mistyped rule is refused before anything else" {
	mkdir empty
	run -2 ibtop --sysroot empty --alert 'simbol_errors > 0'
	assert_contains "$output" "did you mean 'symbol_errors'"
	run -2 ibtop --sysroot "$ROOT" --on-alert true
	run -2 ibtop --sysroot "$ROOT" --alert 'peak_ifutil > 90'
	assert_contains "$output" --burst
}

@test "a port that was never up fires, and its name reaches the hook as text" {
	add_port '$(touch${IFS}bad):1'
	take_down '$(touch${IFS}bad):1'
	run -3 --separate-stderr ibtop --sysroot "$ROOT" --format none --alert 'state != up' --on-alert 'echo "[$IBTOP_PORT]"; exit 4' 0.02 1
	assert_equal "$output" ''
	assert_contains "$stderr" '[$(touch${IFS}bad):1]'
	assert_contains "$stderr" 'failed with status 4'
	[[ ! -e bad ]]
}

@test "a GPU's rule needs no GPU column" {
	run -3 --separate-stderr ibtop --demo -q --alert 'gpu_temp > 10 on demogpu3' 0.02 1
	assert_matches "$stderr" '^ibtop: warning: alert firing on demogpu3 at [^ ]*: gpu_temp > 10 on demogpu3 \(gpuC is [0-9]+\)$'
	assert_lacks "$output" gpu
}

@test "a recording fires when the live run did" {
	need_library SQLITE
	run -3 ibtop --demo --format none --alert 'ifutil > 1 for 0.1' --on-alert 'echo $IBTOP_PORT $IBTOP_VALUE >>live' -o night.db 0.05 4
	run -3 ibtop -f night.db --format none --alert 'ifutil > 1 for 0.1' --on-alert 'echo $IBTOP_PORT $IBTOP_VALUE >>again'
	assert_equal "$(sort again | xargs printf '%s %.2f\n')" "$(sort live | xargs printf '%s %.2f\n')"
}

@test "a hook that hangs holds up neither samples nor the end, and is not left behind" {
	background ibtop --sysroot "$ROOT" -q -i 0.02 --alert 'state == up' --alert-timeout 1h --on-alert 'sleep 3600 & echo $! >hook; wait'
	eventually test -s hook
	eventually has_lines out $(($(wc -l <out) + 5))
	kill "$pid"
	await
	assert_status 3
	eventually is_gone "$(<hook)"
}

@test "a hook is killed after its time" {
	run -3 ibtop --sysroot "$ROOT" --format none --alert 'state == up' --alert-timeout 0.1 --on-alert 'sleep 3600' 0.02 1
	assert_contains "$output" 'killed after 100ms'
}

@test "rules and the hook come from the INI file too" {
	need_library INIH
	mkdir ibtop
	printf '%s\r\n' '[Alerts]' 'alert = state == up ; a comment' 'alert = gpu_temp > 80' 'syslog = No' \
		'on-alert = echo "$IBTOP_RULE" >>hook; true' >ibtop/ibtop.ini
	XDG_CONFIG_HOME=$PWD run -3 ibtop --sysroot "$ROOT" --format none --alert 'state == up' 0.02 1
	assert_line_count 1
	assert_equal "$(<hook)" 'state == up'
	printf '[alerts]\nalert = ifutl > 1\n' >bad.ini
	run -1 ibtop --sysroot "$ROOT" --config bad.ini
	assert_matches "$output" "bad.ini: line 2: .*did you mean 'ifutil'"
}

@test "a replay is judged by its own time, and hooks keep their order" {
	need_library JANSSON
	log 90 90 10 90 90 90 null 90 10 >night.json
	run -3 ibtop -f night.json --format none --alert 'ifutil > 80 for 30s' \
		--on-alert '[ $IBTOP_EVENT = resolved ] || sleep 0.1; echo $IBTOP_EVENT $IBTOP_TIME $IBTOP_VALUE >>hook'
	assert_equal "$(<hook)" $'firing 2026-05-04T03:01:00+00:00 90\nresolved 2026-05-04T03:01:30+00:00 10'
}

@test "a replay does not run the INI file's hook" {
	need_library JANSSON INIH
	log 90 90 >night.json
	printf '[alerts]\nalert = ifutil > 80\non_alert = touch paged\n' >site.ini
	run -3 ibtop -f night.json --format none --config site.ini
	assert_contains "$output" 'alert firing'
	[[ ! -e paged ]]
}

@test "contrib/ibtop-alert sends mail and calls a webhook" {
	need jq curl python3
	mkdir bin
	printf '#!/bin/sh\necho "$@" >mailed; cat >>mailed\n' >bin/mail
	chmod +x bin/mail
	background python3 "$SOURCE/tests/tools/webhook.py"
	eventually test -s out
	echo "http://127.0.0.1:$(<out)/hook" >url
	add_port '<!here>"x:1'
	PATH=$PWD/bin:$PATH no_proxy='*' run -3 ibtop --sysroot "$ROOT" --format none --alert 'state == up on *here*' \
		--on-alert '"$SOURCE/contrib/ibtop-alert" --mail admin --webhook @url' 0.02 1
	assert_line_count 1
	assert_contains "$(head -n 1 mailed)" "-s ibtop firing: $HOSTNAME <!here>\"x:1 state == up on *here* admin"
	assert_contains "$(tail -n 1 out | jq -r .text)" "$HOSTNAME: alert firing on &lt;!here&gt;\"x:1 at "
}
