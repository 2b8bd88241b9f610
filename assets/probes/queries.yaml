# What kbtui's own code asks of the facts. Each key is a field of Queries, in probes/internal/facts/queries.go.
# These are not facts: rules cannot read them, and they may change in any release.
version: 1

# Which machine this is, and which Node.
hostname: node.hostname
hostnameOverride: node.kubeletFlags['hostname-override']
ownAddresses: node.addresses.filter(a, a.interface != 'lo').map(a, a.ip)
bootID: node.bootID
nodeName: node.object.metadata.name
clockOffset: node.clockOffset
endpoint: node.endpointAddress
belongsToCluster: node.configured
hasJoinedBefore: present(node.kubeletClientCert) && !node.isControlPlane
# The fix journal stores these two, so their values must not change. They tell a machine from another that has
# taken its name and address, and a cluster from another that has.
machineID: "node.hostname + ' ' + (present(node.machineID) ? node.machineID : '')"
clusterID: "'kube-system ' + cluster.systemNamespace.map(n, string(n.metadata.uid)).join()"

# What the node runs, and so which fixes suit it.
distribution: node.distribution
runtime: node.runtime
features: node.defaultProfile.features

# The full names of the units that the cluster depends on. Each one's journal is read whole, and rules apply to it.
# A unit that has merely failed does not belong here: it is read anyway, and rules must not apply to it.
involvedUnits: >-
  ['haproxy', 'keepalived', 'nginx', 'kops-configuration', 'kube-node-configuration'].filter(u, u in node.units &&
    (u != 'nginx' && !(u in ['haproxy', 'keepalived'] && node.units[u].neverStarted) || u in node.loadBalancerConfigs)
  ).map(u, u + '.service') + node.obstacleUnits
# These are read too.
kubeadmUnits: "'kubeadm' in node.processes ? node.kubeadmUnits : []"
# The states of components. From units on, each is the id of a measured fact.
uptime: node.uptime
unchangedFor: node.unchangedFor
settingUp: node.settingUp
runtimeStarting: node.runtimeStarting
kubeletAge: node.processes.kubelet.age
units: node.units
unitObstacles: node.unitObstacles
processes: node.processes
containers: node.containers
staticPods: node.staticPods
manifestFolder: node.manifestFolder
systemPods: [cluster.systemPods, cluster.cniPods, cluster.flannelPods]
daemonSets: cluster.daemonSets
deployments: cluster.systemDeployments

# The units whose journal a kubelet is asked for, where its node has no login. It takes four at most, and no name with a dot.
queriedUnits: >-
  cel.bind(info, node.object.?status.nodeInfo.orValue({}), cel.bind(version, string(info.?kubeletVersion.orValue('')),
    version.contains('+k3s') ? ['k3s', 'k3s-agent'] : version.contains('+rke2') ? ['rke2-server', 'rke2-agent'] :
    ['kubelet', {'cri-o': 'crio', 'docker': 'docker'}[?string(info.?containerRuntimeVersion.orValue('')).split(':')[0]].orValue('containerd')]))

# Measured facts that are also made from what a support archive holds in their probes' place.
machineIDFile: node.machineID
sysctls: node.sysctls
kubeletLaunch: node.kubeletLaunch
containerd: node.containerd

# The facts in which a broken node is compared with a healthy one, the most telling first.
compared: [node.kubeletVersion, node.containerdVersion, node.kubeletFlags, node.kubeletConfig, node.kubeletLaunch, node.containerdLaunch,
  node.containerdConfig, node.apiServer, node.etcd, node.kubeletProxy, node.sysctls, node.nameservers, node.cniBinaries, node.kernel,
  node.cgroupVersion]

# The cluster's Nodes.
controlPlaneRoles: >-
  cluster.nodes.map(n, n.metadata.?labels.orValue({}).exists(l,
    l in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master']), n.metadata.name)
pendingNodeClaims: cluster.unregisteredClaims.map(c, c.metadata.name)

# Reading the API through a control plane.
offersAPI: present(node.adminConf) && int(port(node.localAddress)) in node.listening
apiServerAlive: node.apiServerAlive
localAPIAddress: node.localAddress
# These are tried in order. super-admin.conf bypasses RBAC, so it is used only while kubeadm has yet to give admin.conf its rights.
adminKubeconfigs:
  - /etc/kubernetes/admin.conf
  - /etc/rancher/k3s/k3s.yaml
  - /etc/rancher/rke2/rke2.yaml
  - /etc/kubernetes/super-admin.conf
  - /var/lib/k0s/pki/admin.conf
  - /var/snap/microk8s/current/credentials/client.config

# Whether a node is of the cluster that the API serves: by its CA or, where that cannot be read, by its Node.
sharesCA: '[node.trust].exists(ca, ca.overlaps(cluster.ca)) || present(node.ca) && node.ca.overlaps(cluster.ca)'
sharesNode: present(node.object) || size(cluster.nodes) == 0
# A worker with another CA that names this very endpoint is left over from before the cluster was made again.
sharesEndpoint: >-
  !node.isControlPlane && node.endpointAddress == subject.server && !(host(subject.server) in ['127.0.0.1', 'localhost', '::1'])

# The control plane, before and after a fix.
controlPlanes: cluster.controlPlanes
inControlPlane: node.inControlPlane
knownWorker: node.knownWorker
servesAPI: node.isControlPlane && node.localAPI.state == 'answers'
hostsAPIServer: node.hostsAPIServer
apiServerRuns: node.apiServerRuns
# Only a manifest says for sure which port the process should listen on.
apiPortKnown: present(node.apiServer)
ownAPIAddress: node.ownAPIAddress
hostsDatastore: node.hostsDatastore
datastoreRuns: node.datastoreRuns

# Asking etcd, and finding its members' machines.
etcdSettings: node.etcdSettings
etcdAddresses: node.addresses.map(a, a.ip) + [node.hostname]
etcdInstalled: node.hostsEtcd
# A control plane whose manifest was only moved away is still meant to have its member.
etcdAbsent: "!node.hostsEtcd && (!present(node.etcdData) || node.etcdData == []) && !node.runsKubeadmControlPlane && node.role != 'etcd'"
etcdStopped: "!node.etcdMayRun"
etcdDataDir: node.etcdDataDir

# The paths of the network.
services: [cluster.apiService, cluster.dnsServices]
networkPolicies: cluster.networkPolicies
apiSlices: cluster.apiSlices
apiAddresses: cluster.apiAddresses
daemonSetNames: cluster.daemonSets.map(d, string(d.metadata.name))
upForAWhile: node.uptime > 90
# With an egress selector, as in k3s, RKE2 and k0s, the connection goes through a tunnel.
dialsKubelets: >-
  !('egress-selector-config-file' in node.apiServer.flags) && node.apiServer.flags['kubelet-preferred-address-types'].startsWith('InternalIP')
podNameServer: >-
  'cluster-dns' in node.kubeletFlags ? node.kubeletFlags['cluster-dns'].split(',')[0] : string(node.kubeletConfig.clusterDNS[0])
clusterDomain: >-
  'cluster-domain' in node.kubeletFlags ? node.kubeletFlags['cluster-domain'] : string(node.kubeletConfig.clusterDomain)

# The checks before an install or an upgrade.
preflight:
  standing: node.standing
  atWork: node.kubeadmRunning
  tasks: >-
    node.isFresh ? ['install'] : node.standing != 'member' || !node.configured || node.atWork ? [] : cluster.upgrading ? ['running', 'upgrade'] : ['running']
  clusterTasks: >-
    (cluster.fleet.fresh > 0 ? ['install'] : []) + (cluster.upgrading ? ['upgrade'] : []) + (cluster.fleet.hosts.readsAPI && !cluster.isNew ? ['running'] : [])
  # The machines are compared by these.
  role: node.plannedRole
  looksFirst: cluster.isNew && (node.isInConfig || '/etc/kubernetes/super-admin.conf' in node.kubeVip.hostPaths)
  hasVIP: present(node.kubeVip)
  nodeName: node.plannedName
  machineID: "node.machineID.matches('^[0-9a-f]{32}$') ? node.machineID : ''"
  # A container shows its host's.
  productUUID: "present(node.containerManager) ? '' : node.hardware['dmi/id/product_uuid']"
  address: node.plannedAddresses[0].ip
  mac: "regex.extract(node.hardware['net/' + node.plannedAddresses[0].interface + '/address'], '^.*[1-9a-f].*$').value()"
  mtu: node.mtu
  version: "regex.extract(node.isFresh ? node.kubeletVersion : string(node.object.status.nodeInfo.kubeletVersion), 'v[0-9.]+').value()"
  stackedEtcd: cluster.hasStackedEtcd
  # What kbtui check says beside its findings. A doubt is a gap.
  goal: >-
    ((cluster.upgrading ? ['upgrade to ' + cluster.target] : []) + (cluster.fleet.fresh == 0 ? [] :
      [(cluster.isNew ? 'install on ' : 'join ') + string(cluster.fleet.fresh) + (cluster.fleet.fresh == 1 ? ' machine' : ' machines')])).join(' and ')
  notes:
    - >-
      !cluster.isNew || cluster.fleet.fresh == 0 || 'ClusterConfiguration' in cluster.intent.config.kinds ? '' :
      'kubeadm\'s defaults are assumed, which have no pod range and no endpoint. Give --kubeadm-config to check yours.'
    - >-
      !cluster.isNew || cluster.fleet.fresh == 0 || present(cluster.target) ? '' :
      'The version is taken to be that of the installed kubeadm. Give --kubernetes-version for another.'
    - >-
      size(cluster.fleet.roleless) == 0 ? '' :
      'A machine with no role is checked as a control plane. Give roles as groups of the inventory, such as [control_plane] and [workers].'
    - >-
      cluster.isNew || cluster.fleet.fresh == 0 || cluster.fleet.members > 0 || !cluster.fleet.hosts.readsAPI ? '' :
      'The machines are taken to join the cluster of your kubeconfig. For a new cluster, give --kubeadm-config or --no-kube.'
    - >-
      cluster.isNew || cluster.fleet.fresh > 0 || cluster.upgrading ? '' : cluster.atTarget ? 'The cluster runs ' + cluster.target + ' already.' :
      'No upgrade was checked. Give --kubernetes-version for that.'
    - >-
      cel.bind(others, cluster.fleet.hosts.all - cluster.fleet.fresh - cluster.fleet.members, others <= 0 ? '' :
        string(others) + ' of the hosts got no checks as a Node. Only those with kubeadm, or the role of a control plane or a worker, do.')
    - "cluster.isNew && size(cluster.config.externalEtcd) > 0 ? 'The external etcd was not asked, and kubeadm stops if it does not answer.' : ''"
    - "cluster.upgrading && !cluster.seesEtcd ? 'etcd was not checked, as no member was found on the hosts.' : ''"
    - "cluster.fleet.fresh > 1 ? 'Not tried: UDP and the ports of a network add-on, and the speed of the disks.' : ''"
  doubts:
    - "node.atWork ? 'it was not checked, as kubeadm or its provisioning is still running' : ''"
    - >-
      node.atWork || present(node.standing) || size(node.loadBalancerUnits) > 0 ? '' : !('kubeadm' in node.profile.features) ?
        'it was not checked, as it is laid out for ' + node.profile.name + ', and not for kubeadm' :
        cluster.fleet.hosts.haveRoles ? '' : 'it was not checked, as it has neither kubeadm nor a role in the inventory'
    - >-
      node.isFresh && cluster.fleet.hosts.all > 1 && !node.hasPlannedAddress ?
        'its connections were not tried, as it has no default route to tell its address: give its kubelet --node-ip' : ''
    - "node.peers.untried == '' ? '' : 'its connections to the other machines could not be tried: ' + node.peers.untried"
    - >-
      present(cluster.target) || !node.isFresh || minor(node.plannedVersion) <= minor(node.release.minor) ? '' :
      node.plannedVersion + ' is newer than kbtui knows, and was checked as ' + node.release.minor
  clusterDoubts:
    - >-
      minor(cluster.target) <= minor(cluster.release.minor) ? '' :
      cluster.target + ' is newer than kbtui knows, and was checked as ' + cluster.release.minor
    - >-
      cel.bind(missing, size(cluster.nodes) - cluster.fleet.members, !cluster.upgrading || missing <= 0 ? '' :
        'the machines of ' + string(missing) + ' of the cluster\'s Nodes were not checked')

# What an anonymised bundle replaces with aliases.
clusterHosts:
  - cluster.nodes.map(n, n.metadata.name)
  - cluster.nodeClaims.map(c, c.metadata.name)
  - cluster.nodes.map(n, n.?status.addresses.orValue([]).map(a, a.address)).flatten()
providerIDs:
  - cluster.nodes.map(n, n.?spec.providerID.orValue(''))
  - cluster.nodeClaims.map(c, c.?status.providerID.orValue(''))
