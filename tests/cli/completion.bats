#!/usr/bin/env bats
# The shells' completion, through the real shells.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

setup_file() {
	export ROOT=$BATS_FILE_TMPDIR/root
	add_port mlx5_0:1
	add_roce_port mlx5_1:1 ens1 100000
}

# bash_offers WORD...: the last word is being typed.
bash_offers() {
	# shellcheck source=../../contrib/completion/ibtop
	. "$SOURCE/contrib/completion/ibtop"
	COMP_WORDS=(ibtop "$@") COMP_CWORD=$#
	_ibtop ibtop
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options, choices, metrics and devices" {
	assert_equal "$(bash_offers ch)" check
	assert_equal "$(bash_offers --time)" '--time --time-format'
	assert_equal "$(bash_offers --units M)" 'MB Mbit'
	assert_equal "$(bash_offers --source =)" 'auto mad sysfs'
	assert_equal "$(bash_offers --columns ifutil,symb)" ifutil,symbol_errors
	assert_equal "$(bash_offers --sysroot "$ROOT" -d '')" 'mlx5_0 mlx5_1 ens1'
	assert_equal "$(bash_offers --sysroot "$ROOT" mlx)" 'mlx5_0 mlx5_1'
	assert_equal "$(bash_offers ping --fullm)" --fullmesh
	assert_equal "$(bash_offers bench wr)" write
}

@test "zsh completes an option and a device" {
	need zsh tmux
	terminal() { tmux -S "$BATS_TEST_TMPDIR/socket" "$@"; }
	shows() { terminal capture-pane -pJ | grep -qF -- "$1"; }
	mkdir "$BATS_TEST_TMPDIR/functions" && cp "$SOURCE/contrib/completion/_ibtop" "$BATS_TEST_TMPDIR/functions"
	terminal -f /dev/null new-session -d -x 200 'timeout --foreground 60 zsh -f' 3>&-
	terminal send-keys "fpath+=($BATS_TEST_TMPDIR/functions); autoload compinit; compinit -uD; echo rea''dy" Enter
	eventually shows ready
	terminal send-keys "ibtop --sysroot $ROOT --unit" Tab G Tab '--device=en' Tab
	eventually shows '--units Gbit --device=ens1'
	terminal kill-server
}
