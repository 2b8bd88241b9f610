# A fault that any node can be given. Each test adds the fix's `within` and `steps`.
id: drill
title: the drill's file exists
stage: host
severity: warning
why: It is a drill.
when: "'/etc/kubernetes/drill.conf' in node.files"
checks: [{claim: the file exists, holds: "'/etc/kubernetes/drill.conf' in node.files"}]
fixes:
  - id: drill
    title: drill
    risk: None.
    verify: [{claim: the file is gone, holds: "!('/etc/kubernetes/drill.conf' in node.files)"}]
