# shellcheck shell=bash
# Part of faults.sh: etcd in the cluster of "lab.sh ha", and control planes that cannot join it.

ETCDCTL="etcdctl --cacert $PKI/etcd/ca.crt --cert $PKI/etcd/server.crt --key $PKI/etcd/server.key"

stop_etcd() { set_aside "$1" $MANIFESTS/etcd.yaml; await 60 not on "$1" 'pidof etcd' || die "etcd still runs on $1"; }
start_etcd() { on "${1:?name a node}" "mv /root/etcd.yaml $MANIFESTS/"; }
while_etcd_is_stopped() { stop_etcd "${1:?name a node}"; on "$1" "$2"; start_etcd "$1"; }
# An API server with no etcd hangs, and its kubelet may then wait on it for minutes before it starts or stops any pod.
free_kubelet() { kill_on "${1:?name a node}" kube-apiserver; on "$1" 'systemctl restart kubelet'; }
mend_etcd() { while_etcd_is_stopped "$@"; free_kubelet "$1"; }
peer_port() { on "${2:?name a node}" "for chain in INPUT OUTPUT; do iptables $1 \$chain -p tcp --dport 2380 -j DROP; done"; } # -I|-D NODE

cause_etcd-manifest-moved() { stop_etcd "$1"; }
cure_etcd-manifest-moved() { start_etcd "$1"; free_kubelet "$1"; }

cause_etcd-peers-blocked() { peer_port -I node2; peer_port -I node3; }
cure_etcd-peers-blocked() { peer_port -D node2; peer_port -D node3; }

cause_etcd-quota() { on node1 "sed -i '/- --data-dir=/a\\    - --quota-backend-bytes=1000000' $MANIFESTS/etcd.yaml"; }
cure_etcd-quota() {
	on node1 "sed -i /--quota-backend-bytes/d $MANIFESTS/etcd.yaml"
	await 120 on node1 "p=\$(pidof etcd) && ! grep -qa quota-backend /proc/\$p/cmdline && $ETCDCTL alarm disarm" || die "the alarm stays"
}

cause_etcd-corrupt() { # NODE [SED-SCRIPT for its manifest]
	while_etcd_is_stopped "$1" "cp -a /var/lib/etcd/member /root/; sed -i '${2:-}' /root/etcd.yaml
		dd if=/dev/urandom of=/var/lib/etcd/member/snap/db bs=4096 seek=2 count=300 conv=notrunc status=none"
}
cure_etcd-corrupt() { mend_etcd "$1" 'rm -r /var/lib/etcd/member; mv /root/member /var/lib/etcd/'; }

# The data moves to a small tmpfs, which a stray backup fills.
cause_etcd-disk-full() {
	while_etcd_is_stopped "$1" 'mv /var/lib/etcd/member /root/; rm -f /root/member/wal/*.tmp
		mount -t tmpfs -o size=200m,mode=700 tmpfs /var/lib/etcd; mv /root/member /var/lib/etcd/
		cat /dev/zero >/var/lib/etcd/snapshot-backup.db 2>/dev/null || true'
}
cure_etcd-disk-full() { mend_etcd "$1" 'mv /var/lib/etcd/member /root/; umount -l /var/lib/etcd; mv /root/member /var/lib/etcd/'; }

reset_node() {
	on "${1:?name a node}" 'systemctl stop rejoin 2>/dev/null || true
		kubeadm reset -f --skip-phases remove-etcd-member &>/dev/null; rm -rf /var/lib/etcd/member'
	await 30 kube delete node "$1" --ignore-not-found || die "cannot delete the Node $1"
}
# etcd refuses for a while after a member has come or gone.
remove_member() {
	await 60 on node1 "members=\$($ETCDCTL member list)
		for id in \$(grep -F //$(addr "$1"): <<<\"\$members\" | cut -d, -f1); do $ETCDCTL member remove \$id; done" || die "$1 is still a member"
}
leave() { reset_node "$1"; remove_member "$1"; }
start_join() { "$LAB" upload-certs; on "$1" 'systemd-run -q --unit rejoin --collect sh /root/join.sh'; }
join_afresh() { leave "$1"; "$LAB" join-control-plane "$1" >/dev/null; }

# The join fails at check-etcd, after two minutes.
cause_etcd-stale-member() { reset_node "$1"; start_join "$1"; }
cure_etcd-stale-member() { join_afresh "$1"; }

# As after a join that was given up once it had announced its member.
cause_etcd-learner-left() {
	leave "$1"
	await 60 on node1 "$ETCDCTL member add $1 --learner --peer-urls https://$(addr "$1"):2380" >/dev/null || die "etcd takes no learner"
}
cure_etcd-learner-left() { join_afresh "$1"; }

cause_join-peer-blocked() { leave "$1"; peer_port -I "$1"; start_join "$1"; }
cure_join-peer-blocked() { peer_port -D "$1"; join_afresh "$1"; }

TAKE_API_PORT='systemd-run -q --collect --unit squatter busybox httpd -f -p 6443'
OLD_ETCD_DATA='mkdir -p /var/lib/etcd/member/{snap,wal}; head -c 100000 /dev/urandom >/var/lib/etcd/member/snap/db'

cause_join-dirty-host() {
	leave "$1"
	# Earlier faults may have left it a bridge, and pods that the API would keep for a minute.
	on "$1" 'ip link del cni0 2>/dev/null || true'
	kube delete pods -A --field-selector "spec.nodeName=$1" --force 2>/dev/null
	cause_ip-forward "$1"
	on "$1" "$TAKE_API_PORT; $OLD_ETCD_DATA; systemctl restart kubelet"
	not on "$1" 'sh /root/join.sh' &>"$RUN/$1/kubeadm-join.log" || die "$1 joined"
}
cure_join-dirty-host() { on "${1:?name a node}" 'systemctl stop squatter'; cure_ip-forward "$1"; join_afresh "$1"; }

cause_dirty-hosts() {
	on node1 "$TAKE_API_PORT"
	cause_ip-forward node2
	on node2 "$OLD_ETCD_DATA"
	on node3 "cp /etc/machine-id /root/; echo $(on node2 'cat /etc/machine-id') >/etc/machine-id
		systemctl restart systemd-journald containerd
		iptables -I INPUT -s $(addr node1) -p tcp --dport 2380 -j DROP"
	kubelet_port -I node4
	on node4 'hostname node3'
}
cure_dirty-hosts() {
	on node1 'systemctl stop squatter'
	cure_ip-forward node2
	on node2 'rm -r /var/lib/etcd/member'
	on node3 "cat /root/machine-id >/etc/machine-id; systemctl restart systemd-journald
		iptables -D INPUT -s $(addr node1) -p tcp --dport 2380 -j DROP"
	kubelet_port -D node4
	on node4 'hostname node4'
}

cause_etcd-wiped() { while_etcd_is_stopped "$1" 'mv /var/lib/etcd/member /root/wiped'; }
cure_etcd-wiped() { mend_etcd "$1" 'rm -rf /var/lib/etcd/member; mv /root/wiped /var/lib/etcd/member'; }

# One key is written again and again, until its old revisions fill a small quota.
cause_etcd-garbage() {
	on node1 "sed -i '/- --data-dir=/a\\    - --quota-backend-bytes=40000000' $MANIFESTS/etcd.yaml"
	await 180 on node1 "p=\$(pidof etcd) && grep -qa quota-backend /proc/\$p/cmdline && $ETCDCTL endpoint health" || die "etcd does not take the quota"
	on node1 "for i in \$(seq 200); do head -c 750000 /dev/urandom | base64 -w0 | $ETCDCTL put /garbage >/dev/null 2>&1 || break; done
		$ETCDCTL alarm list | grep -q NOSPACE"
}
cure_etcd-garbage() { cure_etcd-quota; }
