#!/usr/bin/env bats
# The stream on a real kernel's RDMA stack: labhca's known rates, and soft RoCE.
# shellcheck disable=SC2016
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/lab

setup_file() { lab_start; }
teardown_file() { lab_stop; }

# during ARGUMENTS STEPS: runs ibtop at 0.2 s around the steps, in which `rows N` waits for N more rows.
during() {
	lab "rows() { local n=\$((\$(wc -l <out) + \$1)) tries=0; while ((\$(wc -l <out) < n && tries++ < 200)); do sleep 0.1; done; }
		: >out; ibtop -q -i 0.2 $1 >>out & rows 3; $2; kill \$!; wait \$!; status=\$?; cat out; exit \$status"
	assert_status 0
}

highest() { column_of "$1" "$2" | grep -vx -- - | sort -g | tail -n 1; }
last_few() { column_of "$1" "$2" | tail -n 3 | median; }

# A busy host holds up the emulator, so single samples get a wide margin; a spike is far beyond it.
assert_no_spike() { assert_between "$(highest "$1" 7)" 45 56; }

@test "known rates by MAD, by sysfs, and for an ordinary user" {
	lab 'labset mlx5_0:1 tx=25000000000 rx=1048576000'
	for command in 'ibtop --source mad' 'ibtop --source sysfs' 'setpriv --reuid=65534 ibtop'; do
		lab "$command -d mlx5_0 -q -i 0.5 -t 1.5"
		assert_equal "$status ${#lines[@]} $stderr" '0 4 '
		assert_near "$(last_few mlx5_0:1 3)" 256000 0.5
		assert_near "$(last_few mlx5_0:1 4)" 6103515 0.5
		assert_near "$(last_few mlx5_0:1 5)" 1000 0.5
		assert_near "$(last_few mlx5_0:1 6)" 23841.86 0.5
		assert_near "$(last_few mlx5_0:1 7)" 50 0.5
	done
}

@test "the source is MAD for root and sysfs for a user, who is told why --source mad fails" {
	lab 'ibtop --list-ports mlx5_2; setpriv --reuid=65534 ibtop --list-ports --no-header mlx5_2; setpriv --reuid=65534 ibtop -q --source mad'
	assert_matches "${lines[1]}" '^mlx5_2:1 +up +LinkUp +InfiniBand +400G NDR +10 +0x0002c90300001020 +28.39.1002 .* mad$'
	assert_matches "${lines[2]}" ' sysfs$'
	assert_status 1
	assert_matches "$stderr" '^ibtop: error: .* and 4 more: .*no permission.*run as root$'
}

@test "total bytes agree with perfquery, and nothing is reset" {
	during 'mlx5_1 --summary' 'perfquery -x -C mlx5_1 -P 1 >before; labset mlx5_1:1 tx=25000000000; rows 2
		labset mlx5_1:1 tx=0; rows 2; perfquery -x -C mlx5_1 -P 1 >after; labqueries >&2
		sed -n "s/^PortXmitData:\.*/words /p" before after >&2'
	assert_equal "$(awk '$1 == "Total:" { print $9 }' <<<"$output")" "$(awk '$1 == "words" { a = b; b = $2 } END { printf "%.0f", (b - a) * 4 }' <<<"$stderr")"
	assert_contains "$stderr" 'resets=0'
}

@test "one query a sample by MAD, four by sysfs, and at most two port queries a second" {
	for source in mad:1 sysfs:4; do
		lab "labqueries >/dev/null; SECONDS=0; ibtop -q --source ${source%:*} 'mlx5_[0-3]' 0.05 50 >/dev/null; echo \$(labqueries) \$SECONDS"
		read -r counters port hw _ seconds <<<"${output//[a-z=]/}"
		# A reading that the emulator held up is taken again.
		assert_between "$counters" $((4 * 51 * ${source#*:})) $((4 * 70 * ${source#*:}))
		assert_between "$port" 4 $((4 * 2 * (seconds + 2)))
		assert_equal "$hw" 0
	done
}

@test "a full link reads 100 on each generation" {
	lab 'labset mlx5_2:1 speed=1 tx=1000000000; labset mlx5_3:1 speed=4 lanes=12 rx=12000000000
		labset mlx5_4:1 speed=8 tx=5000000000; labset mlx5_5:1 speed=16 tx=6818181818
		labset mlx5_6:1 speed=64 lanes=2 tx=12500000000; labset mlx5_7:1 tx=50000000000; ibtop "mlx5_[2-7]" 0.5 3'
	for device in 2 3 4 5 6 7; do assert_near "$(last_few mlx5_$device:1 7)" 100 0.5; done
}

@test "%ifutil follows a link that changes speed" {
	lab 'labset mlx5_1:1 tx=10000000000'
	during mlx5_1 'labset mlx5_1:1 lanes=1; rows 12'
	assert_near "$(column_of mlx5_1:1 7 | head -n 2 | median)" 20 5
	assert_near "$(last_few mlx5_1:1 7)" 80 2
}

@test "a flap and a reset give no spike" {
	during mlx5_0 'labset mlx5_0:1 state=1; rows 12; labset mlx5_0:1 state=4; rows 12; perfquery -R -C mlx5_0 -P 1; rows 4'
	assert_no_spike mlx5_0:1
	assert_matches "$output" ' 0.00 +0.00 +0.00'
	assert_near "$(last_few mlx5_0:1 7)" 50 2
	assert_contains "$stderr" 'no cable'
	assert_contains "$stderr" 'another tool reset the counters'
}

@test "a port that fails is told of, holds up no other, and comes back" {
	lab 'labset mlx5_1:1 lanes=4 tx=25000000000'
	during '"mlx5_[01]"' 'labset mlx5_1:1 fail=1; rows 12; labset mlx5_1:1 fail=0; rows 30'
	assert_no_spike mlx5_1:1
	assert_near "$(last_few mlx5_1:1 7)" 50 2
	assert_contains "$stderr" 'mlx5_1:1: values unknown: the adapter fails the query'
	assert_between "$(($(column_of mlx5_0:1 1 | wc -l) - $(column_of mlx5_1:1 1 | wc -l)))" 8 100
}

@test "a hung port holds up neither the others nor a signal" {
	lab ': >out; ibtop -q -i 0.2 --source sysfs "mlx5_[01]" >>out & until grep -q mlx5_1 out; do sleep 0.1; done
		labset mlx5_1:1 slow_us=3000000; for _ in {1..300}; do child=$(cat /proc/$!/task/*/children); [[ $child ]] && break; sleep 0.1; done
		kill $!; wait $!; [[ $child && -e /proc/${child% }/fd/0 ]] && echo "its child still waits" >&2
		labset mlx5_1:1 slow_us=0; cat out'
	assert_between "$(($(column_of mlx5_0:1 1 | wc -l) - $(column_of mlx5_1:1 1 | wc -l)))" 12 60
	# It has ended while the child that waits for the device has not.
	assert_matches "$stderr" $'mlx5_1:1 is slow to answer.*\nits child still waits$'
	lab 'while pgrep -x ibtop; do sleep 0.2; done'
}

@test "a process that was stopped goes on with the right rate, and makes up no samples" {
	lab 'labset mlx5_0:1 tx=25000000000'
	during mlx5_0 'kill -STOP $!; sleep 3; kill -CONT $!; rows 3'
	assert_no_spike mlx5_0:1
	assert_between "$(column_of mlx5_0:1 7 | grep -vx -- - | sort -g | head -n 1)" 44 51
	assert_between "$(column_of mlx5_0:1 1 | wc -l)" 4 13
}

@test "a reloaded driver is followed" {
	for source in auto sysfs; do
		during "mlx5_0 --source $source" 'modprobe -r labhca; sleep 0.5; modprobe labhca; labset mlx5_0:1 tx=25000000000; rows 6'
		assert_no_spike mlx5_0:1
		assert_near "$(last_few mlx5_0:1 7)" 50 2
		assert_contains "$stderr" 'gone'
	done
}

@test "devices that are added or renamed in a quiet spell are found" {
	lab_reload devices=1
	during '' 'rows 15; rdma dev set mlx5_0 name ibp1s0; rows 20'
	assert_contains "$output" ibp1s0:1
	during '' 'rows 15; modprobe -r labhca; modprobe labhca devices=2; labset mlx5_1:1 tx=25000000000; rows 50'
	assert_near "$(last_few mlx5_1:1 7)" 50 2
}

@test "32-bit counters give rates until they stick" {
	lab_reload devices=1 extended=0
	for source in auto mad; do
		lab "labset mlx5_0:1 tx=0 tx_total=17179869184 rx=104857600; ibtop --source $source 0.4 3"
		assert_near "$(last_few mlx5_0:1 5)" 100 1
		assert_equal "$(column_of mlx5_0:1 6 | xargs)" '- - -'
		assert_contains "$stderr" 'stuck at its maximum'
	done
}

@test "80 ports: one MAD each, past libibumad's 64, and all of them under a low descriptor limit" {
	lab_reload devices=20 ports=4
	lab 'labset mlx5_19:4 tx=25000000000; ibtop --list-ports | grep -c "mad$"; ulimit -n 40; ibtop --no-header 1 3'
	assert_equal "${lines[0]} $stderr" '80 '
	assert_between "${#lines[@]}" 200 241
	assert_near "$(last_few mlx5_19:4 7)" 50 2
}

@test "soft RoCE: perftest's packets, the netdev's address, and verbs' port events" {
	need ib_write_bw
	lab_add_soft_roce
	during 'v0 --summary' 'c=/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts; a=$(<$c)
		(ib_write_bw -d rxe0 -x 1 -n 100 -s 8192 & until ss -ltn | grep -q 18515; do sleep 0.2; done
		ib_write_bw -d rxe0 -x 1 -n 100 -s 8192 192.168.77.1; wait) >/dev/null; rows 3; echo "sent $(($(<$c) - a))" >&2'
	sent=$(sed -n 's/^sent //p' <<<"$stderr")
	assert_between "$sent" 800 2000
	seconds=$(awk -F '[: ]' '/^[0-9]/ { t = $1 * 3600 + $2 * 60 + $3; if (!n++) first = t } END { print (t - first + 86400) % 86400 + 0.2 }' <<<"$output")
	assert_near "$(awk -v s="$seconds" '$1 == "Average:" { print $4 * s }' <<<"$output")" "$sent" 10
	lab 'ibtop --list-ports v0; port_events rxe0 >events & until [[ -s events ]]; do sleep 0.1; done; ip link set v0 down; wait; cat events'
	assert_matches "${lines[1]}" 'rxe0:1 +up +LinkUp +Ethernet +10G .* v0 +192.168.77.1 '
	assert_equal "${lines[3]}" changed
}

@test "a --textfile disk that hangs holds up no sample" {
	need mkfs.ext4 fsfreeze
	lab 'modprobe -a loop ext4 crc32c_generic; truncate -s 8M /run/disk; mkfs.ext4 -q /run/disk; mkdir /run/text; mount -o loop /run/disk /run/text
		ibtop mlx5_0:1 --textfile /run/text/ibtop.prom -i 0.2 >out &
		until [ -e /run/text/ibtop.prom ]; do sleep 0.05; done
		fsfreeze -f /run/text; before=$(wc -l <out); sleep 5; echo $(($(wc -l <out) - before)); fsfreeze -u /run/text
		kill $!; wait $!'
	assert_between "$output" 10 50
	assert_contains "$stderr" "the disk of /run/text/ibtop.prom doesn't answer"
}
