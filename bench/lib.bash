# shellcheck shell=bash
# What the benchmarks share. Each prints rows of one Markdown table, and fails if a target is missed.
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
IBTOP_BUILD=${IBTOP_BUILD:-$SOURCE/build}
export SOURCE IBTOP_BUILD PATH=$IBTOP_BUILD:$IBTOP_BUILD/tests/tools:$PATH:/usr/sbin:/sbin LC_ALL=C.UTF-8
missed=0

# section TITLE
section() {
	printf '\n### %s\n\n| What | Measured | Target | Met |\n|---|---|---|---|\n' "$1"
}

# figure WHAT VALUE UNIT [OPERATOR LIMIT]: one row, such as: figure 'CPU, over the floor' 1.7 x '<=' 2
figure() {
	local verdict=''
	if (($# > 3)); then
		verdict=yes
		awk -v x="$2" "BEGIN { exit !(x ~ /^[0-9.]+\$/ && x $4 $5) }" || { verdict=NO; missed=1; }
	fi
	printf '| %s | %s %s | %s | %s |\n' "$1" "$2" "$3" "${4:+$4 $5 $3}" "$verdict"
}

# calculate EXPRESSION: to three significant digits.
calculate() {
	awk "BEGIN { x = $1; printf (x >= 100 ? \"%.0f\" : x >= 10 ? \"%.1f\" : x >= 1 ? \"%.2f\" : x >= 0.1 ? \"%.3f\" : \"%.4f\"), x }"
}

median() {
	sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# measure COMMAND...: runs it without its output; sets $wall_s, $cpu_s (children too) and $rss_mb.
measure() {
	# shellcheck disable=SC2034
	read -r wall_s cpu_s rss_mb < <(resources "$@")
}

finish() {
	exit $missed
}
