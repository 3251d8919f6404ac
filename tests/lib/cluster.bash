# Hosts for --hosts: each is a real sshd in network, mount and UTS namespaces of its own, on a bridge
# that leads nowhere else. The caller has such namespaces too, in which /etc/hosts, /etc/ssh and the
# home folder are the bed's, so that no other name resolves and no real key or setting is read.
#
#   setup_file() { cluster_start gpu01 gpu02; }
#   teardown_file() { cluster_stop; }
#   ROOT=$(host_root gpu01) add_port mlx5_0:1
#   run on_caller ibtop --hosts 'gpu[01-02]' --sysroot "$CLUSTER_SYSROOT" 1 1
#
# $CLUSTER_SYSROOT is one path that shows each host its own tree. Host N is 10.77.0.N on mgmt0.
# Programs in $CLUSTER/bin come first in the hosts' PATH. Nothing outlives the process that called
# cluster_start.

need_cluster() {
	local program
	((EUID == 0)) || skip "needs root"
	for program in sshd ssh ssh-keygen ip unshare nsenter setpriv; do
		command -v $program >/dev/null || skip "$program is not installed"
	done
	unshare --net --mount --uts true || skip "can't make namespaces"
}

# cluster_start HOST...
cluster_start() {
	local host
	need_cluster
	CLUSTER=$(mktemp -d "${BATS_FILE_TMPDIR:-${TMPDIR:-/tmp}}/cluster.XXXXXX")
	CLUSTER_SYSROOT=$CLUSTER/sysroot
	export CLUSTER CLUSTER_SYSROOT
	unset SSH_AUTH_SOCK WCOLL "${!PDSH_@}" "${!SLURM_@}"
	mkdir "$CLUSTER"/{bin,home,hosts,ssh,sysroot}
	cluster_write_settings
	cluster_start_caller
	for host; do cluster_add_host "$host"; done
}

cluster_write_settings() {
	local name key
	for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "$CLUSTER/ssh/$key"; done
	echo "bed $(<"$CLUSTER/ssh/host.pub")" >"$CLUSTER/ssh/known_hosts"
	cat >"$CLUSTER/ssh/ssh_config" <<-END
		IdentityFile $CLUSTER/ssh/user
		IdentitiesOnly yes
		UserKnownHostsFile $CLUSTER/ssh/known_hosts
		HostKeyAlias bed
		KexAlgorithms curve25519-sha256
	END
	cat >"$CLUSTER/ssh/sshd_config" <<-END
		HostKey $CLUSTER/ssh/host
		AuthorizedKeysFile $CLUSTER/ssh/user.pub
		PermitRootLogin prohibit-password
		PidFile none
		StrictModes no
		UsePAM no
		MaxStartups 200
	END
	{
		printf 'SetEnv "PATH=%s"' "$CLUSTER/bin:/usr/sbin:/usr/bin:/sbin:/bin"
		for name in ASAN_OPTIONS UBSAN_OPTIONS LSAN_OPTIONS; do printf ' "%s=%s"' $name "${!name:-}"; done
		echo
	} >>"$CLUSTER/ssh/sshd_config"
	printf '127.0.0.1 localhost\n10.77.255.254 caller\n' >"$CLUSTER/etc-hosts"
	printf '%s: files\n' passwd group shadow hosts >"$CLUSTER/nsswitch.conf"
	printf '%s\n' "root:x:0:0::$CLUSTER/home:/bin/sh" sshd:x:101:65534::/run/sshd:/bin/false \
		nobody:x:65534:65534::/:/bin/false >"$CLUSTER/passwd"
}

cluster_start_caller() {
	# shellcheck disable=SC2016
	setpriv --pdeathsig KILL unshare --net --mount --uts sh -ec '
		mount --bind "$CLUSTER/etc-hosts" /etc/hosts
		mount --bind "$CLUSTER/nsswitch.conf" /etc/nsswitch.conf
		mount --bind "$CLUSTER/passwd" /etc/passwd
		mount --bind "$CLUSTER/ssh" /etc/ssh
		mount -t tmpfs run /run
		mkdir /run/sshd
		echo caller >/proc/sys/kernel/hostname
		ip link set lo up
		ip link add mgmt0 up type bridge
		ip address add 10.77.255.254/16 dev mgmt0
		echo $$ >"$CLUSTER/caller.pid"
		exec sleep infinity' </dev/null >"$CLUSTER/caller.log" 2>&1 3>&- &
	disown
	cluster_await test -s "$CLUSTER/caller.pid" || fail "$(<"$CLUSTER/caller.log")"
}

cluster_await() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.01
	done
}

# cluster_add_host HOST [SSHD_OPTION...]
cluster_add_host() {
	local folder=$CLUSTER/hosts/$1 known caller
	mapfile -t known <"$CLUSTER/etc-hosts"
	local number=$((${#known[@]} - 1))
	local address=10.77.$((number / 250)).$((number % 250))
	read -r caller <"$CLUSTER/caller.pid"
	mkdir -p "$folder/root"
	echo "$address $1" >>"$CLUSTER/etc-hosts"
	# shellcheck disable=SC2016
	setpriv --pdeathsig KILL nsenter -t "$caller" -m unshare --net --mount --uts sh -ec '
		mount --bind "$1/root" "$CLUSTER_SYSROOT"
		echo "${1##*/}" >/proc/sys/kernel/hostname
		printf "%s\n" "link set lo up" "link add mgmt0 up type veth peer name host$2 netns $3" \
			"address add $4/16 dev mgmt0" | ip -batch -
		nsenter -t "$3" -n ip link set "host$2" up master mgmt0
		echo $$ >"$1/pid"
		shift 4
		exec "$@"' sh "$folder" "$number" "$caller" "$address" "$(command -v sshd)" -De "${@:2}" \
		</dev/null >"$folder/log" 2>&1 3>&- &
	disown
	cluster_await grep -qs 'Server listening' "$folder/log" || fail "$(<"$folder/log")"
}

# host_root HOST: the tree that it sees as $CLUSTER_SYSROOT.
host_root() {
	echo "$CLUSTER/hosts/$1/root"
}

# host_pid HOST: a process in its namespaces, as for "ip link set DEVICE netns PID".
host_pid() {
	cat "$CLUSTER/hosts/$1/pid"
}

# exec_on_caller COMMAND...: in place of this shell, so that after "&" it is the process $!.
exec_on_caller() {
	HOME=$CLUSTER/home exec nsenter -t "$(<"$CLUSTER/caller.pid")" -n -m -u --wd="$PWD" "$@"
}

on_caller() (
	exec_on_caller "$@"
)

# on_host HOST COMMAND...
on_host() {
	nsenter -t "$(host_pid "$1")" -n -m -u "${@:2}"
}

# host_processes HOST: "PID NAME" for all that runs there but the listening sshd.
host_processes() {
	local pid
	pid=$(host_pid "$1")
	pgrep -l --ns "$pid" --nslist net | awk -v pid="$pid" '$1 != pid'
}

# hosts_are_idle HOST...
hosts_are_idle() {
	local host left
	for host; do
		left=$(host_processes "$host")
		[[ -z $left ]] || fail "left on $host:" "$left" || return
	done
}

cluster_stop() {
	[[ -s ${CLUSTER:-}/caller.pid ]] || return 0
	local pids namespaces=()
	mapfile -t pids < <(cat "$CLUSTER/caller.pid" "$CLUSTER"/hosts/*/pid 2>/dev/null)
	mapfile -t namespaces < <(cd /proc && readlink "${pids[@]/%//ns/net}")
	# Only what is in the bed's own namespaces, whatever has become of those numbers since.
	find /proc/[0-9]*/ns/net -maxdepth 0 -printf '%l %h\n' 2>/dev/null |
		awk -v ours="${namespaces[*]}" -v outside="$(readlink /proc/self/ns/net)" \
			'$1 != outside && index(ours, $1) { split($2, path, "/"); print path[3] }' |
		xargs -r kill -KILL 2>/dev/null || true
}
