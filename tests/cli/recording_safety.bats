#!/usr/bin/env bats
# Nothing is lost: kills, locks, other users, full disks, and files that are not what they should be.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"

NOON=1798891200

setup() {
	need_library SQLITE
	need sqlite3
	cd "$BATS_TEST_TMPDIR" || return
	STARTED=()
}

teardown() {
	((${#STARTED[@]} == 0)) || { kill -KILL "${STARTED[@]}" || true; wait "${STARTED[@]}"; } 2>/dev/null || true
	[[ -z ${SHARED:-} ]] || rm -rf "$SHARED"
}

# record FILE LOG [ARGUMENT...]: in the background; sets $RECORDER.
record() {
	ibtop --demo -o "$1" -i 0.05 --time-format epoch --no-header "${@:3}" >"$2" 2>"$2.err" 3>&- &
	RECORDER=$!
	STARTED+=("$RECORDER")
}

has_rows() {
	(($(ibtop -f "$1" --no-header 2>/dev/null | wc -l) >= $2))
}

is_intact() {
	assert_equal "$(sqlite3 "$1" 'PRAGMA integrity_check')" ok
}

# hold FILE SQL: runs it in an sqlite3 that then waits; sets $HOLDER.
hold() {
	mkfifo orders
	sqlite3 -cmd '.timeout 20000' "$1" <orders >held 3>&- &
	HOLDER=$!
	STARTED+=("$HOLDER")
	exec 5>orders
	echo "$2; SELECT 'holding';" >&5
	eventually grep -q holding held
}

# Moves to a folder that an ordinary user may read.
share() {
	need_root
	need setpriv
	SHARED=$(mktemp -d /tmp/ibtop-shared.XXXXXX)
	chmod 755 "$SHARED"
	cp "$IBTOP_BUILD/ibtop" "$SHARED"
	cd "$SHARED" || return
	umask 022
}

as_user() {
	setpriv --reuid=65534 --regid=65534 --clear-groups ./ibtop "$@"
}

@test "samples reach the file while the run goes on, and kill -9 leaves them whole" {
	record run.db live demo0
	eventually has_rows run.db 20
	kill -KILL "$RECORDER"
	wait "$RECORDER" || true
	run -0 ibtop -f run.db --time-format epoch --no-header
	assert_equal "$(head -n 19 <<<"$output")" "$(head -n 19 live)"
	is_intact run.db
	ibtop --demo -o run.db --format none 0.01 1
	assert_equal "$(sqlite3 run.db 'SELECT count(*) FROM run')" 2
}

@test "two runs at once both record everything" {
	record both.db first demo0 -t 1
	first=$RECORDER
	record both.db second demo1 -t 1
	wait "$first"
	wait "$RECORDER"
	run -0 --separate-stderr ibtop -f both.db --time-format epoch --no-header
	assert_equal "$(sort <<<"$output")" "$(sort first second)"
	is_intact both.db
}

@test "an ibtop whose output is not read holds no lock" {
	synthesize big.db busy 8 2000 $NOON 1000
	mkfifo pipe
	ibtop -f big.db >pipe 3>&- &
	STARTED+=($!)
	exec 5<pipe
	read -r -u 5 _
	run -0 ibtop --demo -o big.db --format none 0.01 2
	assert_equal "$output$(echo big.db*)" big.db
}

@test "a reader that pauses with its lock stops nothing and loses nothing" {
	record run.db live demo0
	eventually has_rows run.db 2
	hold run.db 'BEGIN; SELECT count(*) FROM reading'
	eventually has_rows run.db.spill1 2
	exec 5>&-
	wait "$HOLDER"
	eventually sh -c "[ \$(sqlite3 run.db 'SELECT count(*) FROM run') -ge 2 ]"
	kill -TERM "$RECORDER"
	wait "$RECORDER"
	assert_contains "$(<live.err)" 'another program keeps run.db locked'
	run -0 --separate-stderr ibtop -f run.db --time-format epoch --no-header
	assert_equal "$output" "$(<live)"
	assert_equal "$stderr" ''
}

@test "an ordinary user reads while root writes, and from a read-only copy" {
	share
	record run.db live demo0
	eventually has_rows run.db 2
	for _ in 1 2 3 4 5; do run -0 as_user -f run.db; done
	run -1 as_user --demo -o run.db 0.01 1
	assert_contains "$output" 'write permission for the file and for its folder'
	kill -TERM "$RECORDER"
	wait "$RECORDER"
	install -D -m 444 run.db copy/run.db
	run -0 as_user -f copy/run.db --time-format epoch --no-header
	assert_equal "$output" "$(<live)"
	assert_equal "$(echo copy/*)" copy/run.db
}

@test "a writer killed in mid-write is rolled back; a user who can't do that is told how" {
	share
	synthesize run.db busy 8 300 $NOON 1000
	ibtop -f run.db >before
	hold run.db 'PRAGMA cache_size = 2; BEGIN; UPDATE reading SET rx_bytes = 0'
	kill -KILL "$HOLDER"
	wait "$HOLDER" || true
	run -1 as_user -f run.db
	assert_contains "$output" 'copy it, with its -journal file'
	ibtop -f run.db | cmp - before
	as_user -f run.db | cmp - before
}

@test "a full disk is an error, and leaves a file that opens" {
	need_root
	unshare -m true || skip "no mount namespaces"
	mkdir disk
	# shellcheck disable=SC2016
	run -0 --separate-stderr unshare -m sh -c 'mount -t tmpfs -o size=320k none disk
		ibtop --demo -o disk/run.db -i 0.005 -t 60 --format none; echo $?; cp disk/* .'
	assert_equal "$output" 1
	assert_contains "$stderr" 'what was recorded so far is kept; free some space'
	has_rows run.db 8
	is_intact run.db
}

@test "a file that is not a recording is never changed" {
	echo 'time iface rxpck/s' >log
	sqlite3 other.db 'CREATE TABLE run (x); INSERT INTO run VALUES (1)'
	sqlite3 wal.db 'PRAGMA journal_mode = WAL; CREATE TABLE t (x)' >/dev/null
	mkdir folder
	mkfifo pipe
	before=$(cksum log ./*.db && ls)
	for file in log other.db wal.db folder pipe /dev/null; do
		run -1 ibtop --demo -o $file 0.01 1
		assert_matches "$output" 'not an ibtop recording|is a folder'
	done
	run -1 ibtop -f other.db
	assert_contains "$output" 'an SQLite database, but not an ibtop recording'
	assert_equal "$(cksum log ./*.db && ls)" "$before"
	run -1 ibtop --demo -o absent/run.db 0.01 1
	assert_contains "$output" 'make its folder first'
}

@test "a name is only a name" {
	for name in :memory: 'file:x?mode=memory'; do
		ibtop --demo -o "$name" --format none 0.01 1
		has_rows "$name" 8
	done
}

@test "a newer recording is refused, and left as it is" {
	synthesize new.db busy 1 2 $NOON 1000
	sqlite3 new.db 'PRAGMA user_version = 2'
	before=$(cksum new.db)
	for options in '-f new.db' '--demo -o new.db'; do
		# shellcheck disable=SC2086
		run -1 ibtop $options 1 1
		assert_contains "$output" 'new.db comes from a newer ibtop: its format is version 2'
	done
	assert_equal "$(cksum new.db)" "$before"
}

@test "damage is reported, after what can still be read, and gives no wrong row" {
	synthesize good.db busy 2 1000 $NOON 1000
	ibtop -f good.db >whole
	for damage in 'truncate -s 90000 bad.db' 'truncate -s 50 bad.db' \
		'dd if=/dev/zero of=bad.db bs=4096 seek=40 count=2 conv=notrunc status=none' \
		'sqlite3 bad.db "DELETE FROM reading WHERE sample = 500 AND place = 0"' \
		'sqlite3 bad.db "DELETE FROM sample WHERE number > 900"' \
		'sqlite3 bad.db "DELETE FROM sample WHERE number < 10"' \
		'sqlite3 bad.db "UPDATE reading SET changes = char(123) WHERE sample = 7"' \
		'sqlite3 bad.db "DELETE FROM field WHERE position = 3"' \
		'sqlite3 bad.db "ALTER TABLE state RENAME TO s; CREATE VIEW state AS SELECT * FROM s"'; do
		cp good.db bad.db
		eval "$damage"
		run -1 --separate-stderr ibtop -f bad.db
		assert_contains "$stderr" 'bad.db is damaged'
		assert_equal "$output" "$(head -n ${#lines[@]} whole)"
	done
	truncate -s 9000 bad.db
	run -1 --separate-stderr ibtop -f bad.db -f good.db
	assert_equal "$output" "$(<whole)"
}

@test "a file that is moved away is begun again" {
	record run.db live demo0
	eventually has_rows run.db 2
	# Holding a lock, so that it isn't moved in the middle of a commit.
	sqlite3 -cmd '.timeout 20000' run.db 'BEGIN EXCLUSIVE' '.system mv run.db old.db'
	eventually has_rows run.db 2
	kill -TERM "$RECORDER"
	wait "$RECORDER"
	assert_equal "$(ibtop -f old.db -f run.db --time-format epoch --no-header)" "$(<live)"
}

@test "a stalled terminal or stderr stops neither the recording nor a signal" {
	need python3
	local way number=0 alerts=()
	for way in {1..40}; do alerts+=(--alert "ifutil > $way"); done
	for way in terminal 'terminal -q' 'pipe -q'; do
		# shellcheck disable=SC2086
		set -- $way
		number=$((number + 1))
		"$SOURCE/tests/tools/stalled_reader.py" "$1" ibtop --demo -i 0.01 -o $number.db "${alerts[@]}" "${@:2}" 3>&- &
		STARTED+=($!)
	done
	for number in 1 2 3; do eventually has_rows $number.db 640; done
	kill -TERM "${STARTED[@]}"
	for number in "${STARTED[@]}"; do eventually bash -c "! grep -qs '^State:.[RSD]' /proc/$number/status"; done
}
