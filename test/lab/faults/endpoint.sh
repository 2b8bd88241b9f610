# shellcheck shell=bash
# Part of faults.sh: what stands between the nodes and the API server.

VIP=$NET.50

# Cured before kubeadm gives up (LAB_TIMEOUT), init carries on. It ends with the node.
start_init() { setsid -f "$LAB" init </dev/null &>"$RUN/node1/init.log"; }

vip_pod() { # KUBECONFIG-NAME
	in_node node1 tee /etc/kubernetes/manifests/kube-vip.yaml >/dev/null <<-END
		apiVersion: v1
		kind: Pod
		metadata:
		  name: kube-vip
		  namespace: kube-system
		spec:
		  containers:
		  - name: kube-vip
		    image: $REPO/pause:$PAUSE_TAG
		    command:
		    - /kube-vip
		    env:
		    - name: port
		      value: "6443"
		    - name: vip_interface
		      value: eth0
		    - name: cp_enable
		      value: "true"
		    - name: address
		      value: $VIP
		    securityContext:
		      capabilities:
		        add:
		        - NET_ADMIN
		        - NET_RAW
		    volumeMounts:
		    - mountPath: /etc/kubernetes/admin.conf
		      name: kubeconfig
		    - mountPath: /kube-vip
		      name: program
		  hostAliases:
		  - hostnames:
		    - kubernetes
		    ip: 127.0.0.1
		  hostNetwork: true
		  volumes:
		  - hostPath:
		      path: /etc/kubernetes/$1
		    name: kubeconfig
		  - hostPath:
		      path: /opt/vip-standin
		    name: program
	END
}
cause_vip-deadlock() {
	# Linked to the host's libc, to share the project's build cache. The images have one that is no older.
	go build -C "$HERE" -o "$RUN/vip-standin" ./vip-standin
	in_node node1 install /dev/stdin /opt/vip-standin <"$RUN/vip-standin"
	vip_pod admin.conf
	LAB_ENDPOINT=$VIP:6443 start_init
	await 240 on node1 '(($(cat /var/log/pods/*kube-vip*/*/*.log | grep -c "is forbidden") >= 5))' ||
		die "the stand-in was never refused its lease; init said: $(tail -20 "$RUN/node1/init.log")"
}
cure_vip-deadlock() {
	vip_pod super-admin.conf
	await 120 on node1 "ip -o addr | grep -qF ' $VIP/'" || die "the VIP is still unbound"
}

haproxy_on() { # NODE BIND-OPTIONS SERVER...
	local server n=0
	{
		cat <<-END
			global
			  log /dev/log local0
			  maxconn 500
			defaults
			  mode tcp
			  log global
			  option tcplog
			  timeout connect 5s
			  timeout client 1h
			  timeout server 1h
			listen kube-apiserver
			  bind :6443 $2
			  balance roundrobin
			  default-server check inter 1s
		END
		for server in "${@:3}"; do echo "  server api$((++n)) $server"; done
	} | in_node "$1" tee /etc/haproxy/haproxy.cfg >/dev/null
	# Killed, because a graceful stop would let open connections outlive the change.
	on "$1" 'systemctl kill -s KILL haproxy 2>/dev/null || true; systemctl reset-failed; systemctl restart haproxy'
}
balancer() { # BIND-OPTIONS SERVER...
	on node3 'systemctl disable -q --now kubelet containerd'
	haproxy_on node3 "$@"
}
sound_balancer() { balancer '' "$(addr node1):6443"; }

cause_tls-balancer() {
	on node3 "cd /etc/haproxy
		new='openssl req -x509 -quiet -newkey rsa:2048 -nodes -days 30'
		\$new -subj '/CN=Example Corp CA' -keyout ca.key -out ca.crt
		\$new -subj /CN=lb.lab.test -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:$(addr node3) \
			-addext basicConstraints=CA:false -keyout lb.key -out lb.crt
		cat lb.crt lb.key >foreign.pem"
	balancer 'ssl crt /etc/haproxy/foreign.pem' "$(addr node1):6443 ssl verify none"
}
cure_tls-balancer() { sound_balancer; }

cause_pool-port() { balancer '' "$(addr node1):8443"; }
cure_pool-port() { sound_balancer; }

cause_foreign-pool() {
	if ! on node4 'test -e /etc/kubernetes/admin.conf'; then
		"$LAB" images node4
		in_node node1 sed "/^controlPlaneEndpoint/d; s/$(addr node1)/$(addr node4)/" /root/kubeadm.yaml |
			on node4 'cat >/root/kubeadm.yaml; kubeadm init --config /root/kubeadm.yaml --skip-phases=addon' >/dev/null
	fi
	balancer '' "$(addr node1):6443" "$(addr node4):6443"
}
cure_foreign-pool() { sound_balancer; }

cause_bind-port() {
	LAB_BIND_PORT=8443 start_init
	await 240 on node1 "curl -skf -m 2 https://$(addr node1):8443/livez" ||
		die "the API server never answered; init said: $(tail -20 "$RUN/node1/init.log")"
}
cure_bind-port() { haproxy_on node1 '' "$(addr node1):8443"; }
