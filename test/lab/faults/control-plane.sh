# shellcheck shell=bash
# Part of faults.sh: the static pods of the cluster of "lab.sh ha".
# Many cures restart the kubelet, which then forgets how long it has backed off.

MANIFESTS=/etc/kubernetes/manifests PKI=/etc/kubernetes/pki
CONTROL_PLANES=(node1 node2 node3)

# The node has its own PID namespace. Its kubelet starts the programs again.
kill_on() { on "$1" "for p in \$(pidof ${*:2}); do kill -KILL \$p; done"; }
set_aside() { on "${1:?name a node}" "mv $2 /root/"; }
put_back() { on "${1:?name a node}" "mv /root/${2##*/} $2; systemctl restart kubelet"; }
# A kubelet that is left alone takes up to 90 seconds to replace its API server's mirror pod.
restart_kubelet_once_ready() {
	await 120 on "$1" 'curl -skf -m 3 https://127.0.0.1:6443/readyz' || die "$1's API server did not come back"
	on "$1" 'systemctl restart kubelet'
}

cause_manifest-typo() { spoil "$1" $MANIFESTS/kube-apiserver.yaml "sed -i 's/^ \(   - --allow-privileged\)/\1/' $MANIFESTS/kube-apiserver.yaml"; }
cure_manifest-typo() { on "${1:?name a node}" 'tar -xPf /root/sound.tar'; restart_kubelet_once_ready "$1"; }

# The copy is read last and wins, so the new flag never takes effect.
cause_manifest-backup() {
	on "${1:?name a node}" "systemctl stop kubelet
		sed -i.bak '/- --allow-privileged/a\\    - --audit-log-maxage=7' $MANIFESTS/kube-apiserver.yaml; systemctl start kubelet"
}
cure_manifest-backup() { on "${1:?name a node}" "systemctl stop kubelet; mv $MANIFESTS/kube-apiserver.yaml{.bak,}; systemctl start kubelet"; }

cause_scheduler-manifest-moved() { set_aside "$1" $MANIFESTS/kube-scheduler.yaml; }
cure_scheduler-manifest-moved() { put_back "$1" $MANIFESTS/kube-scheduler.yaml; }

edit_schedulers() { local n; for n in "${CONTROL_PLANES[@]}"; do on "$n" "sed -i '$1' $MANIFESTS/kube-scheduler.yaml"; done; }
cause_scheduler-flag() { edit_schedulers '/- --leader-elect=true/a\    - --port=0'; }
cure_scheduler-flag() { edit_schedulers '/- --port=0/d'; }

# The schedulers are restarted, since open watches outlive the right to them. An API server that starts mends the binding.
bind_scheduler() { kube patch clusterrolebinding system:kube-scheduler -p "{\"subjects\": [{\"kind\": \"User\", \"name\": \"$1\"}]}"; }
restart_schedulers() { local n; for n in "${CONTROL_PLANES[@]}"; do kill_on "$n" kube-scheduler; on "$n" 'systemctl restart kubelet'; done; }
cause_scheduler-refused() { bind_scheduler kube-scheduler; restart_schedulers; }
cure_scheduler-refused() { bind_scheduler system:kube-scheduler; restart_schedulers; }

cause_etcd-client-expired() {
	on "${1:?name a node}" "cd $PKI; cp apiserver-etcd-client.crt /root/
		openssl x509 -in /root/apiserver-etcd-client.crt -CA etcd/ca.crt -CAkey etcd/ca.key \\
			-not_before 20200101000000Z -not_after 20210101000000Z -out apiserver-etcd-client.crt"
	kill_on "$1" kube-apiserver
}
cure_etcd-client-expired() { put_back "$1" $PKI/apiserver-etcd-client.crt; }

cause_sa-key-missing() { set_aside "$1" $PKI/sa.key; kill_on "$1" kube-apiserver kube-controller-manager; }
cure_sa-key-missing() { put_back "$1" $PKI/sa.key; }

# As an upgrade leaves a node that cannot pull the new image.
apiserver_version() { on "${1:?name a node}" "sed -i 's/\(kube-apiserver:v\).*/\1$2/' $MANIFESTS/kube-apiserver.yaml"; }
cause_upgrade-image-missing() { kube cordon "$1"; apiserver_version "$1" "${K8S%.*}.$((${K8S##*.} + 1))"; }
cure_upgrade-image-missing() { kube uncordon "$1"; apiserver_version "$1" $K8S; restart_kubelet_once_ready "$1"; }

# No fault: each control plane in turn has its static pods replaced and its kubelet restarted.
cause_rolling-restart() {
	local n
	for n in "${CONTROL_PLANES[@]}"; do
		on "$n" "old=\$(pidof etcd kube-{apiserver,controller-manager,scheduler}); cd $MANIFESTS
			for f in *.yaml; do sed '/^    restarted:/d; /^    tier:/a\\    restarted: at-$EPOCHSECONDS' \$f >../next; mv ../next \$f; done
			for p in \$old; do timeout 90 tail -s 0.2 --pid \$p -f /dev/null; done"
		restart_kubelet_once_ready "$n"
	done
}
cure_rolling-restart() { :; }

# No fault: the file is whole again after four seconds.
cause_half-written-manifest() {
	on "${1:?name a node}" "f=$MANIFESTS/kube-controller-manager.yaml; cp \$f /root/whole.yaml; half=\$((\$(wc -c <\$f) / 2))
		{ head -c \$half; sleep 4; cat; } </root/whole.yaml >\$f"
}
cure_half-written-manifest() { :; }
