# shellcheck shell=bash
# Part of faults.sh: faults of one node's own.

edit_containerd() { on "$1" "sed -i '$2' /etc/containerd/config.toml; systemctl restart containerd kubelet"; }
cause_cri-disabled() { edit_containerd "${1:?name a node}" 's/^disabled_plugins = \[/&"io.containerd.grpc.v1.cri", /'; }
cure_cri-disabled() { edit_containerd "${1:?name a node}" '/^disabled_plugins/s/"io.containerd.grpc.v1.cri", //'; }

cause_firewall() { on "${1:?name a node}" "iptables -N LAB-FAULT; iptables -I OUTPUT -j LAB-FAULT
	iptables -A LAB-FAULT -p tcp --dport 6443 -j ${2:-DROP}"; }
cure_firewall() { on "${1:?name a node}" 'iptables -D OUTPUT -j LAB-FAULT; iptables -F LAB-FAULT; iptables -X LAB-FAULT'; }

# Like the CA of an earlier cluster, it has the same name and another key.
EARLIER_CA="mkdir -p /root/earlier; cd /root/earlier
	new='openssl req -x509 -quiet -newkey rsa:2048 -nodes -days 30'
	\$new -subj /CN=kubernetes -keyout ca.key -out ca.crt"
CLIENT_CERT=/var/lib/kubelet/pki/kubelet-client-current.pem

cause_stale-kubelet-ca() {
	on "${1:?name a node}" "$EARLIER_CA
		cp /etc/kubernetes/kubelet.conf .
		sed -i \"s|\(certificate-authority-data:\).*|\1 \$(base64 -w0 ca.crt)|\" /etc/kubernetes/kubelet.conf
		systemctl restart kubelet"
}
cure_stale-kubelet-ca() { on "${1:?name a node}" 'mv /root/earlier/kubelet.conf /etc/kubernetes/; systemctl restart kubelet'; }

cause_stale-client-cert() {
	on "${1:?name a node}" "$EARLIER_CA
		\$new -subj /O=system:nodes/CN=system:node:$1 -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:false \\
			-addext extendedKeyUsage=clientAuth -keyout client.key -out client.crt
		cp $CLIENT_CERT current.pem; cat client.crt client.key >$CLIENT_CERT
		systemctl restart kubelet"
}
cure_stale-client-cert() { on "${1:?name a node}" "cat /root/earlier/current.pem >$CLIENT_CERT; systemctl restart kubelet"; }

cause_no-sudo() { on "${1:?name a node}" 'mv /etc/sudoers.d/ops /root/ops.sudoers'; }
cure_no-sudo() { on "${1:?name a node}" 'mv /root/ops.sudoers /etc/sudoers.d/ops'; }

cause_no-forwarding() { on "${1:?name a node}" 'echo AllowTcpForwarding no >/etc/ssh/sshd_config.d/lab.conf; systemctl restart ssh'; }
cure_no-forwarding() { on "${1:?name a node}" 'rm /etc/ssh/sshd_config.d/lab.conf; systemctl restart ssh'; }

cause_sshd-down() { on "${1:?name a node}" 'systemctl stop ssh'; }
cure_sshd-down() { on "${1:?name a node}" 'systemctl start ssh'; }
