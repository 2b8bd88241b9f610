# shellcheck shell=bash
# Part of lab.sh: boots and ends the network and the nodes.

# One new subtree per hierarchy, below the caller's own cgroup, so that the caller's limits still hold.
make_cgroups() {
	local name _ ctl path dir
	name=kblab-$(cksum <<<"$LAB_DIR" | cut -d' ' -f1)
	[[ -d /sys/fs/cgroup/memory ]] || die "the lab needs the cgroup v1 (hybrid) layout"
	while IFS=: read -r _ ctl path; do
		ctl=${ctl#name=}; dir=/sys/fs/cgroup/${ctl:-unified}${path%/}/$name
		echo "${ctl:-unified} $dir" >>"$RUN/cgroups"
		make_cgroup "$dir"
	done </proc/self/cgroup
}
make_cgroup() {
	local f; mkdir -p "$1"
	for f in cpuset.cpus cpuset.mems; do [[ ! -e $1/$f ]] || cat "$1/../$f" >"$1/$f"; done
}

start_network() {
	mkdir -p "$RUN"
	make_cgroups
	setsid -f unshare --net "$LAB" _hold </dev/null &>"$RUN/net.log"
	await 5 pid_of "$RUN/net.pid" || die "no network namespace: see $RUN/net.log"
	ssh-keygen -q -t ed25519 -N '' -C lab -f "$RUN/id_ed25519"
	cat >"$RUN/ssh_config" <<-END
		Host *
		  User ops
		  IdentityFile $RUN/id_ed25519
		  IdentitiesOnly yes
		  UserKnownHostsFile $RUN/known_hosts
		  BatchMode yes
	END
}
cmd__hold() { # holds the lab's network namespace: a bridge and no other link
	ip link set lo up
	ip link add br0 address $MAC:01 type bridge; ip addr add $NET.1/24 dev br0; ip link set br0 up
	save_pid $$ "$RUN/net.pid"
	exec sleep infinity
}

cmd__spawn() { # moves itself into the node's cgroups, which become the root of its cgroup namespace
	local _ dir
	while read -r _ dir; do make_cgroup "$dir/$1"; echo $$ >"$dir/$1/cgroup.procs"; done <"$RUN/cgroups"
	exec unshare --net --mount --pid --uts --ipc --cgroup --fork "$LAB" _boot "$1"
}

cmd__boot() { # is PID 1 of the node; ends by becoming systemd
	local node=$1 dir=$RUN/$1 root=$RUN/$1/root lab self _ i ctl
	(($$ == 1)) || die "_boot is internal"
	read -r self _ </proc/self/stat # still the host's /proc
	save_pid "$self" "$dir/pid"

	lab=/proc/$(pid_of "$RUN/net.pid")/ns/net
	nsenter --net="$lab" ip link del "$node" 2>/dev/null || true # from the node's last boot
	ip link add eth0 address "$MAC:1${node#node}" type veth peer name "$node" netns "$lab"
	nsenter --net="$lab" ip link set "$node" master br0 up
	ip link set lo up; ip addr add "$(addr "$node")/24" dev eth0; ip link set eth0 up
	ip route add default via $NET.1 # kubeadm wants one; it leads nowhere
	for i in {1..9}; do [[ node$i == "$node" ]] || ip route add "10.244.$i.0/24" via "$(addr "node$i")"; done
	echo 1 | tee /proc/sys/net/ipv4/{ip_forward,conf/all/route_localnet} >/dev/null
	hostname "$node"

	mkdir -p "$dir"/{upper,work,root,containerd,kubelet}
	mount -t overlay overlay -o "lowerdir=$ROOTFS,upperdir=$dir/upper,workdir=$dir/work" "$root"
	cd "$root"
	for i in containerd kubelet; do mount --bind "$dir/$i" "var/lib/$i"; done # overlays do not stack

	echo "$node" >etc/hostname
	[[ -s etc/machine-id ]] || tr -d - </proc/sys/kernel/random/uuid >etc/machine-id
	{ echo "127.0.0.1 localhost"; for i in {1..9}; do echo "$(addr "node$i") node$i"; done; } >etc/hosts
	cp "$dir"/ssh_host_ed25519_key* etc/ssh/
	put home/ops/.ssh/authorized_keys <"$RUN/id_ed25519.pub"
	put root/.ssh/authorized_keys <"$RUN/id_ed25519.pub"
	printf 'instance-id: %s\nlocal-hostname: %s\n' "$node" "$node" | put var/lib/cloud/seed/nocloud/meta-data
	put var/lib/cloud/seed/nocloud/user-data <"$dir/user-data"

	mount -t tmpfs -o mode=755 tmpfs run
	mount -t tmpfs -o mode=755 tmpfs dev
	for i in null zero full random urandom tty; do cp -a "/dev/$i" dev/; done
	mkdir dev/pts dev/shm
	mount -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts dev/pts
	mount -t tmpfs tmpfs dev/shm
	ln -s pts/ptmx dev/ptmx
	ln -s null dev/kmsg # kubelet will not start without one

	mount -t proc proc proc
	mount --bind proc/sys proc/sys
	mount --bind proc/sys/net proc/sys/net
	mount -o remount,bind,ro proc/sys
	for i in sysrq-trigger irq bus fs; do [[ ! -e proc/$i ]] || mount --bind -o ro "proc/$i" "proc/$i"; done
	# Dummy files that already hold what kubelet would set, and a boot id of the node's own.
	mkdir run/lab
	for i in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
		kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000 \
		"kernel/random/boot_id=$(cat /proc/sys/kernel/random/uuid)"; do
		echo "${i#*=}" >"run/lab/$(basename "${i%=*}")"
		mount --bind "run/lab/$(basename "${i%=*}")" "proc/sys/${i%=*}"
	done

	mount -t sysfs -o ro sysfs sys
	mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
	while read -r ctl _; do
		mkdir "sys/fs/cgroup/$ctl"
		case $ctl in
		unified) mount -t cgroup2 cgroup2 "sys/fs/cgroup/$ctl" ;;
		systemd) mount -t cgroup -o none,name=systemd cgroup "sys/fs/cgroup/$ctl" ;;
		*) mount -t cgroup -o "$ctl" cgroup "sys/fs/cgroup/$ctl" ;;
		esac
	done <"$RUN/cgroups"
	mount -o remount,ro sys/fs/cgroup

	mkdir -p .old; pivot_root . .old; cd /; hash -r
	PATH=$GUEST_PATH
	umount -l /.old; rmdir /.old
	mount --make-rshared /
	exec setpriv --bounding-set="$DROP" env -i container=kblab /sbin/init \
		systemd.unified_cgroup_hierarchy=0 SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1
}

introduce() { # NODE HOST-KEY-FILE
	echo "$1,$(addr "$1") $(<"$2")" >>"$RUN/known_hosts"
	printf 'Host %s\n  HostName %s\n' "$1" "$(addr "$1")" >>"$RUN/ssh_config"
}

booted() { [[ $(in_node "$1" systemctl is-system-running) =~ ^(running|degraded)$ ]]; }
cmd_up() {
	[[ ${1:-} == [1-9] ]] || die "usage: up N (1 to 9)"
	prepared || die "run prepare first"
	pid_of "$RUN/net.pid" >/dev/null || { cmd_down; start_network; }
	local n dir
	for n in $(seq -f node%g "$1"); do
		dir=$RUN/$n
		gone "$dir/pid" >/dev/null || continue
		if [[ ! -d $dir ]]; then
			mkdir "$dir"
			ssh-keygen -q -t ed25519 -N '' -C "$n" -f "$dir/ssh_host_ed25519_key"
			introduce "$n" "$dir/ssh_host_ed25519_key.pub"
			if [[ ${LAB_USER_DATA:-} ]]; then cat "$LAB_USER_DATA"; else printf '#cloud-config\n{}\n'; fi >"$dir/user-data"
		fi
		setsid -f "$LAB" _spawn "$n" </dev/null &>"$dir/boot.log"
	done
	for n in $(seq -f node%g "$1"); do
		await 10 pid_of "$RUN/$n/pid" && await 10 test -d "/proc/$(pid_of "$RUN/$n/pid")/root/run/systemd/system" &&
			await 90 booted "$n" || die "$n did not boot: see $RUN/$n/boot.log"
	done
	say "$1 node(s) up"
}

# runc freezes a container while it sets its cgroup up. If runc is killed just then, the container cannot die until it is thawed.
thawed_and_gone() { # PID-FILE [NODE]
	local freezer
	! gone "$1" || return 0
	freezer=$(sed -n 's/^freezer //p' "$RUN/cgroups")
	[[ -z $freezer ]] || find "$freezer/${2:-}" -name freezer.state -exec tee {} + <<<THAWED
	false
}

power_off() {
	local p
	if p=$(pid_of "$RUN/$1/pid"); then kill -KILL "$p"; fi
	await 30 thawed_and_gone "$RUN/$1/pid" "$1" || die "$1 is still running"
}
cmd_power-off() { power_off "${1:?name a node}"; }
cmd_reboot() { power_off "${1:?name a node}"; if is_vm "$1"; then cmd_vm; else cmd_up "${1#node}"; fi; }
cmd_replace() {
	[[ ${1:-} == node[1-9] && -d $RUN/$1 ]] || die "usage: replace NODE <USER-DATA"
	cat >"$RUN/$1/user-data"
	power_off "$1"
	rm -rf --one-file-system "${RUN:?}/$1"/{upper,work,containerd,kubelet}
	cmd_up "${1#node}"
}

remove_cgroup() { [[ ! -d $1 ]] || find "$1" -depth -type d -delete; }
cmd_down() {
	[[ -d $RUN ]] || return 0
	local f p _ dir
	# Killing a node's PID 1 ends its processes, and with them its mounts and links.
	for f in "$RUN"/node?/pid "$RUN/net.pid"; do if p=$(pid_of "$f"); then kill -KILL "$p"; fi; done
	for f in "$RUN"/node?/pid "$RUN/net.pid"; do await 30 thawed_and_gone "$f" || die "$f is still running"; done
	if [[ -e $RUN/cgroups ]]; then
		while read -r _ dir; do await 30 remove_cgroup "$dir" || die "cannot remove $dir"; done <"$RUN/cgroups"
	fi
	rm -rf --one-file-system "$RUN"
	say "down"
}
