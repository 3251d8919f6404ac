%{!?_unitdir: %global _unitdir /usr/lib/systemd/system}

Name:           ibtop
Version:        1.0.0
Release:        1%{?dist}
Summary:        sar and top for InfiniBand and RoCE
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(inih)
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(libibmad)
BuildRequires:  pkgconfig(libibnetdisc)
BuildRequires:  pkgconfig(libibumad)
BuildRequires:  pkgconfig(libibverbs)
BuildRequires:  pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(libmnl)
BuildRequires:  pkgconfig(libpci)
BuildRequires:  pkgconfig(ncursesw)
BuildRequires:  pkgconfig(sqlite3)
# Loaded only for --listen, so no dependency is found by itself.
Requires:       libmicrohttpd
Suggests:       iperf3
Suggests:       pdsh
Suggests:       perftest

%description
ibtop shows the traffic, utilisation, errors and congestion of RDMA ports, on
a live screen or as a stream for logs and scripts. It records and replays,
alerts, serves Prometheus, watches a whole fabric or many hosts, and checks,
pings and benchmarks a cluster.

%prep
%setup -q

%build
%configure --with-optional=yes --docdir=%{_docdir}/%{name} --with-systemdunitdir=%{_unitdir}
%make_build

%install
%make_install

%files
%license COPYING
%{_bindir}/ibtop
%{_mandir}/man1/ibtop*.1*
%{_unitdir}/ibtop*
%{_datadir}/%{name}
%{_datadir}/bash-completion/completions/ibtop
%{_datadir}/zsh/site-functions/_ibtop
%doc %{_docdir}/%{name}
