#!/usr/bin/env bats
# The files of contrib/ under a real systemd and cron, and the exporter on a real kernel: all in labhca.
# shellcheck disable=SC2016
load ../lib/common
load ../lib/lab

setup_file() {
	need_library MICROHTTPD SQLITE INIH
	need systemd cron
	export UNITS=$BATS_FILE_TMPDIR/units
	mkdir "$UNITS"
	for unit in "$SOURCE"/contrib/systemd/*; do
		sed "s|@bindir@|/usr/local/bin|" "$unit" >"$UNITS/$(basename "$unit" .in)"
	done
	lab_start
	lab_call "set -e; install $IBTOP_BUILD/ibtop /usr/local/bin/; labset mlx5_0:1 tx=25000000000"
}
teardown_file() { lab_stop; }

# For the machine's scripts: until_true SCRIPT, and scrape PORT. Starting curl there takes a second.
WAIT='until_true() { for _ in {1..200}; do eval "$1" >/dev/null 2>&1 && return; sleep 0.3; done; echo "never: $1" >&2; exit 1; }
	scrape() { { printf "GET /metrics HTTP/1.0\r\n\r\n" >&0; grep ^ibtop_; } <>/dev/tcp/127.0.0.1/$1; }'

@test "systemd-analyze accepts the units, and finds them well confined" {
	cd "$BATS_TEST_TMPDIR"
	cp "$UNITS"/* .
	sed -i "s|/usr/local/bin|$IBTOP_BUILD|" ./*.service
	run -0 systemd-analyze verify --man=no ./ibtop-*
	assert_lacks "$output" ibtop-
	systemd-analyze security --offline=yes --threshold=25 ./ibtop-*.service
}

@test "the units record, alert, prune and serve under systemd" {
	lab "$WAIT; cp -r $UNITS /run/units"'
		mkdir -p /etc/ibtop /var/log/ibtop /run/units/service.d
		printf "[alerts]\nalert = ifutil > 40\non_alert = touch /var/log/ibtop/paged /etc/paged\n" >/etc/ibtop/ibtop.ini
		printf "IBTOP_KEEP_DAYS=7\nIBTOP_INTERVAL=0.5\n" >/etc/default/ibtop
		touch -d "9 days ago" /var/log/ibtop/{20200101.db,20200101.db.spill1,job-1.txt,mine.db}
		touch -d "6 days ago" /var/log/ibtop/20200104.db
		printf "[Service]\nStandardOutput=append:/run/units.log\n" >/run/units/service.d/log.conf
		for target in sysinit basic; do printf "[Unit]\nDescription=empty\n" >/run/units/$target.target; done
		printf "[Unit]\nWants=ibtop-record.service ibtop-exporter.service ibtop-prune.service\n" >/run/units/test.target
		mount -t cgroup2 none /sys/fs/cgroup
		container=test SYSTEMD_UNIT_PATH=/run/units SYSTEMD_GENERATOR_PATH=/none SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/none \
			unshare -pfm --mount-proc --kill-child /lib/systemd/systemd --system --unit=test.target --log-target=kmsg &>/dev/null &
		manager=$!
		trap "kill -9 $manager; cat /run/units.log >&2; dmesg | grep systemd >&2" EXIT
		control() { nsenter -t $(pgrep -P $manager) -p -m env SYSTEMD_IGNORE_CHROOT=1 systemctl "$@"; }
		until_true "scrape 9684 >page && test -e /var/log/ibtop/paged -a ! -e /var/log/ibtop/20200101.db"
		grep mlx5_0:1 page
		echo "umad: $(ls -l /proc/$(pgrep -f -- "^/usr/local/bin/ibtop.* -o ")/fd | grep -c umad)"
		control is-active ibtop-prune.timer
		control stop ibtop-record ibtop-exporter
		control show -p Result ibtop-record ibtop-exporter ibtop-prune | sort -u
		echo "left:" $(ls /var/log/ibtop) $(ls /etc/paged 2>/dev/null)
		setpriv --reuid=65534 ibtop --config /dev/null -f "/var/log/ibtop/$(date +%Y%m%d).db" -q mlx5_0'
	assert_status 0
	assert_contains "$output" 'ibtop_tx_bytes_total{port="mlx5_0:1",source="sysfs"}'
	assert_contains "$output" 'ibtop_symbol_errors_total{port="mlx5_0:1"} 0'
	assert_contains "$output" $'umad: 8\nactive\n\nResult=success\nleft'
	assert_matches "$output" $'left: 20200104.db [0-9]{8}.db mine.db paged\n'
	assert_near "$(column_of mlx5_0:1 7 | grep -v - | median)" 50 10
}

@test "the cron file records and prunes under cron" {
	lab "$WAIT; install -m 644 $SOURCE/contrib/ibtop.cron ibtop.cron"'
		rm -rf /etc/crontab /etc/cron.d/* /var/spool/cron/crontabs/* /etc/ibtop /var/log/ibtop/*; mv ibtop.cron /etc/cron.d/ibtop
		mkdir -p /var/log/ibtop; touch -d 2031-01-01 /var/log/ibtop/20310101.db; touch -d 2031-03-01 /var/log/ibtop/20310301.db
		date -s "2031-03-04 00:00:00" >/dev/null
		unshare -pf --kill-child cron -f & trap "kill -9 $!" EXIT
		until_true "cron=\$(pgrep -P $!) && grep -q nanosleep /proc/\$cron/wchan"
		# The signal wakes cron, which then catches up on the minutes that it has missed.
		date -s "2031-03-04 00:04:59" >/dev/null; kill -HUP $cron
		until_true "ibtop -f /var/log/ibtop/20310304.db -q mlx5_0 | grep mlx5_0:1"
		until_true "test ! -e /var/log/ibtop/20310101.db"
		ls /var/log/ibtop/*.db'
	assert_status 0
	assert_equal "$output" $'/var/log/ibtop/20310301.db\n/var/log/ibtop/20310304.db'
}

@test "alerts go to syslog" {
	lab "$WAIT"'
		busybox syslogd -n -O log & trap "kill $!" EXIT
		until_true "test -S /dev/log"
		ibtop --config /dev/null --format none --syslog --alert "ifutil > 20" mlx5_0 0.3 2; echo "status $?"
		until_true "grep ibtop log"; cat log'
	assert_contains "$output" 'status 3'
	assert_matches "$output" 'daemon.warn ibtop\[[0-9]+\]: alert firing on mlx5_0:1'
	assert_lacks "$stderr" firing
}

@test "scrapes cost no device query, and give perfquery's numbers" {
	lab "$WAIT"'
		labset mlx5_1:1 tx_total=4000000000000 symbol=17
		ibtop --config /dev/null --format none -i 1h --listen 9000 mlx5_1 & trap "kill $!" EXIT
		until_true "scrape 9000"
		labqueries >/dev/null
		for _ in {1..5}; do scrape 9000; done | grep -E "^ibtop_(tx_bytes|symbol)" | sort | uniq -c
		labqueries
		perfquery -x -C mlx5_1 | grep XmitData'
	assert_matches "$output" '5 ibtop_tx_bytes_total\{port="mlx5_1:1",source="mad"\} 4000000000000'
	assert_matches "$output" '5 ibtop_symbol_errors_total\{port="mlx5_1:1"\} 17'
	assert_matches "$output" 'counters=0 port=[0-9]+ hw=0 resets=0'
	assert_matches "$output" 'PortXmitData:\.+1000000000000'
}
