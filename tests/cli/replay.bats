#!/usr/bin/env bats
# What -o records, -f gives back.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

ALL=traffic,burst,link,errors,congestion,pfc,gpu,processes
NOON=1798891200 # 2027-01-02T12:00:00Z

setup() {
	need_library SQLITE
	cd "$BATS_TEST_TMPDIR" || return
}

# replay ARGUMENT...: without its messages.
replay() {
	ibtop -f "$@" 2>/dev/null
}

@test "a replay prints what the live run did" {
	ibtop --demo -o run.db --burst 5 0.05 6 >live
	run -0 --separate-stderr ibtop -f run.db
	assert_equal "$output" "$(<live)"
	assert_line_count 49
}

@test "links, other hosts, GPUs, processes, bursts and every mishap come back to the last digit" {
	synthesize wild.db wild 8 300 $NOON 1000 >live
	replay wild.db --show $ALL --format csv | cmp - live
	grep -q "4712/o'neil/train.py/16/job_42" live
	run -0 --separate-stderr ibtop -f wild.db
	assert_contains "$stderr" "it's \"odd\"; see 'dmesg'"
}

@test "a fabric's thousands of links come back" {
	synthesize big.db wild 4000 3 $NOON 5000 >live
	replay big.db --show $ALL --format csv | cmp - live
}

@test "a replay can be recorded, driver counters included" {
	need sqlite3
	synthesize a.db wild 4 100 $NOON 1000 >live
	replay a.db -o b.db --format none
	replay b.db --show $ALL --format csv | cmp - live
	query="SELECT time, port, value FROM metric_changes WHERE metric = 'driver_counter_0' ORDER BY 1, 2"
	run -0 sqlite3 b.db "$query"
	assert_between ${#lines[@]} 80 110
	assert_equal "$output" "$(sqlite3 a.db "$query")"
	run -2 ibtop -f a.db -o ./a.db
}

@test "-s and -e give the same rows as the whole replay, with both ends" {
	synthesize wild.db wild 4 300 $NOON 1000 >live
	for range in '12:02:08 12:03:12' "@$((NOON + 128)) $((NOON + 192))" '2027-01-02T13:02:08+01:00 12:03:12'; do
		replay wild.db --show $ALL --format csv --no-header -s "${range% *}" -e "${range#* }" |
			cmp - <(sed -n '/T12:02:08/,/T12:03:13/p' live | grep -v T12:03:13)
	done
	assert_equal "$(replay wild.db --format csv -s 12:01 -t 10 | wc -l)" 31
	assert_equal "$(replay wild.db --format csv 1 4 | wc -l)" 13
	run -1 --separate-stderr ibtop -f wild.db -s 13:00
	assert_contains "$stderr" 'start at 2027-01-02T12:00:00+00:00 and end at 2027-01-02T12:05:00+00:00'
	run -2 ibtop -f wild.db -s 01/02/2027
	run -2 ibtop -f wild.db -s 2027-01-03 -e 2027-01-02
	run -2 ibtop --demo -s 12:00
}

@test "a SPEC picks ports by device, netdev, host or node" {
	synthesize wild.db wild 8 5 $NOON 1000 >live
	for pick in 'mlx5_0=mlx5_0:1' 'ib4=mlx5_4:1' 'gpu17=gpu17/mlx5_2:1 gpu17/mlx5_6:1' 'leaf01:5=leaf01:5' 'mlx5_[46]:1=gpu17/mlx5_6:1 mlx5_4:1'; do
		assert_equal "$(replay wild.db --no-header "${pick%=*}" | awk '{ print $2 }' | sort -u | xargs)" "${pick#*=}"
	done
	run -1 --separate-stderr ibtop -f wild.db mlx5_9
	assert_contains "$stderr" 'no such port was recorded; there are mlx5_0:1 leaf01:1'
}

@test "-i regroups: the means of its samples, and the same totals" {
	synthesize busy.db busy 1 25 $NOON 1000
	run -0 ibtop -f busy.db -i 10 --no-header
	assert_equal "$(column_of mlx5_0:1 1 | xargs)" '12:00:10 12:00:20 12:00:25'
	assert_near "$(column_of mlx5_0:1 5 | sed -n 2p)" "$(replay busy.db | awk 'NR > 11 && NR <= 21 { sum += $5 } END { print sum / 10 }')" 0.01
	assert_equal "$(replay busy.db -i 10 --summary | grep ^Total:)" "$(replay busy.db --summary | grep ^Total:)"
	assert_equal "$(replay busy.db -i 0.1)" "$(replay busy.db)"
}

@test "totals that lack an interval say so, also when regrouped" {
	printf '12:00:0%s a:1 1 1 %s 1.00 1.00\n' 1 1.00 2 1.00 3 - 4 1.00 >log
	assert_contains "$(ibtop -f log --summary | grep ^Total:)" 'or more'
	assert_contains "$(ibtop -f log --summary -i 10 | grep ^Total:)" 'or more'
	assert_lacks "$(head -2 log | ibtop -f - --summary -i 10)" 'or more'
}

@test "the summary has the mean, the peak and its time, p95 and totals of the rows above it" {
	synthesize busy.db busy 1 200 $NOON 1000
	run -0 ibtop -f busy.db --summary
	rows=$(grep ^12: <<<"$output" | sort -g -k 5)
	field() { awk -v label="$1" -v n="$2" '$1 == label { print $n }' <<<"$output"; }
	assert_near "$(field Average: 5)" "$(awk '{ sum += $5 } END { print sum / NR }' <<<"$rows")" 0.01
	assert_equal "$(field PeakAt: 5) $(field Peak: 5)" "$(awk 'END { print $1, $5 }' <<<"$rows")"
	assert_equal "$(field P95: 5)" "$(awk 'NR == 190 { print $5 }' <<<"$rows")"
	assert_near "$(field Total: 4)" "$(awk '{ sum += $5 } END { printf "%.0f", sum * 1048576 }' <<<"$rows")" 0.01
	assert_contains "$output" '12:00:00 to 12:03:20, 200 samples'
	assert_lacks "$output" Finding:
	assert_equal "$(ibtop -f busy.db --summary --format none)" "$(grep -v ^12: <<<"$output")"
}

@test "the summary's findings say when, whichever columns are shown" {
	synthesize wild.db wild 1 600 $NOON 10000 >live
	run -0 --separate-stderr ibtop -f wild.db --summary --format none
	assert_matches "$output" 'Finding: +(warning|fault), 1[23]:[0-9:]+ to 1[23]:[0-9:]+ \([0-9]+ times, [0-9hms]+ in all\): mlx5_0:1'
	assert_equal "$(grep ^Finding: <<<"$output")" "$(replay wild.db --summary --format none --show $ALL | grep ^Finding:)"
}

@test "runs append, and the time between them is a gap" {
	synthesize night.db busy 1 3 $NOON 1000
	synthesize night.db busy 1 3 $((NOON + 303)) 1000
	run -0 --separate-stderr ibtop -f night.db --summary
	assert_equal "$(awk '/^12/ { print $1 }' <<<"$output" | xargs)" '12:00:01 12:00:02 12:00:03 12:05:04 12:05:05 12:05:06'
	assert_contains "$stderr" 'a gap of 5m after 2027-01-02T12:00:03'
	assert_contains "$output" '6 samples; a gap of 5m after 12:00:03'
	run -0 --separate-stderr ibtop -f night.db -i 1h --no-header
	assert_equal "$(column_of mlx5_0:1 1)" 12:05:06
	assert_between "$(column_of mlx5_0:1 7)" 80 86
}

@test "a reboot is a gap, and its counters make no spike" {
	ROOT=$PWD/root
	for boot in 900000000 5; do
		add_port mlx5_0:1 counters/port_rcv_data=$boot
		put proc/sys/kernel/random/boot_id $boot
		ibtop --sysroot "$ROOT" -o host.db --format none 0.01 2
	done
	run -0 --separate-stderr ibtop -f host.db
	assert_equal "$(column_of mlx5_0:1 5 | xargs)" '0.00 0.00 0.00 0.00'
	assert_contains "$stderr" 'in which the host rebooted'
}

@test "a date in the name rolls the file over, and no interval is lost" {
	synthesize '%Y/%m%d.db' wild 4 20 $((NOON + 43190)) 1000 >live
	assert_equal "$(echo 2027/*)" '2027/0102.db 2027/0103.db'
	replay '%Y/%m%d.db' --show $ALL --format csv | cmp - live
	replay 2027/0103.db -f 2027/0102.db --show $ALL --format csv | cmp - live
	run -0 replay 2027/0103.db mlx5_0 --no-header
	assert_equal "${lines[0]%% *}" 00:00:00
}

@test "runs that overlap count nothing twice, and other ports and hosts come beside them" {
	need sqlite3
	synthesize both.db busy 1 10 $NOON 1000
	synthesize both.db busy 2 10 $((NOON + 5)) 1000
	run -0 --separate-stderr ibtop -f both.db --no-header
	assert_contains "$stderr" 'two runs recorded mlx5_0:1 at once'
	assert_equal "$(column_of mlx5_0:1 1 | uniq -d)" ''
	assert_between "$(column_of mlx5_0:1 1 | wc -l)" 14 15
	assert_equal "$(column_of mlx5_1:1 1 | wc -l)" 10
	assert_between "$(column_of mlx5_0:1 7 | sort -g | tail -n 1)" 80 86
	sqlite3 both.db "UPDATE run SET host = 'other' WHERE id = 2"
	run -0 --separate-stderr ibtop -f both.db --no-header
	assert_equal "$(column_of synthetic/mlx5_0:1 1 | wc -l) $(column_of other/mlx5_0:1 1 | wc -l)" '10 10'
}

@test "a run that starts just before the last one ends loses no interval" {
	synthesize cron.db busy 1 4 $NOON 10000
	synthesize cron.db busy 1 4 $((NOON + 39)) 10000
	assert_equal "$(replay cron.db --no-header | wc -l)" 8
}

@test "the views give the replay's rates, the counters and the link's changes" {
	need sqlite3
	synthesize wild.db wild 1 300 $NOON 1000 >live
	join <(sqlite3 -separator ' ' wild.db "SELECT substr(time, 12, 8), printf('%.2f', rx_bytes_per_s / 1048576) FROM rates WHERE rx_bytes_per_s IS NOT NULL") \
		<(replay wild.db --no-header --columns rx_bytes) >pairs
	assert_between "$(wc -l <pairs)" 230 300
	assert_equal "$(awk '$2 != $4' pairs)" ''
	assert_between "$(sqlite3 wild.db 'SELECT max(ifutil_percent) FROM rates')" 80 86
	assert_equal "$(sqlite3 wild.db "SELECT max(value) >= 65535 FROM metric_changes WHERE metric = 'symbol_errors'")" 1
	assert_equal "$(sqlite3 wild.db "SELECT state FROM link_changes ORDER BY time" | uniq)" \
		"$(replay wild.db --no-header --columns state | awk '{ print $3 }' | uniq)"
}

@test "a screen can step, jump and play, over gaps too, in a recording and in a log" {
	synthesize night.db busy 1 200 $NOON 1000
	synthesize night.db busy 1 200 $((NOON + 9000)) 1000
	replay night.db --time-format epoch >night.log
	for file in night.db night.log; do
		run -0 --separate-stderr steer $file 1 + - - $((NOON + 150)) - $((NOON + 5000)) - + + play - --- ++ 1
		assert_equal "$(awk -v noon=$NOON '{ print $1 - noon }' <<<"$output" | xargs)" '1 2 1 1 150 149 200 199 200 9001 9200 9199 9196 9198 1'
		assert_equal "$(grep -vxFf <(awk '{ print $1, $5 }' night.log) <<<"$output")" ''
	done
	run -0 --separate-stderr steer night.db 10 + + - $((NOON + 9001)) -
	assert_equal "$(awk -v noon=$NOON '{ print $1 - noon }' <<<"$output" | xargs)" '10 20 30 20 9010 200'
}

@test "a recording in version 1 of the format opens, with the same numbers as ever" {
	need sqlite3
	sqlite3 old.db <"$SOURCE/tests/fixtures/recording-v1.sql"
	replay old.db --columns "$(sed -n '1s/^# //p' "$SOURCE/tests/fixtures/recording-v1.txt")" | tr -s ' ' |
		diff - <(tail -n +2 "$SOURCE/tests/fixtures/recording-v1.txt")
	ibtop --demo -o old.db --format none 0.01 2
	assert_contains "$(replay old.db)" demo/demo0:1
}

@test "names from a later release are passed over" {
	need sqlite3
	synthesize new.db wild 4 20 $NOON 1000 >live
	replay new.db >before
	sqlite3 new.db "UPDATE field SET metric = 'warp_faults' WHERE metric = 'symbol_errors'; INSERT INTO fact VALUES (1, 'colour', 'red');
		ALTER TABLE reading ADD COLUMN extra; CREATE TABLE extra (x)"
	replay new.db | cmp - before
}

@test "a slip with files or options gets the way to do it" {
	ibtop --demo demo0 -o 1.db --format csv 0.01 1 >run.csv
	cp 1.db 2.db
	run -2 ibtop 1.db
	assert_contains "$output" 'put -f before each file'
	run -2 ibtop -f 1.db 2.db
	assert_contains "$output" '2.db is a file'
	run -2 ibtop -f 1.db --burst 1
	run -2 ibtop --demo --burst 6000 -t 0.01
	run -2 ibtop --list-ports --format json
	run -1 ibtop -f - <1.db
	assert_contains "$output" 'given by its name'
	run -1 ibtop -f run.csv
	assert_contains "$output" "CSV can't be replayed"
}

@test "the rates view leaves out the same badly timed steps as a replay" {
	need sqlite3
	ibtop --demo demo0 -o run.db --format none 0.02 8
	sqlite3 run.db 'UPDATE reading SET took_ns = 12000000 WHERE sample IN (3, 4);
		UPDATE reading SET rx_bytes = 1000 * sample WHERE rx_bytes IS NOT NULL'
	assert_equal "$(sqlite3 run.db 'SELECT rx_bytes_per_s IS NULL FROM rates' | xargs)" \
		"$(ibtop -f run.db --no-header --columns rx_bytes,state | awk '{ print $3 == "-" }' | xargs)"
	assert_between "$(sqlite3 run.db 'SELECT count(*) FROM rates WHERE rx_bytes_per_s IS NULL')" 1 3
}

@test "a change to or from summer time moves the labels, and neither a rate nor a gap" {
	local change
	export TZ=CET-1CEST,M3.5.0,M10.5.0/3
	for change in '1792890000 02:59:59+02:00 02:00:00+01:00' '1774746000 01:59:59+01:00 03:00:00+02:00'; do
		# shellcheck disable=SC2086
		set -- $change
		synthesize "$1.db" busy 1 4 $(($1 - 3)) 1000
		run -0 ibtop -f "$1.db" --time-format iso --no-header
		assert_equal "$(cut -c 12-25 <<<"${lines[1]}") $(cut -c 12-25 <<<"${lines[2]}")" "$2 $3"
		assert_equal "$(cut -c 26- <<<"$output")" "$(TZ=UTC ibtop -f "$1.db" --time-format iso --no-header | cut -c 26-)"
		# A text log has only the times of day.
		ibtop -f "$1.db" >log && touch -d "@$(($1 + 2))" log
		assert_equal "$(ibtop -f log --time-format iso --no-header 2>/dev/null)" "$output"
	done
}
