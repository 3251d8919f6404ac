#!/usr/bin/env bats
# The INI file: where it is found, how it may be typed, and what is refused.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

setup() {
	need_library INIH
	cd "$BATS_TEST_TMPDIR" || return
	export ROOT=$PWD/root
	add_port mlx5_0:1
}

check() {
	run --separate-stderr ibtop check --sysroot root --only port.rate,port.count,host.command --verbose "$@"
}

# with TEXT: checks with that file; TEXT is as printf's %b takes it.
with() {
	printf '%b' "$1" >site.ini
	check --config site.ini
}

@test "a file from Windows, or typed another way, reads the same" {
	with '[ports]\ncount = 2\nrate = 800\nrdma_mtu = 4096\n'
	assert_status 2
	assert_contains "$output" 'expected: 800G'
	local clean=$output text
	for text in '\xef\xbb\xbf[ports]\r\n\r\ncount=\xc2\xa02\r\nrate=800' \
		'; a title\n[ PORTS ] # ours\n  Count: 2 ; two\n\tRATE = "800 Gb/s"  # XDR\n RDMA-MTU = 4096\n' \
		'[ports]\ncount = 2\ndevices =\n[roce]\nTrust = DSCP\ndcqcn = Yes\n[Ports]\nrate = 800G\nrdma mtu = 4096\n[pcie]\nwidth = X16\ngeneration = gen 4'; do
		with "$text"
		assert_equal "$output" "$clean"
	done
}

@test "a command keeps its length, its quotes and its semicolons" {
	with "[commands]\nMy SDK = : $(printf 'x%.0s' {1..5000}) ; echo 'a #1'\n"
	assert_contains "$output" 'PASS host.command my_sdk: a #1'
}

@test "a mistake is refused with its line, its cause and the nearest name" {
	local text message
	while IFS='|' read -r text message; do
		with "$text"
		assert_status 3
		assert_contains "$stderr" "site.ini: $message"
	done <<-'END'
		[roce]\n\ntrafic_class = 160|line 3: unknown key 'trafic_class' in [roce]; did you mean traffic_class?
		[ports]\npfc_priority = 5|line 2: unknown key 'pfc_priority' in [ports]; did you mean pfc_priority under [roce]?
		# empty\n[gpu]|line 2: unknown section [gpu]; did you mean [gpus]?
		mtu = 9000|line 1: 'mtu' comes before any section; did you mean mtu under [roce]?
		[ports]\ncount = 1\nCOUNT = 2|line 3: count is already set on line 2
		[ports]\nrdma_mtu = 9100|line 2: rdma_mtu: '9100' is not a power of two from 256 to 4096; the network interface's
		[ports]\nrate = 50 GB/s|line 2: rate: '50 GB/s' is not a rate in Gb/s
		[ports]\ncount = 1.5|line 2: count: '1.5' is not a whole number
		[ports]\ndevices = a:x|line 2: devices:
		[cluster]\nhosts = gpu[1-|line 2: hosts:
		[roce]\ntrust = 1|line 2: trust: '1' is not pcp or dscp
		[ports]\ncount 8|line 2: 'count 8' is not 'key = value'
		[ports\ncount = 8|line 1: '[ports' lacks its ']'
		[ports] count = 8|line 1: 'count = 8' follows a heading
		[ports]\rcount = 8\r|line 1: lines end in CR alone
		\xff\xfe[\0p\0|line 1: this is UTF-16
	END
	with "[commands]\na = $(printf '%70000s' x)\n"
	assert_contains "$stderr" 'line 2: it is longer than 65536 bytes'
	with ''
	assert_contains "$stderr" 'site.ini sets nothing'
	check --config root
	assert_contains "$stderr" 'root: Is a directory'
}

@test "the user's file comes before the system's" {
	local folder
	for folder in own home/.config second third; do
		mkdir -p $folder/ibtop
		printf '[commands]\nwhich = echo %s\n' $folder >$folder/ibtop/ibtop.ini
	done
	export HOME=$PWD/home XDG_CONFIG_DIRS=$PWD/first:$PWD/second:$PWD/third
	XDG_CONFIG_HOME=$PWD/own check
	assert_contains "$output" 'which: own'
	XDG_CONFIG_HOME='' check
	assert_contains "$output" 'which: home/.config'
	check
	assert_contains "$output" 'which: second'
	check --config third/ibtop/ibtop.ini
	assert_contains "$output" 'which: third'
}
