version: 1
id: azure-datasource-lost
title: cloud-init clean removed the Azure datasource, and bootstrap loops
stage: cloud-init
severity: critical
why: >-
  operating-system-manager's script runs cloud-init clean and then cloud-init init. On Azure the datasource is only
  found in the local stage, which the script skips. The script is retried inside its unit, so systemd shows
  bootstrap.service as starting, with no restarts, for ever.
advice: |-
  On the node: stop bootstrap.service, add "cloud-init init --local" after "cloud-init clean" in /opt/bin/bootstrap, and start it with --no-block. cloud-init may then make new SSH host keys.
  For the fleet: use operating-system-manager v1.2.6, v1.3.6, v1.4.3 or v1.5.2, within your minor version (spec.userCluster.operatingSystemManager.imageTag), and replace the stuck Machines.
settle: grep cloud-init /opt/bin/bootstrap; ls /etc/bootstrap-complete
match:
  - decisive: 'No instance datasource found'
    quiet: 10m
# Without the script's own trace, a missing datasource has some other reason.
needs:
  - '\+ cloud-init clean'
clear:
  - milestone: registered
checks:
  - claim: the node is on Azure
    holds: node.cloud == 'azure'
  - claim: bootstrap has not completed
    holds: "!('/etc/bootstrap-complete' in node.files)"
  - claim: the script cleans and skips cloud-init's local stage
    holds: node.osmScript.exists(l, l.startsWith('cloud-init clean')) && !node.osmScript.exists(l, l.matches('init .*--local'))
details:
  - {label: The script runs, value: node.osmScript}
explains:
  - {rule: cloud-init-script-failed, scope: node}
  - {rule: kubelet-config-missing, scope: node}
  - {rule: cloud-init-no-datasource, scope: node}
references:
  - https://github.com/kubermatic/operating-system-manager/issues/386
examples:
  match:
    - 'Jun 03 09:14:22 w1 supervise.sh[1420]: 2025-06-03 09:14:22,310 - util.py[WARNING]: No instance datasource found! Likely bad things to come!'
  ignore:
    - 'Jun 03 09:14:19 w1 supervise.sh[1398]: E: Could not get lock /var/lib/dpkg/lock-frontend'
