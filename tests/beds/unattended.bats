#!/usr/bin/env bats
# The files of contrib/ under a real systemd, in labhca; and under a real cron and syslogd, in namespaces.
# shellcheck disable=SC2016,SC2154
load ../lib/common
load ../lib/lab
load ../lib/tree
load ../lib/export

setup() {
	use_tree
	mkdir units
	for unit in "$SOURCE"/contrib/systemd/*; do
		sed "s|@bindir@|$IBTOP_BUILD|" "$unit" >"units/$(basename "$unit" .in)"
	done
}

teardown() {
	((${#pids[@]} == 0)) || kill -KILL "${pids[@]}"
	lab_stop
}

# in_private SCRIPT: in the background, with empty /dev, /run and /var/log; all it starts ends with it.
in_private() {
	need_root
	unshare -mpf true || skip "can't make namespaces"
	background unshare -mnpf --kill-child sh -ec '
		touch null; mount --bind /dev/null null
		for folder in /dev /run /var/log; do mount -t tmpfs none $folder; done
		touch /dev/null; mount --bind null /dev/null
		'"$1"
}

@test "systemd-analyze accepts the units, and finds them well confined" {
	need systemd-analyze
	run -0 systemd-analyze verify --man=no units/*
	assert_lacks "$output" ibtop-
	systemd-analyze security --offline=yes --threshold=25 units/*.service
}

@test "the units record, alert, prune and serve under systemd" {
	need_library MICROHTTPD SQLITE INIH
	need systemctl
	sed -i "s|$IBTOP_BUILD|/usr/local/bin|" units/*.service # the build may be in a folder that they hide
	mkdir units/service.d
	printf '[Service]\nStandardOutput=append:/run/units.log\n' >units/service.d/log.conf
	printf '[Unit]\nDescription=empty\n' | tee units/{sysinit,basic}.target
	printf '[Unit]\nWants=ibtop-record.service ibtop-exporter.service ibtop-prune.service\n' >units/test.target
	LABHCA=devices=2 lab_start
	lab "install $IBTOP_BUILD/ibtop /usr/local/bin/; cp -r $PWD/units /run/units"'
		labset mlx5_1:1 tx_total=4000000000000 symbol=17
		mkdir -p /etc/ibtop /var/log/ibtop
		printf "[alerts]\nalert = state == up on mlx5_0\non_alert = touch /etc/paged /var/log/ibtop/paged\n" >/etc/ibtop/ibtop.ini
		printf "IBTOP_KEEP_DAYS=7\nIBTOP_EXPORTER_OPTIONS=-i 1\n" >/etc/default/ibtop
		touch -d "9 days ago" /var/log/ibtop/{20200101.db,20200101.db.spill1,job-1.txt,mine.db}
		touch -d "6 days ago" /var/log/ibtop/20200104.db
		mount -t cgroup2 none /sys/fs/cgroup
		container=test SYSTEMD_UNIT_PATH=/run/units SYSTEMD_GENERATOR_PATH=/none SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/none \
			unshare -pfm --mount-proc --kill-child /lib/systemd/systemd --system --unit=test.target --log-target=kmsg &>/dev/null &
		echo $! >/run/manager'
	PATIENCE=300 eventually lab_call 'sleep 1; cd /var/log/ibtop && [[ -e paged && ! -e 20200101.db ]] &&
		{ printf "GET /metrics HTTP/1.0\r\n\r\n" >&0; grep mlx5_1:1 >/run/page; } <>/dev/tcp/127.0.0.1/9684 && grep -q ifutil /run/page'
	lab 'read -r systemd </proc/$(</run/manager)/task/$(</run/manager)/children
		control() { SYSTEMD_IGNORE_CHROOT=1 nsenter -t $systemd -p -m -r systemctl "$@"; }
		cat /run/page /run/units.log
		echo "umad:" $(ls -l /proc/[0-9]*/fd 2>/dev/null | grep -c umad)
		control list-units --no-legend "*.timer"
		control stop ibtop-record ibtop-exporter
		echo "results:" $(control show --value -p Result ibtop-record ibtop-exporter ibtop-prune)
		echo "left:" $(ls /var/log/ibtop /etc/paged 2>/dev/null)
		setpriv --reuid=65534 ibtop --config /dev/null -f "/var/log/ibtop/$(date +%Y%m%d).db" -q mlx5_0'
	assert_status 0
	assert_contains "$output" 'ibtop_tx_bytes_total{port="mlx5_1:1",source="sysfs"} 4000000000000'
	assert_contains "$output" 'ibtop_symbol_errors_total{port="mlx5_1:1"} 17'
	assert_contains "$output" 'umad: 2'
	assert_matches "$output" 'ibtop-prune.timer +loaded active'
	assert_contains "$output" 'results: success success success'
	assert_matches "$output" $'left: /var/log/ibtop: 20200104.db [0-9]{8}.db mine.db paged\n'
	assert_contains "$(column_of mlx5_0:1 7)" 0.00
}

@test "the cron file records and prunes under cron" {
	need_library SQLITE
	need cron crontab
	crontab -n "$SOURCE/contrib/ibtop.cron"
	mkdir cron.d bin logs
	# Both jobs at once, rather than at their times.
	sed -E 's/^[0-9*][^ ]*( [^ ]+){4}/@reboot/' "$SOURCE/contrib/ibtop.cron" >cron.d/ibtop
	printf '#!/bin/sh\nexec %s --sysroot %s --config /dev/null "$@"\n' "$IBTOP_BUILD/ibtop" "$ROOT" >bin/ibtop
	chmod 755 bin/ibtop && chmod 644 cron.d/ibtop
	touch -d '32 days ago' logs/20200101.db
	touch -d '29 days ago' logs/20200104.db
	in_private 'mkdir /var/log/ibtop; mount --bind logs /var/log/ibtop; mount --bind bin /usr/local/bin
		mount --bind cron.d /etc/cron.d; mount --bind null /etc/crontab; mount -t tmpfs none /var/spool/cron
		mkdir /var/spool/cron/crontabs; exec cron -f'
	eventually test ! -e logs/20200101.db
	[[ -e logs/20200104.db ]]
	rm logs/20200104.db
	eventually ibtop -f 'logs/%Y%m%d.db' -q
	assert_contains "$(ibtop -f 'logs/%Y%m%d.db' -q)" mlx5_0:1
}

@test "--syslog sends alerts there, and not to stderr" {
	need busybox
	in_private 'busybox syslogd -n -O log & until [ -S /dev/log ]; do sleep 0.02; done
		ibtop --sysroot root --format none --syslog --alert "state == up" 0.02 1 || echo "status $?"; wait'
	eventually grep ibtop log
	eventually grep 'status 3' out
	assert_matches "$(<log)" 'daemon.warn ibtop\[[0-9]+\]: alert firing on mlx5_0:1'
	assert_lacks "$(<err)" firing
}

@test "a syslog daemon that hangs holds up no sample, and later alerts go to stderr" {
	need busybox
	seq -f '--alert=rx_packets < %g' 900 >rules
	# shellcheck disable=SC2016
	in_private 'busybox syslogd -n -O log & until [ -S /dev/log ]; do sleep 0.02; done; kill -STOP $!
		xargs -a rules -d "\n" ibtop --sysroot root --syslog --alert "state == up for 4s" 0.1 50 || echo "ended"'
	eventually grep ended out
	assert_equal "$(grep -c mlx5_0:1 out)" 50
	assert_matches "$(<err)" "alert firing.*state == up for 4s.*syslog doesn't answer"
}
