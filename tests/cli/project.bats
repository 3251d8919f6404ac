#!/usr/bin/env bats
# The manual, the help, the completion and the folders stay in step with the code.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

long_options() { grep -oE -- '--[a-z][a-z0-9-]*' | sort -u; }

@test "each command's help, man page and completion have the same options" {
	for command in '' check ping bench; do
		helped=$(ibtop $command --help | grep -E '^  (-.,|   ) --' | cut -c 7- | cut -d ' ' -f 1 | sort -u)
		assert_contains "$helped" --sysroot
		assert_equal "$(ibtop --complete $command -- | long_options)" "$helped"
		# Options of ping are written with one dash.
		assert_equal "$(grep '^\.It Fl' "$SOURCE/man/ibtop${command:+-$command}.1" |
			sed -E 's/Fl -?([a-z][a-z0-9-])/--\1/g' | long_options)" "$helped"
		for letter in $(ibtop $command --help | sed -n 's/^  -\([a-zA-Z]\).*/\1/p'); do
			grep -qE "^\.It.* Fl $letter( |$)" "$SOURCE/man/ibtop${command:+-$command}.1" || fail "$command: -$letter"
		done
	done
}

@test "the man page defines each metric" {
	assert_equal "$(sed -n '/^\.Sh COLUMNS/,/^\.Sh [^C]/s/^\.It Sy \([a-z0-9_]*\) .*/\1/p' "$SOURCE/man/ibtop.1")" \
		"$(ibtop --columns help | awk 'NR > 1 && $1 !~ /_pause_[1-7]/ { print $1 }')"
}

@test "each link in the manual leads somewhere, and each page is in the README" {
	cd "$SOURCE"
	for page in README.md docs/*.md; do
		[[ $page == README.md ]] || grep -qF "($page" README.md || fail "the README lacks $page"
		while IFS='#' read -r file heading; do
			target=$(dirname "$page")/${file:-${page##*/}}
			[[ -e $target ]] || fail "$page: no $file"
			[[ -z $heading ]] || sed -n 's/^#* //p' "$target" | tr -d '`,' | tr 'A-Z ' 'a-z-' | grep -qx -- "$heading" || fail "$page: no $file#$heading"
		done < <(grep -oE '\]\([^):]+\)' "$page" | cut -c 3- | tr -d ')')
	done
}

@test "a folder includes only those above it in the architecture's table" {
	allowed=''
	# shellcheck disable=SC2016
	for folder in $(sed -n 's/^| `\([a-z]*\)` | .*/\1/p' "$SOURCE/docs/architecture.md" | xargs); do
		allowed+=${allowed:+|}$folder
		assert_equal "$(grep -r '^#include "[a-z]*/' "$SOURCE/src/$folder" | grep -vE "#include \"($allowed)/")" ''
	done
	assert_equal "$(tr '|' '\n' <<<"$allowed" | sort)" "$(find "$SOURCE/src" -mindepth 1 -type d -printf '%f\n' | sort)"
}

# Runs one example in a network namespace that leads nowhere. A run that has no end gets one.
# shellcheck disable=SC2016
run_example() {
	unshare --net bash -o pipefail -c 'ip link set lo up
		sudo() { "$@"; }
		ibtop() {
			local words=("$@") at=0
			[[ ${1:-} =~ ^(check|ping|bench)$ ]] && at=1
			[[ " $* " =~ \ (--sysroot|-f)\  ]] || words=("${@:1:at}" --sysroot "$ROOT" "${@:at+1}")
			[[ " $* " == *" -- "* ]] && limit=20 || limit=$((at ? 20 : 1))
			timeout --preserve-status --foreground $limit ibtop "${words[@]}"
		}; '"$1" </dev/null
}

@test "the manual's examples run" {
	need_root
	need jq bc promtool
	need_library JANSSON SQLITE INIH MICROHTTPD MNL IBNETDISC
	export ROOT=$BATS_TEST_TMPDIR/root
	cd "$BATS_TEST_TMPDIR"
	for port in mlx5_0:{1,2,3} mlx5_1:{1,2} mlx5_2:1; do add_port "$port"; done
	printf '#!/bin/sh\n' >train.sh && chmod +x train.sh
	TZ=UTC ibtop --sysroot "$ROOT" -o night.db --format none 0.05 3
	mapfile -t examples < <(awk '/^```/ { inside = $0 == "```sh"; next } inside && /^(sudo )?ibtop/' "$SOURCE/README.md" "$SOURCE"/docs/*.md |
		sed 's/  *# .*//; s|/var/log/ibtop/|./|' | awk '!seen[$0]++')
	assert_between "${#examples[@]}" 40 200
	for example in "${examples[@]}"; do
		# Other hosts and a fabric have tests of their own; here such an example need only be understood.
		if [[ $example =~ --(hosts|job|fabric)|ibtop\ (ping|bench) ]]; then
			run eval "$example --help"
			assert_status 0
			continue
		fi
		run run_example "$example"
		[[ $output != *'ibtop: error:'* || $example == *' -s '* ]] || fail "$example" "$output"
		[[ $status == [03] || $example == *' check'* || $example == *' -s '* ]] || fail "$example: exit $status" "$output"
		assert_lacks "$output" "--help')"
	done
}
