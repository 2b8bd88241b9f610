version: 1
id: component-failed
title: a unit has failed, for a reason that no rule knows
stage: kubelet
severity: critical
symptom: true
state: failed
why: >-
  The unit ended with an error, and has not been seen to stay up since. The first line quoted is what it said last.
advice: |-
  Read journalctl -u {{ subject.unit ?? UNIT }} -n 50, and mend what it reports. Then run systemctl restart {{ subject.unit ?? UNIT }}{{ 'needed-by' in subject ? ' ' + subject['needed-by'] : '' }}.
settle: >-
  systemctl status {{ subject.unit ?? UNIT }}
references:
  - https://kubernetes.io/docs/tasks/debug/debug-cluster/
