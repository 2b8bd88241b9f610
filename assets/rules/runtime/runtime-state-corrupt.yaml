version: 1
id: runtime-state-corrupt
title: the container runtime's saved state is damaged
stage: runtime
severity: critical
why: >-
  The runtime's database or image store contradicts itself, usually after a power cut or a full disk. It cannot load its
  containers, so it exits or starts none.
advice: |-
  If only some images fail, remove them with {{ node.profile.commands.crictl }} rmi, and they are pulled again.
  Otherwise stop the kubelet and the runtime, {{ node.runtimeProfile.id == 'cri-o' ? 'run crio wipe -f' : 'move ' + node.runtimeProfile.data + ' aside' }}, and reboot. Every image must then be pulled again, so first make sure that the node can. Volumes and etcd's data are elsewhere.
settle: '{{ node.runtimeProfile.log }}'
match:
  - decisive: 'Failed to run CRI service.*failed to recover state|failed to recover state: failed to'
    unless: 'no space left|too many open files'
    dies: true
  - decisive: '(io\.containerd\.metadata\.v1\.bolt|/meta(data)?\.db).*(invalid database|checksum error|file size too small)'
    dies: true
  - decisive: 'panic: (invalid freelist page|freepages: |page \d+ already freed|invalid page type)'
    from: containerd|dockerd|docker
    named: true
    dies: true
  - hint: 'layer not known|Error: image not known|failed to (create|prepare) .*snapshot.*(parent snapshot \S+ does not exist|missing parent)|error reading from content store.*blob not found'
  # These concern single images, and last until those are removed.
  - transient: 'failed to create snapshot: missing parent|(error unpacking image|failed to extract layer|failed to create containerd container).*(content digest \S+ not found|blob not found)|failed to stat parent: stat \S+/snapshots/\d+/fs: no such file|readlink /var/lib/(containers/storage/overlay|docker/overlay2)\S*: (invalid argument|no such file)|can.t stat lower layer "\S+": '
    grace: 2m
    quiet: 6m
clear:
  - milestone: runtime-reached
  - milestone: ready
checks:
  - claim: the runtime is not running, or the kubelet reports a damaged image
    holds: >-
      !node.runtimeRunning ||
      node.podErrors.exists(e, e.matches('missing parent|content digest|layer not known|readlink /var/lib')) || node.podsMayFail && unknown('it runs, perhaps only until it reads its state')
explains:
  - {rule: cri-plugin-disabled, scope: node}
references:
  - https://github.com/containerd/containerd/blob/main/docs/ops.md
examples:
  match:
    - 'level=fatal msg="Failed to run CRI service" error="failed to recover state: failed to reserve sandbox name \"etcd-cp1_kube-system_1f0c_2\": name is reserved for \"9ab2\""'
    - 'Jun 03 09:14:37 w1 containerd[611]: panic: invalid freelist page: 0, page type is unknown<00>'
    - 'containerd: failed to open /var/lib/containerd/io.containerd.metadata.v1.bolt/meta.db: invalid database'
    - 'error creating pod sandbox with name "k8s_etcd-cp1": layer not known'
    - 'failed to create containerd container: error unpacking image: failed to get reader from content store: content digest sha256:9ab1: not found'
    - 'failed to mount container k8s_POD_web: readlink /var/lib/containers/storage/overlay/l/ABCD: invalid argument'
    - 'Warning Failed 5m kubelet Error: image not known'
  ignore:
    - 'panic: invalid freelist page: 0, page type is unknown<00>'
    - 'level=info msg="Start recovering state"'
