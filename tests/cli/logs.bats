#!/usr/bin/env bats
# -f on text and JSON logs, as people really have them.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"

HEADER='time         iface        rxpck/s    txpck/s     rxMB/s     txMB/s  %ifutil'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# rows TIME...: a row of 100 MB/s received for each.
rows() {
	printf '%-12s mlx5_0:1        1234    6103515     100.00   23841.86    50.00\n' "$@"
}

# received_mb: from the summary in $output.
received_mb() {
	awk '$1 == "Total:" { printf "%.0f", $4 / 1048576 }' <<<"$output"
}

@test "a log comes back as it is, in any units, time format and columns" {
	while read -r -a options; do
		ibtop --demo "${options[@]}" --summary 0.02 4 >log
		run -0 --separate-stderr ibtop -f log "${options[@]:0:2}"
		assert_equal "$output" "$(grep -v '^[A-Z]' log)"
		assert_lacks "$stderr" warning
	done <<-EOF
		--units MB
		--units Mbit --columns tx_bytes,state,link_rate,symbol_errors,ifutil
		--units Gbit --burst 5
		--time-format iso
		--time-format epoch --show traffic,gpu
	EOF
}

@test "units are converted" {
	printf '%s\n' 'time iface rxGbit/s txMbit/s' '12:00:05 mlx5_0:1 8.00 8.00' >log
	run -0 ibtop -f log --no-header
	assert_equal "$(xargs <<<"$output")" '12:00:05 mlx5_0:1 953.67 0.95'
}

@test "cron's runs, with headers in between or none, have gaps and the right total" {
	for header in "$HEADER" '' '时间 接口 rxpck/s txpck/s rxMB/s txMB/s %ifutil'; do
		for minute in 00 05 10; do
			[[ -z $header ]] || printf '%s\n%s\n' "$header" -----------
			rows 12:$minute:{05,10,15}
		done >log
		run -0 --separate-stderr ibtop -f log --summary
		assert_equal "$(grep ^12 <<<"$output")" "$(grep ^12 log)"
		assert_equal "$(received_mb)" 4500
		assert_contains "$output" '9 samples; 2 gaps of 9m30s in all'
		assert_lacks "$stderr" warning
	done
}

@test "an interval that changes, or wavers by a second, is followed" {
	rows 12:00:{05,10,15} 12:05:{01,02,04,04,05} >log
	run -0 --separate-stderr ibtop -f log --summary
	assert_equal "$(received_mb)" 2000
	assert_contains "$output" '8 samples; a gap of'
}

@test "two runs that log at once count once" {
	rows 12:00:{05,05,10,10,15,15} >log
	run -0 --separate-stderr ibtop -f log --summary
	assert_equal "$(received_mb)" 1500
	assert_contains "$stderr" 'two runs logged mlx5_0:1 at once'
}

@test "midnight starts a new day, and the last day is that of the file" {
	rows 23:59:50 23:59:55 00:00:00 00:00:05 >log
	touch -d '2026-12-01 09:00' log
	run -0 --separate-stderr ibtop -f log --time-format iso --no-header -s 23:59:55 -e 00:00
	assert_equal "$(column_of mlx5_0:1 1 | xargs)" '2026-11-30T23:59:55+00:00 2026-12-01T00:00:00+00:00'
	assert_contains "$stderr" 'the log has no dates'
	run -0 ibtop -f - --summary -i 10 < <(cat log)
	assert_equal "$(received_mb)" 2000
	assert_contains "$output" '23:59:45 to 00:00:05, 2 samples'
}

@test "a BOM, CRLF, tabs, empty lines and a missing last line end change nothing" {
	{ echo "$HEADER" && rows 12:00:{05,10,15}; } >clean
	{ printf '\xef\xbb\xbf' && sed -E 's/ +/\t/g; s/$/\r\n/' clean; } | head -c -3 >log
	run -0 ibtop -f log
	assert_equal "$output" "$(<clean)"
}

@test "a torn line is never a row, wherever it was cut" {
	for cut in {2..74..4} 3 5; do
		rows 12:00:{05,10,15} | head -c -"$cut" >log
		run -0 --separate-stderr ibtop -f log --no-header
		assert_equal "$output" "$(rows 12:00:{05,10})"
		assert_contains "$stderr" 'log: line 3: it is cut short'
	done
}

@test "bad lines are reported with their numbers, and counted" {
	{
		echo 'Port traffic of gpu17'
		rows 12:00:05
		rows 12:00:10 | head -c 40
		rows 12:00:15 12:00:20
		rows 12:00:25 | tr . ,
		printf '\033[2J\n%.0s' {1..20}
	} >log
	run -0 --separate-stderr ibtop -f log --no-header
	assert_equal "$output" "$(rows 12:00:05 12:00:20)"
	assert_contains "$stderr" "line 1: it doesn't start with a time"
	assert_contains "$stderr" 'line 3: 10 fields in place of 7'
	assert_contains "$stderr" "line 5: '100,00' is not a number"
	assert_contains "$stderr" '23 lines could not be read'
	assert_lacks "$stderr" 'line 25'
}

@test "an unknown value stays unknown" {
	printf '%s\n' '12:00:05 a:1 1 1 - 2.00 -' '12:00:10 a:1 1 1 4.00 2.00 1.00' >log
	run -0 ibtop -f log --summary --no-header
	assert_equal "$(xargs <<<"${lines[0]} ${lines[2]}")" '12:00:05 a:1 1 1 - 2.00 - Average: a:1 1 1 4.00 2.00 1.00'
}

@test "without a header, other columns must be named" {
	echo '12:00:05 mlx5_0:1 up 7.00' >log
	run -1 ibtop -f log
	assert_contains "$output" 'name its columns with --columns'
	run -0 --separate-stderr ibtop -f log --columns state,ifutil --no-header
	assert_equal "$(xargs <<<"$output")" "$(<log)"
}

@test "what is no log gets one message, even if it never ends" {
	rows 12:00:05 | gzip >log.gz
	: >empty
	for file in log.gz empty absent . /dev/zero; do
		run -1 ibtop -f $file
		assert_line_count 1
	done
	run -1 ibtop -f - < <(rows 12:00:{05,10} | tr '\n' '\r')
	assert_contains "$output" 'CR alone ends its lines'
	run -1 ibtop -f - < <(yes)
	assert_contains "$output" 'standard input is neither a recording nor a text or JSON log'
}

@test "a pipe that stays open is followed, and a signal ends it with the summary" {
	mkfifo pipe
	ibtop -f - --summary <pipe >out 3>&- &
	exec 5>pipe
	rows 12:00:{05,10,15,20} >&5
	eventually grep -q 12:00:15 out
	kill -TERM $!
	wait $!
	grep -q ^Average: out
}

@test "JSON lines come back as they are, also torn or among summaries" {
	need_library JANSSON
	for format in iso epoch; do
		ibtop --demo --format json --time-format $format --show traffic,link --summary 0.02 3 >log
		printf '{"time":"2027-01-0' >>log
		run -0 --separate-stderr ibtop -f log --format json --time-format $format
		assert_equal "$output" "$(grep -v '"summary"' log | head -n -1)"
		assert_contains "$stderr" "line $(grep -c '' log): not one whole JSON object"
	done
}

@test "JSON of several hosts keeps them apart, and its intervals give the totals" {
	need_library JANSSON
	printf '{"time":"2027-01-02T12:00:%s+01:00","host":"%s","port":"mlx5_0:1","interval_s":2.5,"rx_bytes_per_s":%s}\n' \
		02.5 a 1048576 02.5 b null 05 a 1048576 05 b 2097152 >log
	run -0 ibtop -f log --summary
	assert_equal "$(awk '$1 == "Total:" { print $2, $4 }' <<<"$output" | xargs)" 'a/mlx5_0:1 5242880 b/mlx5_0:1 5242880'
	assert_equal "${lines[1]%% *}" 11:00:02.500
}

@test "a log can be turned into a recording" {
	need_library SQLITE
	rows 12:00:{05,10} 12:05:{05,10} >log
	ibtop -f log -o log.db --format none 2>/dev/null
	assert_equal "$(ibtop -f log.db --summary 2>&1 | grep -v ^ibtop)" "$(ibtop -f log --summary 2>/dev/null)"
}
