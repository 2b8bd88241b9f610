# shellcheck shell=bash
# Part of faults.sh: mistakes in the cluster of "lab.sh ha" for which no rule was written. Only a component's state shows them.

add_flag() { spoil "$1" "$MANIFESTS/$2.yaml" "sed -i '/^    - $2\$/a\\    - $3' $MANIFESTS/$2.yaml"; } # NODE POD FLAG

cause_controllers-bad-duration() { add_flag "$1" kube-controller-manager --node-monitor-period=5; }
cure_controllers-bad-duration() { restore "$1"; }

cause_etcd-timing() { add_flag "$1" etcd --heartbeat-interval=900; }
cure_etcd-timing() { on "${1:?name a node}" 'tar -xPf /root/sound.tar'; free_kubelet "$1"; }

cause_audit-policy() {
	on "${1:?name a node}" "printf 'apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Everything}]\n' >$PKI/audit.yaml"
	add_flag "$1" kube-apiserver --audit-policy-file=$PKI/audit.yaml
}
cure_audit-policy() { restore "$1" "rm $PKI/audit.yaml"; }

cause_scheduler-wrong-port() {
	on "${1:?name a node}" "tar -cPf /root/sound.tar /etc/kubernetes/scheduler.conf; sed -i 's/\(server: .*\):[0-9]*/\1:6444/' /etc/kubernetes/scheduler.conf"
	kill_on "$1" kube-scheduler
}
cure_scheduler-wrong-port() { restore "$1"; kill_on "$1" kube-scheduler; }

cause_static-pod-path() { spoil "$1" /var/lib/kubelet/config.yaml "sed -i 's|^staticPodPath: .*|staticPodPath: /etc/kubelet.d|' /var/lib/kubelet/config.yaml"; }
cure_static-pod-path() { restore "$1"; }

cause_runtime-memory-limit() {
	on "${1:?name a node}" 'printf "[Service]\nLimitAS=64M\n" >/etc/systemd/system/containerd.service.d/limits.conf
		systemctl daemon-reload; systemctl restart --no-block containerd'
}
cure_runtime-memory-limit() {
	on "${1:?name a node}" 'rm /etc/systemd/system/containerd.service.d/limits.conf; systemctl daemon-reload; systemctl restart containerd kubelet'
}

# A download that was cut short.
cause_kubelet-truncated() {
	on "${1:?name a node}" 'head -c 3000000 "$(command -v kubelet)" >/opt/kubelet; chmod +x /opt/kubelet'
	kubelet_drop_in "$1" Service $'ExecStart=\nExecStart=/opt/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS'
}
cure_kubelet-truncated() { remove_kubelet_drop_in "$@"; }

cause_balancer-typo() {
	on node4 "tar -cPf /root/sound.tar /etc/haproxy/haproxy.cfg; sed -i 's/balance roundrobin/balance round-robin/' /etc/haproxy/haproxy.cfg
		systemctl restart --no-block haproxy"
}
cure_balancer-typo() { on node4 'tar -xPf /root/sound.tar; systemctl reset-failed haproxy; systemctl restart haproxy'; }

cause_coredns-unschedulable() {
	kube -n kube-system patch deployment coredns -p '{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null},
		"template": {"spec": {"nodeSelector": {"pool": "system"}}}}}'
}
cure_coredns-unschedulable() { kube -n kube-system patch deployment coredns -p '{"spec": {"template": {"spec": {"nodeSelector": {"pool": null}}}}}'; }

select_kube-proxy() { kube -n kube-system patch daemonset kube-proxy -p "{\"spec\": {\"template\": {\"spec\": {\"nodeSelector\": {\"pool\": $1}}}}}"; }
cause_kube-proxy-unselected() { select_kube-proxy '"system"'; }
cure_kube-proxy-unselected() { select_kube-proxy null; }
