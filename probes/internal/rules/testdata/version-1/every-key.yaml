version: 1
id: every-key
title: a rule with every key
stage: kubelet
severity: warning
symptom: true
of: either
why: It holds the format still.
advice: Look at {{ node.name ?? the node }}.
settle: systemctl status {{ subject.program }}
match:
  - {decisive: 'agent (?P<program>\S+) gave up', unless: on purpose, from: kubelet, notFrom: systemd, dies: true}
  - {transient: waiting for the agent, grace: 30s, quiet: 3m}
  - hint: the agent is slow
  - noise: the agent is optional
needs: [starting the agent]
clear:
  - {milestone: kubelet-started, lasting: 10s}
  - {line: the agent is ready, from: kubelet}
quoteLastError: true
when: "'/etc/agent.failed' in node.files"
checks:
  - {claim: the kubelet is not running, holds: "!('kubelet' in node.processes)"}
  - {claim: it is no container, holds: "!present(node.containerManager)", veto: true}
details:
  - {label: Host, value: node.hostname}
  - {label: Interfaces, columns: node.interfaces}
explains:
  - {rule: kubelet-down, scope: node}
  - {rule: apiserver-down, scope: endpoint}
  - {rule: csr-pending, scope: cluster}
fixes:
  - id: every-step
    title: a fix with every kind of step
    risk: The agent restarts.
    weakens: Nothing much.
    impact: It reaches {{ node.name }}.
    onControlPlane: true
    onRequest: true
    let: {host: node.hostname}
    requires: [{claim: it has a name, holds: subject.host != ''}]
    steps:
      - edit: {path: /etc/agent.conf, optional: true, replace: 'a(b)', with: '${1}'}
      - edit: {path: /etc/agent.yaml, set: a.b, to: false}
      - each: "['a', 'b']"
        if: item != 'b'
        edit: {path: /etc/agent.ini, line: '{{ item }}=1', replacing: '^{{ item }}=', under: '[main]'}
      - write: {path: /etc/agent.d/host, content: '{{ subject.host }}', mode: '0600'}
      - move: ['/etc/agent.fail*']
      - keep: [/etc/agent.state]
      - run: {command: [agent, up], undo: [agent, down], afterUndo: [agent, reload], undoIf: 'true', timeout: 2m}
        disruptive: true
      - run: {command: [agent, token], harmless: it expires, secret: true}
      - run: {command: [agent, enrol], irreversible: it stays enrolled}
      - create: {apiVersion: v1, kind: ConfigMap, namespace: default, name: new, fields: {data: {a: b}}}
      - patch: {apiVersion: v1, kind: Namespace, name: default, merge: {metadata: {labels: {a: b}}}}
      - delete: {apiVersion: v1, kind: ConfigMap, namespace: default, name: old, recreate: true}
      - delete: {apiVersion: v1, kind: Pod, namespace: default, name: agent}
      - approve: {name: csr-a}
      - note: {title: For the owner, text: 'Look at {{ node.name }}.'}
    verify: [{claim: the kubelet runs, holds: "'kubelet' in node.processes"}]
    within: 90s
    unverifiable: The enrolment cannot be seen from here.
    followUp: Tell the owner of {{ node.name }}.
references: [https://example.com/agent]
examples:
  match: ['kubelet[812]: agent site-agent gave up']
  ignore: ['kubelet[812]: agent site-agent gave up on purpose']
  clear: ['kubelet[812]: the agent is ready']
