# shellcheck shell=sh
# Prints the same for as long as nothing that matters changes on a node: its services, the processes whose ids are
# in $1, a few kernel settings, and the files in the other arguments. It is run every few seconds, so it starts one program only.

echo /run/systemd/units/invocation:*.service
for pid in $1; do
	state=gone
	read -r _ _ state _ <"/proc/$pid/stat"
	case $state in T | Z | gone) echo "$pid $state" ;; esac
done 2>/dev/null
for f in net/ipv4/ip_forward net/ipv6/conf/all/forwarding net/bridge/bridge-nf-call-iptables kernel/hostname; do
	value=
	read -r value <"/proc/sys/$f"
	echo "$value"
done 2>/dev/null
while read -r device _; do echo "$device"; done 2>/dev/null </proc/swaps
shift
stat -L -c '%s %i %Z' "$@" 2>/dev/null
