version: 1
id: component-unhealthy
title: a component runs, and does not work
stage: kubelet
severity: critical
symptom: true
state: unhealthy
why: >-
  It is up, and fails its own health check or does not answer. The first line quoted, if there is one, is its latest error.
advice: >-
  {{ subject.?component.orValue('') == 'endpoint' ? 'Look at the API servers, and at any load balancer or firewall on the way to them' :
  'Read the recent log of ' + subject.?component.orValue('the component') }}{{ 'unit' in subject ? ': journalctl -u ' + subject.unit + ' -n 50' : 'log' in subject ? ', in ' + subject.log : '' }}.
settle: >-
  {{ 'unit' in subject ? 'systemctl status ' + subject.unit : 'pod' in subject ? 'kubectl -n ' + subject.namespace + ' describe pod ' + subject.pod : 'kubectl get nodes,pods -A -o wide' }}
references:
  - https://kubernetes.io/docs/tasks/debug/debug-cluster/
