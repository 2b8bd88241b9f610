# shellcheck shell=bash
# Settings and helpers for lab.sh and faults.sh.

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
LAB=$HERE/lab.sh
LAB_DIR=$(readlink -m "${LAB_DIR:-/var/tmp/kblab}")
LAB_CACHE=$(readlink -m "${LAB_CACHE:-$LAB_DIR/cache}")
export LAB_DIR LAB_CACHE
RUN=$LAB_DIR/run ROOTFS=$LAB_CACHE/rootfs
K8S=1.34.3 ETCD_TAG=3.5.16-0 DNS_TAG=v1.8.4 PAUSE_TAG=3.10.1
REPO=images.lab.test # made up: nothing is ever pulled
NET=10.77.0 MAC=02:77:00:00:00 # a node keeps both addresses through a reboot
TOKEN=abcdef.0123456789abcdef
# Nothing in a node may touch the clock, modules, kernel log, audit rules or raw devices.
DROP=-sys_time,-sys_module,-sys_rawio,-sys_pacct,-syslog,-audit_control,-audit_read,-wake_alarm,-mac_admin,-mac_override
GUEST_PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin

say() { echo "[lab ${SECONDS}s] $*" >&2; }
die() { say "$*"; exit 1; }
put() { install -D -m "${2:-644}" /dev/stdin "$1"; }
await() { # SECONDS CMD...
	local end=$((SECONDS + $1)); shift
	until "$@" &>/dev/null; do ((SECONDS < end)) || return 1; sleep 0.5; done
}

# A pid file holds "PID START-TIME", so that a recycled pid is never signalled.
started() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" {print $20}'; }
save_pid() { echo "$1 $(started "$1")" >"$2"; }
pid_of() { local p t; [[ -s $1 ]] && read -r p t <"$1" && [[ $(started "$p") == "$t" ]] && echo "$p"; }
gone() { ! pid_of "$1"; }
nodes() { local d; for d in "$RUN"/node?; do [[ ! -d $d ]] || basename "$d"; done; }
addr() { echo "$NET.1${1#node}"; }
is_vm() { [[ -e $RUN/$1/disk.img ]]; }
in_node() {
	local p node=$1; p=$(pid_of "$RUN/$node/pid") || die "$node is not up"; shift
	if is_vm "$node"; then
		"$LAB" ssh -l root -o ConnectTimeout=60 -o ServerAliveInterval=30 "$node" "${*@Q}"
		return
	fi
	nsenter -t "$p" -m -u -i -n -p -C setpriv --bounding-set="$DROP" \
		env -i PATH=$GUEST_PATH HOME=/root TERM="${TERM:-dumb}" "$@"
}
