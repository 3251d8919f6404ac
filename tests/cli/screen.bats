#!/usr/bin/env bats
# The screen on a real terminal. What each view shows is in tests/unit/screen_views.c.
load ../lib/common
load ../lib/tree
load ../lib/tmux

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ROOT=$BATS_TEST_TMPDIR/root
}

teardown() {
	window_stop
}

# ibtop_in SIZE ARGUMENTS: its process id is then in the file "pid".
ibtop_in() {
	window_start "$1" "echo \$\$ >pid; exec ${ENVIRONMENT:+env $ENVIRONMENT} ibtop $2"
}

@test "on a terminal it shows a table, and q gives the terminal back" {
	ibtop_in 80x24 '--demo -i 0.1'
	shows 'PORT +STATE +LINK +rxpck/s +txpck/s +rxMB/s +txMB/s +%ifutil' 'demo7:1 up +400G .*[0-9] ━' '^ total +[0-9]'
	press u
	shows 'rxMbit/s +txMbit/s'
	press +
	shows 'every 200ms'
	press - -
	shows 'every 50ms'
	press q
	assert_ended 0
	screen_lacks demo7
}

@test "each screen is a key away" {
	ibtop_in 80x24 '--demo -i 0.1'
	shows 'demo0:1 up'
	press 2
	shows 'WHAT GREW' symbol_errors
	press Tab
	shows 'demo-train +demo0:1'
	press Right
	shows 'demogpu7'
	press BTab BTab d
	shows 'rx_write_requests'
	press Escape
	shows 'WHAT GREW'
	press 5
	shows 'with --fabric or --hosts'
	press F1
	shows 'F4 / +filter'
	press F10
	assert_ended 0
}

@test "s switches to the stream and back, with a header each time" {
	ibtop_in 100x30 '--demo -i 0.1 demo3'
	shows 'demo3:1 up'
	press s
	shows '^time +iface +rxpck/s' '^[0-9:.]+ +demo3:1( +[0-9.]+){5}$'
	press s
	shows 'PORT +STATE'
	press s
	hides 'PORT +STATE'
	press q
	assert_ended 0
	assert_equal "$(screen_text -S - | grep -c '^time ')" 2
}

@test "a timed run leaves its summary behind" {
	ibtop_in 100x30 '--demo -i 0.1 -t 0.3 demo7'
	assert_ended 0
	screen_matches '^Average: +demo7:1( +[0-9.]+){5}$'
}

@test "signals, even a crash, give the terminal back" {
	local signal
	ulimit -c 0
	for signal in TERM:0 HUP:0 QUIT:131 ABRT:134 SEGV:139; do
		ENVIRONMENT=ASAN_OPTIONS=handle_segv=0 ibtop_in 80x24 '--demo -i 0.1'
		shows 'demo7:1 up'
		kill "-${signal%:*}" "$(<pid)"
		assert_ended "${signal#*:}"
	done
	ibtop_in 80x24 '--demo -i 0.1'
	shows 'demo7:1 up'
	press s
	shows '^time'
	press C-c
	assert_ended 0
}

@test "it ends when its terminal goes away" {
	window_start 80x24 'echo $$ >pid; trap "" HUP; exec ibtop --demo -i 0.1'
	shows 'demo7:1 up'
	window_stop
	eventually bash -c "! grep -qs '^State:.[RSD]' /proc/$(<pid)/status"
}

@test "Ctrl-Z gives the shell its terminal, and fg takes it again at the new size" {
	window_start 80x24 'PS1="prompt> " HISTFILE=/dev/null bash --norc --noprofile -i'
	shows 'prompt>'
	press 'ibtop --demo -i 0.1' Enter
	shows 'demo7:1 up'
	press C-z
	shows 'Stopped'
	assert_equal "$(window display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')" '0 1 0'
	window resize-window -x 120 -y 30
	press fg Enter
	shows 'demo7:1 up +400G' '8 of 8 ports up'
	press Down
	shows '^> demo1:1'
	press q
	shows '^prompt>'
}

@test "going back in a replay repeats no alert, and counts no sample twice" {
	printf '12:00:0%s a:1 1 1 1.00 1.00 9.00\n' 1 2 3 >log
	ibtop_in 100x24 "-f log --summary --alert 'ifutil > 1'"
	shows 'alert firing'
	press . .
	shows '^ end '
	press ,
	shows '^ paused '
	press .
	shows '^ end '
	press q
	assert_ended 3
	assert_equal "$(screen_text -S - | grep -c 'alert firing')" 1
	screen_matches '^Span: .* 3 samples'
}

@test "in the background it streams, and is not stopped" {
	window_start 80x24 'set -m; ibtop --demo -i 0.05 -t 0.05 demo0 & wait $!'
	assert_ended 0
	screen_matches '^[0-9:.]+ +demo0:1( +[0-9.]+){5}$'
}

@test "it follows the window from 250x70 to 40x10, and survives less" {
	ibtop_in 250x70 '--demo -i 0.1'
	shows '╭ demo4:1 .*╭ demo7:1 .*╮$'
	window resize-window -x 3 -y 2
	hides demo
	window resize-window -x 40 -y 10
	shows '^>demo0:1 up( +[0-9.]+){3} ' 'q Quit'
}

@test "128 ports scroll, filter and sort, by key and by mouse" {
	local i
	add_port mlx5_0:1
	for i in {1..127}; do cp -a "$ROOT/sys/class/infiniband/mlx5_"{0,"$i"}; done
	take_down mlx5_77:1
	ENVIRONMENT=TERM=xterm-256color ibtop_in 80x24 "--sysroot $ROOT"
	shows '^>mlx5_0:1 +up' '127/128 up'
	screen_lacks GPUs
	press End
	shows '^>mlx5_127:1' '128/128$'
	press Home NPage Down k j
	shows '^>mlx5_1[0-9]:1'
	press Home F6
	shows '^>mlx5_77:1 +down' 'STATE▼'
	click 3 3
	shows '^>mlx5_0:1'
	click 5 6
	shows '^>mlx5_2:1'
	mouse 65 5 6
	shows '^>mlx5_5:1'
	press F4 X5_12 Enter
	shows 'X5_12: 9 of 128'
	screen_lacks 'mlx5_11'
	press Escape
	hides 'X5_12'
	mouse 0 14 2
	shows 'WHAT GREW'
	mouse 0 14 2 m
	window resize-window -x 100 -y 24
	shows '127 of 128 ports up'
}

@test "a port that can't be read shows no number, and its message outlasts the screen" {
	add_port mlx5_0:1
	add_port mlx5_1:1 counters/port_{rcv,xmit}_{data,packets}=N/A
	ibtop_in 100x24 "--sysroot $ROOT -i 0.1"
	shows 'mlx5_0:1 up +400G NDR +0 +0 +0.00 +0.00 +0.00' 'mlx5_1:1 up +400G NDR( +-){5} ' 'total of 1 known' '^ \* mlx5_1:1: .*unknown'
	press q
	assert_ended 0
	screen_matches '^ibtop: warning: mlx5_1:1: .*unknown'
}

@test "keys work while a device hangs, and its old numbers go" {
	window_start 80x24 'cluster_screen hung 1 0.1'
	shows '5 Hosts'
	press 1
	shows 'mlx5_7:1 late +400G( NDR)?( +-){3}'
	press 2
	shows 'WHAT GREW'
	press q
	assert_ended 0
}

@test "names can't send escape codes, and wide ones keep the columns straight" {
	add_port mlx5_0:1
	add_port '网卡_0:1'
	add_port $'a\e]2;owned\a\e[2J:1'
	ibtop_in 100x24 "--sysroot $ROOT -i 0.1"
	shows 'a\?]2;owned\?\?\[2J:1 up' '网卡_0:1 {10}up .*0.00' 'mlx5_0:1 {10}up'
	assert_lacks "$(window display -p '#{pane_title}')" owned
}

@test "colours are the basic eight, NO_COLOR has none, and outside UTF-8 all is ASCII" {
	ENVIRONMENT=TERM=screen ibtop_in 80x24 '--demo -i 0.1'
	shows 'demo7:1 up .*━'
	assert_matches "$(screen_text -e)" $'\e\\[32mup'
	ENVIRONMENT='NO_COLOR=1 LC_ALL=C' ibtop_in 80x24 '--demo -i 0.1'
	shows 'demo7:1 up .*[0-9] ===' '^\+ demo0:1'
	run -1 grep -E $'\e\\[([0-9]+;)*[34][0-8]' < <(screen_text -e)
	run -1 env LC_ALL=C grep '[^ -~]' < <(screen_text)
}

@test "a terminal that curses can't use gets the stream, and the reason" {
	ENVIRONMENT=TERM=no-such-type ibtop_in 120x24 '--demo -i 0.1 -t 0.2 demo0'
	assert_ended 0
	screen_matches "warning: the terminal type 'no-such-type'"
	screen_matches '^[0-9:.]+ +demo0:1( +[0-9.]+){5}$'
}

# Two runs of a minute, an hour apart; each sample's rxpck/s is its time as HHMMSS.
write_log() {
	local hour second
	for hour in 10 11; do
		echo 'time iface rxpck/s txpck/s rxMB/s txMB/s %ifutil'
		for second in {01..59}; do
			echo "2027-01-02T$hour:00:$second+00:00 mlx5_0:1 ${hour}00$second 5 100.00 200.00 50.00"
		done
	done >log
}

@test "a replay plays, pauses, steps, jumps and shows a gap" {
	write_log
	ENVIRONMENT=TERM=xterm-256color ibtop_in 100x24 '-f log'
	shows 'playing +1x' '2027-01-02 10:00:0'
	press Space t 10:00:30 Enter
	shows 'paused' 'mlx5_0:1 .* 100030 '
	press .
	shows 'mlx5_0:1 .* 100031 '
	press , Left
	shows 'mlx5_0:1 .* 100029 '
	press t +1h Enter
	shows 'mlx5_0:1 .* 110029 '
	press t 10:00:57 Enter
	shows ' 100057 '
	press + + + + Space
	shows '^ end +30x' ' 110059 '
	press Space t 10:00:59 Enter
	shows ' 100059 '
	press .
	shows ' 110001 ' '▄ ┊ ▄$'
	press ']'
	shows ' 110059 '
	press '['
	shows ' 100059 '
	click 26 23
	shows ' 100001 '
	press t noon Enter
	shows "'noon' is no time"
	press q
	assert_ended 0
}

@test "switching to the stream and back loses no sample" {
	write_log
	ibtop_in 100x24 '-f log'
	shows playing
	press Space t 10:00:40 Enter
	shows ' 100040 '
	press + + + + + s
	shows '^11:00:59'
	press s
	shows '^ end ' '┤█{30}'
	press q
	assert_ended 0
	assert_equal "$(screen_text -S - | awk '$2 == "mlx5_0:1" { print $3 }' | xargs)" "$(echo 1000{41..59} 1100{01..59})"
}

@test "keys come from the terminal when stdin is something else" {
	window_start 100x24 'echo q | ibtop --demo -i 0.1'
	shows 'demo7:1 up .*━'
	press Space
	shows PAUSED
	press q
	assert_ended 0
}
