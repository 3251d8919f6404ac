#!/usr/bin/env bats
# What --hosts refuses before it starts anything. No launcher is on the PATH, so no host is reached.
load ../lib/common

setup() {
	need_library JANSSON
}

# refuses STATUS TEXT ARGUMENT...
refuses() {
	run env PATH=/nonexistent "$IBTOP_BUILD/ibtop" "${@:3}"
	assert_status "$1"
	assert_contains "$output" "$2"
}

@test "a bad host list or job is refused with its cause" {
	refuses 2 "--hosts: 'gpu[8-1]': the range 8-1 runs backwards" --hosts 'gpu[8-1]'
	refuses 2 'only letters, digits' --hosts 'gpu{1..4}'
	refuses 2 "give the job's number" --job latest
	refuses 2 'name it with --job' --hosts gpu1 --launcher srun
	refuses 2 'name the hosts' --launcher pdsh
}

@test "a host file's fault is named with its line" {
	cd "$BATS_TEST_TMPDIR"
	refuses 1 "can't read 'absent': No such file" --hosts @absent
	printf 'gpu1\ngpu?\n' >hosts
	refuses 1 "hosts: line 2: 'gpu?'" --hosts @hosts
	printf '\377\376g\0\n\0' >hosts
	refuses 1 'save it as UTF-8' --hosts @hosts
}

@test "a missing launcher is named with its package" {
	refuses 1 'install pdsh or clustershell' --hosts gpu1
	refuses 1 'package clustershell' --hosts gpu1 --launcher clush
	refuses 1 'squeue is not installed' --job 7
}
