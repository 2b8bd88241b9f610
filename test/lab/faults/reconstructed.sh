# shellcheck shell=bash
# Part of faults.sh: incidents that need a cloud or an operator. Their files and objects are put in place by hand.

OLD_K8S=1.29.4
DIGEST=0f3c9a7be1d24c58a6b07e91f2d3c4b5a69788796a5b4c3d2e1f00112233aabb

apply() { kube apply -f -; }
crd() { # KIND PLURAL GROUP VERSION: cluster-scoped, with no schema
	apply <<-END
		apiVersion: apiextensions.k8s.io/v1
		kind: CustomResourceDefinition
		metadata: {name: $2.$3}
		spec:
		  group: $3
		  scope: Cluster
		  names: {kind: $1, plural: $2}
		  versions:
		  - {name: $4, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
	END
	await 60 kube get "$2.$3" || die "the API does not serve $2"
}

# The webhook has no server and changes nothing. The Deployment is paused, as no image here has that digest.
cause_coredns-digest() {
	apply <<-END
		apiVersion: admissionregistration.k8s.io/v1
		kind: MutatingWebhookConfiguration
		metadata: {name: connaisseur-webhook}
		webhooks:
		- name: connaisseur-svc.connaisseur.svc
		  admissionReviewVersions: [v1]
		  sideEffects: None
		  clientConfig: {service: {name: connaisseur-svc, namespace: connaisseur}}
		  objectSelector: {matchLabels: {lab.test/selected: never}}
		  rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
	END
	kube -n kube-system rollout pause deployment/coredns
	kube -n kube-system set image deployment/coredns "coredns=$REPO/coredns:$DNS_TAG@sha256:$DIGEST"
}
cure_coredns-digest() {
	kube delete mutatingwebhookconfiguration connaisseur-webhook
	kube -n kube-system set image deployment/coredns "coredns=$REPO/coredns:$DNS_TAG"
	kube -n kube-system rollout resume deployment/coredns
}

cause_old-kubeadm() {
	local binary=$LAB_CACHE/bin/kubeadm-$OLD_K8S tmp=$RUN/mamba
	if [[ ! -e $binary ]]; then
		MAMBA_ROOT_PREFIX=$tmp CONDA_PKGS_DIRS=$tmp/pkgs HOME=$tmp \
			micromamba create -q -y -p "$tmp/env" -c conda-forge kubernetes-server=$OLD_K8S >/dev/null
		install "$tmp/env/bin/kubeadm" "$binary"
	fi
	in_node node1 install /dev/stdin /usr/local/bin/kubeadm <"$binary"
}
cure_old-kubeadm() { in_node node1 rm /usr/local/bin/kubeadm; }

# No Cilium runs. The init container only prints the real one's error, and goes on failing after the cure.
cause_cilium-kkp() {
	crd CiliumClusterwideNetworkPolicy ciliumclusterwidenetworkpolicies cilium.io v2
	kube create namespace cluster-x7k2p
	await 60 kube -n cluster-x7k2p get serviceaccount default || die "the namespace has no service account"
	apply <<-END
		apiVersion: networking.k8s.io/v1
		kind: NetworkPolicy
		metadata: {name: default-deny-all-egress, namespace: cluster-x7k2p}
		spec: {podSelector: {}, policyTypes: [Egress]}
		---
		apiVersion: networking.k8s.io/v1
		kind: NetworkPolicy
		metadata: {name: seed-apiserver-allow, namespace: cluster-x7k2p}
		spec:
		  podSelector: {matchLabels: {app: apiserver}}
		  policyTypes: [Egress]
		  egress: [{to: [{ipBlock: {cidr: $(addr node1)/32}}]}]
		---
		apiVersion: v1
		kind: Pod
		metadata: {name: apiserver-6d5f7-q2x9z, namespace: cluster-x7k2p, labels: {app: apiserver}}
		spec:
		  nodeName: ${1:?name a node}
		  initContainers:
		  - name: etcd-running
		    image: $REPO/pause:$PAUSE_TAG
		    command:
		    - sh
		    - -c
		    - |
		      echo '{"level":"error","msg":"failed to initialize etcd cluster configuration: dial tcp 10.96.0.1:443: i/o timeout"}'
		      exit 1
		  containers: [{name: apiserver, image: "$REPO/pause:$PAUSE_TAG"}]
	END
}
cure_cilium-kkp() {
	apply <<-END
		apiVersion: cilium.io/v2
		kind: CiliumClusterwideNetworkPolicy
		metadata: {name: cilium-seed-apiserver-allow}
		spec:
		  endpointSelector: {matchLabels: {app: apiserver}}
		  egress: [{toEntities: [kube-apiserver]}]
	END
}

node_class() { # MORE-SPEC
	crd IBMNodeClass ibmnodeclasses karpenter-ibm.sh v1alpha1
	apply <<-END
		apiVersion: karpenter-ibm.sh/v1alpha1
		kind: IBMNodeClass
		metadata: {name: default}
		spec: {region: us-south, vpc: r006-lab, resourceGroup: lab, image: ubuntu, apiServerEndpoint: "https://$API", $1}
	END
}
cause_nodeclass() { node_class 'bootstrapMode: auto, userData: "echo hello"'; }
cure_nodeclass() { node_class 'bootstrapMode: auto, userDataAppend: "echo hello"'; }
cause_iks-cluster-id() { node_class 'bootstrapMode: iks-api'; }
cure_iks-cluster-id() { node_class 'bootstrapMode: iks-api, iksClusterID: c5a1b2d3'; }

# A stand-in takes cloud-init's place in the script: the real Azure datasource would ask a metadata service.
cause_azure-loop() { # NODE [CLOUD]
	on "${1:?name a node}" "mkdir -p /opt/bin; cd /opt/bin
		rm -f /run/cloud-init/cloud-id; echo ${2:-azure} >/run/cloud-init/cloud-id"
	in_node "$1" install /dev/stdin /opt/bin/cloud-init <<-'END'
		#!/bin/sh
		case "$*" in
		clean) rm -f /run/datasource ;;
		'init --local') touch /run/datasource ;;
		*) [ -e /run/datasource ] || { echo 'util.py[WARNING]: No instance datasource found! Likely bad things to come!'; exit 1; } ;;
		esac
	END
	in_node "$1" install /dev/stdin /opt/bin/bootstrap <<-'END'
		#!/bin/bash
		PATH=/opt/bin:$PATH
		set -xe
		cloud-init clean
		cloud-init --file /etc/cloud/cloud.cfg.d/provisioning.cfg init
		touch /etc/bootstrap-complete
	END
	in_node "$1" tee /etc/systemd/system/bootstrap.service >/dev/null <<-'END'
		[Service]
		Type=oneshot
		ExecStart=/bin/sh -c 'until /opt/bin/bootstrap; do sleep 1; done'
	END
	on "$1" 'systemctl daemon-reload; systemctl restart --no-block bootstrap'
}
cure_azure-loop() { on "${1:?name a node}" "sed -i '/^cloud-init clean/a cloud-init init --local' /opt/bin/bootstrap"; }

cause_vmware-reboot() { # NODE [in-time]
	local line lines=('Do not trigger reboot if cloud-init is executing.' 'Timed out waiting for cloud-init execution done.' 'Trigger reboot.')
	[[ ${2:-} != in-time ]] || lines[1]='Cloud-init execution is not on-going.'
	printf '#!/bin/sh\necho "12.3.5.46049 (build-22544099)"\n' | in_node "${1:?name a node}" install /dev/stdin /usr/bin/vmware-toolbox-cmd
	for line in "${lines[@]}"; do echo "[$(date -u +%FT%T.%3NZ)] [    info] $line"; done |
		in_node "$1" install -D -m 600 /dev/stdin /var/log/vmware-imc/toolsDeployPkg.log
	"$LAB" reboot "$1"
}
cure_vmware-reboot() { join_by_itself "${1:-}"; }

# Like the real script when its metadata request fails, this one ends before it can say so.
cause_karpenter-script() {
	"$LAB" replace "${1:?name a node}" <<-'END'
		#!/bin/bash
		set -euo pipefail
		exec > >(tee -a /var/log/karpenter-bootstrap.log) 2>&1
		echo "$(date): Warning: Metadata service not responding"
		echo "$(date): Getting instance identity token..."
		false
	END
}
cure_karpenter-script() { join_by_itself "${1:-}"; }
