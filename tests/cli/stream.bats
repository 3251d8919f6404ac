#!/usr/bin/env bats
# The SAR stream's shape, the shell recipes, and how a run ends.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree
load ../lib/watch

setup() {
	ROOT=$BATS_TEST_TMPDIR/root
	add_port mlx5_0:1
	cd "$BATS_TEST_TMPDIR" || return
}
teardown() { watch_teardown; }

stream() { ibtop --sysroot "$ROOT" "$@"; }

@test "one header, then rows of seven fields that line up with it" {
	run -0 --separate-stderr stream 1 1
	assert_equal "${lines[0]}" 'time         iface        rxpck/s    txpck/s     rxMB/s     txMB/s  %ifutil'
	assert_matches "${lines[1]}" '^[0-9:]{8}     mlx5_0:1           0          0       0.00       0.00     0.00$'
	assert_equal "${#lines[@]} $stderr" '2 '
}

@test "-t gives a whole number of samples, and one if it is below the interval" {
	run -0 stream --no-header -i 0.1 -t 1.2
	assert_line_count 12
	run -0 timeout 20 ibtop --sysroot "$ROOT" --no-header -i 1h -t 0.1
	assert_line_count 1
}

@test "time formats, with milliseconds when the interval has a fraction" {
	run -0 stream --no-header 0.01 1
	assert_matches "$output" '^[0-9:]{8}\.[0-9]{3} mlx5_0:1'
	TZ=XYZ-5:30 run -0 stream --no-header --time-format iso 0.01 1
	assert_matches "$output" '^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\.[0-9]{3}\+05:30 '
	assert_between "$(date -d "${output%% *}" +%s)" $((EPOCHSECONDS - 20)) "$EPOCHSECONDS"
	run -0 stream --no-header --time-format epoch 0.01 1
	assert_between "${output%% *}" $((EPOCHSECONDS - 20)) $((EPOCHSECONDS + 1))
}

@test "units change the headings and the numbers" {
	for unit in MB:8388608 Mbit:1000000 Gbit:1000000000; do
		watch_start -i 0.05 --units "${unit%:*}" --summary
		watch_change port_put mlx5_0:1 "counters/port_xmit_data=$((${step:=0} + 9000000000))"
		step=$((step + 9000000000))
		watch_stop
		assert_matches "${lines[0]}" " rx${unit%:*}/s +tx${unit%:*}/s "
		# %ifutil is of 400 Gb/s, which gives the bits in a unit.
		assert_near "$(awk '$1 == "Peak:" { print $7 * 4e9 / $6 }' <<<"$output")" "${unit#*:}" 0.1
		rm "$OUT"
	done
}

@test "cron's bare environment appends without a second header, and in silence" {
	for _ in 1 2; do env -i "$IBTOP_BUILD/ibtop" --sysroot "$ROOT" -d mlx5_0 -q -t 0.05 >>log 2>>mail; done
	assert_equal "$(grep -c iface log) $(wc -l <log) $(wc -c <mail)" '1 3 0'
}

@test "no locale changes a number" {
	need localedef
	localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" || skip "no locale sources"
	assert_equal "$(LOCPATH=$PWD LC_ALL=de_DE.UTF-8 /usr/bin/printf %.1f 1)" 1,0
	run -0 env LOCPATH="$PWD" LC_ALL=de_DE.UTF-8 ibtop --sysroot "$ROOT" --no-header 0.05 1
	assert_matches "$output" ' 0\.00$'
}

@test "the alert recipe with read and bc" {
	need bc
	stream -q -i 0.02 -t 0.06 | tail -n +2 | while read -r _ iface _ _ _ _ util; do
		echo "$iface $(echo "$util > 80" | bc -l)"
	done >verdicts
	assert_equal "$(xargs <verdicts)" 'mlx5_0:1 0 mlx5_0:1 0 mlx5_0:1 0'
}

@test "a reader that leaves ends the run at once, in silence" {
	run -0 bash -o pipefail -c "timeout 20 ibtop --sysroot $ROOT -q -i 1h | head -1"
	assert_line_count 1
}

@test "SIGINT, SIGTERM and SIGHUP end it at once, with the summary" {
	sh -c 'kill -HUP $$' 2>/dev/null && skip 'SIGHUP is ignored, as under nohup'
	for signal in INT TERM HUP; do
		watch_start -i 0.02 --summary
		watch_change true
		watch_stop $signal
		assert_equal "$status $stderr" '0 '
		assert_matches "$output" $'\nAverage: +mlx5_0:1 +0 +0 +0.00 +0.00 +0.00\n'
		rm "$OUT"
	done
	watch_start -i 1h
	watch_stop INT
	assert_line_count 1
}

@test "under nohup, SIGHUP is ignored" {
	trap '' HUP
	watch_start -i 0.02
	watch_change kill -HUP "$WATCHED"
	watch_stop
}

@test "a stalled reader loses nothing, and can't hold up a signal" {
	mkfifo pipe
	stream --demo 0.001 400 | { sleep 1.5 && cat; } >late
	assert_equal "$(wc -l <late)" 3201
	ibtop --demo -q -i 0.001 >pipe 3>&- &
	WATCHED=$!
	exec 8<pipe
	sleep 1
	kill -TERM $WATCHED
	wait $WATCHED
	WATCHED=''
	assert_equal "$(awk 'NF != 7' <&8)" ''
}

@test "a full disk is an error, and leaves whole lines" {
	run -1 bash -c "ibtop --sysroot $ROOT -q -i 0.01 >/dev/full"
	assert_contains "$output" "can't write the output: No space left on device"
	run -1 bash -c "ulimit -f 1; ibtop --sysroot $ROOT -q -i 0.001 >log"
	assert_equal "$(wc -c <log)" $((13 * 76))
	run -1 bash -c "ibtop --help >/dev/full"
	run -1 bash -c "ibtop --sysroot $ROOT -q -i 0.01 >&-"
}

@test "a stepped clock changes labels, not rates or the run's length" {
	library=$(echo /usr/lib/*/faketime/libfaketimeMT.so.1)
	[[ -f $library ]] || skip "libfaketime is not installed"
	! grep -q __tsan_init "$IBTOP_BUILD/ibtop" || skip "libfaketime hangs under ThreadSanitizer"
	! ldd "$IBTOP_BUILD/ibtop" | grep -q 'libasan' || library="$(ldd "$IBTOP_BUILD/ibtop" | awk '/libasan/ { print $3 }') $library"
	echo +0 >offset
	LD_PRELOAD=$library FAKETIME_TIMESTAMP_FILE=offset FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0 \
		ibtop --sysroot "$ROOT" --time-format epoch --summary 0.05 20 >log 3>&- &
	eventually grep -q mlx5 log
	echo -1h >next && mv next offset
	port_put mlx5_0:1 counters/port_xmit_data=262144000
	wait $!
	assert_between "$(awk '/^[0-9]/ { if (!first) first = $1; last = $1 } END { print first - last }' log)" 3590 3600
	assert_between "$(awk '$1 == "Average:" { print $6 }' log)" 300 1100
}

@test "too few descriptors are named as the cause" {
	run -1 bash -c "exec 3>&- 4>&-; ulimit -n 6; exec ibtop --sysroot $ROOT 0.01 1"
	assert_contains "$output" "'ulimit -n'"
}

@test "bad usage exits 2 and names the cause" {
	while IFS='|' read -r arguments cause; do
		# shellcheck disable=SC2086
		run -2 --separate-stderr stream $arguments
		assert_equal "$output" ''
		assert_contains "$stderr" "$cause"
	done <<-'CASES'
		--intervall 1|did you mean --interval?
		-i|needs a value
		-i 0|shortest interval is 0.001
		-i 1,5|'1,5' is not a time
		-t soon|'soon' is not a time
		1 0|COUNT
		1 2 3|one number too many
		-i 1 2|given twice
		--units GB|not one of MB
		--ports 3-1|backwards
		--columns symbol|did you mean 'symbol_errors'?
		--show error|did you mean 'errors'?
		--source mad|can't go with --source mad
		-Z|unknown option -Z
	CASES
}

@test "help and version" {
	for flag in -v -V --version; do
		run -0 ibtop $flag
		assert_matches "$output" '^ibtop [0-9]+\.[0-9]+\.[0-9]+$'
	done
	# To a Nagios plugin -v means verbose: it must not pass with nothing checked.
	run ibtop check -v --sysroot "$ROOT" --only port.state
	assert_contains "$output" port.state
	run -0 ibtop -h
	assert_contains "$output" 'Examples:'
}

@test "messages are coloured only on a terminal, and never under NO_COLOR" {
	need script
	TERM=xterm run script -qec 'ibtop -Z' /dev/null
	assert_contains "$output" $'\e[1;31m'
	TERM=xterm NO_COLOR=1 run script -qec 'ibtop -Z' /dev/null
	assert_lacks "$output" $'\e'
	TERM=xterm run ibtop -Z
	assert_lacks "$output" $'\e'
}

@test "with a COUNT it streams on a terminal too" {
	need script
	TERM=xterm run -0 script -qec 'ibtop --demo 0.01 2' /dev/null
	assert_line_count 17
	assert_lacks "$output" $'\e'
}

@test "recording makes a healthy run no noisier, and the summary lines up with the rows" {
	need_library SQLITE
	run -0 --separate-stderr ibtop --sysroot "$ROOT" -o run.db 0.01 1
	assert_equal "$stderr" ''
	run -0 ibtop --demo --summary 0.01 1
	assert_equal "$(awk '$1 != "Total:" { print NF, length } length > 80' <<<"$output" | sort -u)" '7 75'
	run -0 ibtop --demo demo0 --columns state,ifutil --summary 0.01 1
	assert_matches "$output" 'Average: +demo0:1 +- +[0-9]'
}
