version: 1
id: aks-cse-failed
title: AKS's provisioning script failed on the node
stage: cloud-init
severity: critical
symptom: true
why: >-
  The custom script extension that sets up an AKS node stopped. Its exit status names the step: 50 is no way out to
  the internet, 51 no connection to the API server, and 52 no DNS answer for the API server's name.
advice: |-
  Read the end of /var/log/azure/cluster-provision.log on the node. Cure the cause, then reconcile the pool with az aks nodepool update.
settle: tail -n 50 /var/log/azure/cluster-provision.log
match:
  - decisive: 'VMExtensionProvisioningError|failure when processing extension .(vmssCSE|cse-agent)|Enable failed: failed to execute command: command terminated with exit status=[1-9]|CSE failed with'
clear:
  - milestone: registered
checks:
  - {claim: the node is not Ready, holds: "!node.ready", veto: true}
explains:
  - {rule: node-not-registered, scope: node}
references:
  - https://learn.microsoft.com/en-us/troubleshoot/azure/azure-kubernetes/welcome-azure-kubernetes
examples:
  match:
    - 'Code="VMExtensionProvisioningError" Message="VM has reported a failure when processing extension ''vmssCSE''."'
  ignore:
    - 'Enable succeeded: command terminated with exit status=0'
