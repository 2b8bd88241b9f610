version: 1
id: vmware-tools-reboot
title: open-vm-tools rebooted the node in the middle of cloud-init
stage: cloud-init
severity: critical
why: >-
  Since 12.1.5, guest customisation waits 30 seconds for cloud-init and then reboots anyway. Provisioning was cut
  off, and cloud-init does not run its scripts a second time.
advice: |-
  In the image template, set wait-cloudinit-timeout=0 under [deployPkg] in /etc/vmware-tools/tools.conf, which means "reboot at once". Then replace the Machine: editing this node repairs nothing.
settle: grep -E 'cloud-init|reboot' /var/log/vmware-imc/toolsDeployPkg.log
match:
  - decisive: 'Timed out waiting for cloud-init execution done'
clear:
  - milestone: registered
  - milestone: kubeadm-succeeded
when: present(node.vmwareReboot) && node.uptime > 600
checks:
  - claim: it gave up on cloud-init and rebooted
    holds: size(node.vmwareReboot) >= 2 && node.vmwareReboot.exists(l, l.contains('Timed out')) && node.vmwareReboot.exists(l, l.contains('Trigger reboot'))
  - claim: open-vm-tools is 12.1.5 or later
    holds: version(node.vmwareTools) >= version('12.1.5')
    veto: true
  - claim: provisioning never finished
    holds: "!present(node.kubeletClientCert) && !node.working"
details:
  - {label: open-vm-tools, value: node.vmwareTools}
  - label: wait-cloudinit-timeout
    value: "present(node.vmwareToolsConf) ? node.vmwareToolsConf[?'wait-cloudinit-timeout'].orValue('not set, so 30') : 'not set, so 30'"
  - {label: Boots, value: size(node.cloudInitBoots)}
explains:
  - {rule: cloud-init-script-failed, scope: node}
  - {rule: kubelet-config-missing, scope: node}
fixes:
  - id: reboot-at-once
    title: set wait-cloudinit-timeout=0 in tools.conf, which only helps in the template
    risk: >-
      Guest customisation then reboots at once, before cloud-init's scripts begin.
      That breaks an image that needs cloud-init to finish before the reboot.
    steps:
      - edit:
          path: /etc/vmware-tools/tools.conf
          line: wait-cloudinit-timeout=0
          replacing: '^\s*wait-cloudinit-timeout\s*='
          under: '[deployPkg]'
    unverifiable: The setting only helps in the image template. This node's provisioning was cut off, and stays so.
    followUp: |-
      Put this in /etc/vmware-tools/tools.conf of the image template, then replace the Machine:
        [deployPkg]
        wait-cloudinit-timeout=0
references:
  - https://github.com/vmware/open-vm-tools/issues/684
examples:
  match:
    - '[2025-06-03T09:14:51.204Z] [    info] Timed out waiting for cloud-init execution done.'
  ignore:
    - '[2025-06-03T09:14:21.204Z] [    info] Trigger reboot.'
    - '[2025-06-03T09:14:21.104Z] [    info] Cloud-init execution is not on-going.'
