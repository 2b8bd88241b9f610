# shellcheck shell=bash
# Part of lab.sh: runs kubeadm on the nodes, and saves their logs.

cmd_kubectl() { in_node node1 kubectl --kubeconfig /etc/kubernetes/admin.conf "$@"; }

cmd_images() { # NODE [IMAGE...]
	local n=$1 i; shift
	(($#)) || set -- pause kube-proxy coredns etcd kube-{apiserver,controller-manager,scheduler}
	for i; do in_node "$n" ctr -n k8s.io images import - <"$LAB_CACHE/images/$i.tar" >/dev/null; done
}

cmd_cni() {
	# Pods that start before kube-proxy has written its rules lose 30 seconds.
	await 120 in_node "$1" sh -c 'iptables-save | grep -q default/kubernetes' || die "no kube-proxy on $1"
	in_node "$1" tee /etc/cni/net.d/10-lab.conflist >/dev/null <<-END
		{"cniVersion": "1.0.0", "name": "lab", "plugins": [
		  {"type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
		   "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.${1#node}.0/24"}]]}},
		  {"type": "portmap", "capabilities": {"portMappings": true}}]}
	END
	cmd_kubectl wait --for=condition=Ready --timeout=90s "node/$1" >/dev/null || die "$1 is not Ready"
	say "$1 Ready"
}

timeouts() {
	local t=${LAB_TIMEOUT:-}
	[[ -z $t ]] || echo "timeouts: {controlPlaneComponentHealthCheck: $t, kubeletHealthCheck: $t, kubernetesAPICall: $t, discovery: $t, tlsBootstrap: $t}"
}
kubeadm_logged() { # NODE ARGS...
	local n=$1; shift
	in_node "$n" kubeadm "$@" 2>&1 | tee -a "$RUN/$n/kubeadm-$1.log"
}

cmd_init() {
	cmd_images node1
	# kubeadm refuses --kubernetes-version beside --config; kubernetesVersion likewise stops the look-up.
	in_node node1 tee /root/kubeadm.yaml >/dev/null <<-END
		apiVersion: kubeadm.k8s.io/v1beta4
		kind: InitConfiguration
		bootstrapTokens: [{token: $TOKEN}]
		localAPIEndpoint: {advertiseAddress: $(addr node1), bindPort: ${LAB_BIND_PORT:-6443}}
		$(timeouts)
		---
		apiVersion: kubeadm.k8s.io/v1beta4
		kind: ClusterConfiguration
		kubernetesVersion: $(in_node node1 kubeadm version -o short)
		imageRepository: $REPO
		controlPlaneEndpoint: ${LAB_ENDPOINT:-$(addr node1):6443}
		networking: {podSubnet: 10.244.0.0/16}
		etcd: {local: {imageTag: $ETCD_TAG}}
		dns: {imageTag: $DNS_TAG}
		---
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		imageGCHighThresholdPercent: 100
		evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
		---
		apiVersion: kubeproxy.config.k8s.io/v1alpha1
		kind: KubeProxyConfiguration
		conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
	END
	say "images imported"
	kubeadm_logged node1 init --config /root/kubeadm.yaml "$@"
	say "kubeadm init done"
	# This CoreDNS is older than the cache options in kubeadm's Corefile.
	cmd_kubectl -n kube-system get configmap coredns -o yaml | sed '/^ *disable \(success\|denial\) /d' |
		cmd_kubectl replace -f - >/dev/null
	cmd_cni node1
}

cmd_join() {
	local n hash
	if (($# == 0)); then for n in $(nodes); do [[ $n == node1 ]] || cmd_join "$n"; done; return; fi
	n=$1; shift
	cmd_images "$n" pause kube-proxy coredns
	hash=$(in_node node1 sh -c 'openssl x509 -pubkey -noout -in /etc/kubernetes/pki/ca.crt |
		openssl pkey -pubin -outform der | sha256sum | cut -d" " -f1')
	in_node "$n" tee /root/kubeadm.yaml >/dev/null <<-END
		apiVersion: kubeadm.k8s.io/v1beta4
		kind: JoinConfiguration
		discovery:
		  bootstrapToken:
		    apiServerEndpoint: $(in_node node1 sed -n 's/^controlPlaneEndpoint: //p' /root/kubeadm.yaml)
		    token: $TOKEN
		    caCertHashes: [sha256:$hash]
		$(timeouts)
	END
	kubeadm_logged "$n" join --config /root/kubeadm.yaml "$@"
	say "kubeadm join done"
	cmd_cni "$n"
}

# The plugins are named, since others would ask the hardware and the kernel that the nodes share with this machine.
cmd_sos() { # NODE FILE
	in_node "${1:?usage: sos NODE FILE}" sh -ec 'dir=$(mktemp -d); trap "rm -r $dir" EXIT
		sos report --batch --tmp-dir "$dir" -k kubernetes.kubelogs=on \
			-o kubernetes,containerd,logs,systemd,host,date,release,kernel,networking,process,filesys,memory >"$dir/said" 2>&1 ||
			{ cat "$dir/said" >&2; exit 1; }
		cat "$dir"/*.tar.xz' >"$2"
}

cmd_dump() { cmd_kubectl cluster-info dump --all-namespaces >"${1:?usage: dump FILE}"; }

cmd_capture() {
	local n out
	for n in $(nodes); do
		pid_of "$RUN/$n/pid" >/dev/null || continue
		out=${1:?usage: capture DIR}/$n; rm -rf "$out"; mkdir -p "$out"
		in_node "$n" journalctl --all -o json >"$out/journal.json"
		in_node "$n" journalctl --all -o short >"$out/journal.short"
		in_node "$n" sh -c 'cd /var/log; tar -c --ignore-failed-read pods cloud-init*.log 2>/dev/null' | tar -x -C "$out" || true
		in_node "$n" sh -c 'exec 2>&1; set -x; systemctl --no-pager -l -n0 status kubelet containerd; ip -br addr; ss -ltnp
			ls -l /etc/kubernetes /etc/kubernetes/manifests; cat /root/kubeadm.yaml /etc/default/kubelet' >"$out/status.txt" || true
		find "$RUN/$n" -maxdepth 1 -name 'kubeadm-*.log' -exec cp {} "$out/" \;
	done
	cmd_kubectl --request-timeout=3s get nodes,pods -A -o wide &>"$1/node1/kubectl-get.txt" || true
}
