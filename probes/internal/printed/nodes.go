package printed

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var nodeTable = layout{
	header: columns(`NAME STATUS (ROLES )?AGE VERSION( INTERNALIP)?( EXTERNALIP)?( OSIMAGE KERNELVERSION( CONTAINERRUNTIME)?)?`),
	cells: map[string]string{
		"NAME": `(?:node/)?` + objectName, "STATUS": `(?:Ready|NotReady|Unknown)(?:,SchedulingDisabled)?`, "ROLES": `\S+`, "AGE": kubectlAge,
		"VERSION": optional + `v\d+\.\d+\.\d\S*`, "INTERNALIP": address, "EXTERNALIP": address,
		"OSIMAGE": `.+?`, "KERNELVERSION": `(?:\d\S*|<unknown>)(?: \(\w+\))?`, "CONTAINERRUNTIME": `\S+://\S*|<unknown>`,
	},
	add: (*table).addNode,
}

// address allows for one that was blanked out before pasting, such as 10.x.x.5 or <ip>.
const address = `\S*[.:*]\S*|<\w+>`

// validIP is "" for an address that was blanked out.
func validIP(text string) string {
	if _, err := netip.ParseAddr(text); err != nil {
		return ""
	}
	return text
}

func (r *reader) showsNode(name string) *core.Node {
	n, _ := r.nodes.slot("", name)
	r.beforeNodes = len(r.rest) - r.strays
	return n
}

// addNode changes only what the row shows of a Node that was printed before.
func (t *table) addNode(r row) bool {
	name := strings.TrimPrefix(r.cell("NAME"), "node/")
	n := t.showsNode(name)
	if n.Name = name; n.CreationTimestamp.IsZero() {
		n.CreationTimestamp = t.ago(r.cell("AGE"))
	}
	addRoles(n, r.cell("ROLES"))
	status, cordoned := strings.CutSuffix(r.cell("STATUS"), ",SchedulingDisabled")
	// NotReady stands for Unknown as well as False.
	if was, ready := nodeReadiness(n), status == "Ready"; was == "" || ready != (was == core.ConditionTrue) {
		n.Status.Conditions, n.Spec.Taints = []core.NodeCondition{{Type: core.NodeReady, Status: conditionStatus(ready)}}, nil
		if !ready { // the row is all the evidence that there is
			n.Status.Conditions[0].Reason, n.Status.Conditions[0].Message = "NotReady", r.words()
		}
	}
	if n.Spec.Unschedulable && !cordoned {
		n.Spec.Taints = slices.DeleteFunc(n.Spec.Taints, func(t core.Taint) bool { return t.Key == core.TaintNodeUnschedulable })
	}
	n.Spec.Unschedulable = cordoned
	if len(n.Status.Addresses) == 0 {
		addAddress(n, core.NodeInternalIP, validIP(r.cell("INTERNALIP")))
		addAddress(n, core.NodeExternalIP, validIP(r.cell("EXTERNALIP")))
	}
	info := &n.Status.NodeInfo
	kernel, _, _ := strings.Cut(r.cell("KERNELVERSION"), " ")
	info.KubeletVersion, info.KernelVersion = cmp.Or(r.cell("VERSION"), info.KubeletVersion), cmp.Or(shown(kernel), info.KernelVersion)
	info.OSImage, info.ContainerRuntimeVersion = cmp.Or(r.cell("OSIMAGE"), info.OSImage), cmp.Or(r.cell("CONTAINERRUNTIME"), info.ContainerRuntimeVersion)
	return true
}

func conditionStatus(holds bool) core.ConditionStatus {
	if holds {
		return core.ConditionTrue
	}
	return core.ConditionFalse
}

func nodeReadiness(n *core.Node) core.ConditionStatus {
	if i := slices.IndexFunc(n.Status.Conditions, func(c core.NodeCondition) bool { return c.Type == core.NodeReady }); i >= 0 {
		return n.Status.Conditions[i].Status
	}
	return ""
}

func addRoles(n *core.Node, roles string) {
	for role := range strings.SplitSeq(roles, ",") {
		if key := "node-role.kubernetes.io/" + role; role != "" {
			setLabel(&n.Labels, key, n.Labels[key])
		}
	}
}

func addAddress(n *core.Node, kind core.NodeAddressType, address string) {
	if address != "" {
		n.Status.Addresses = append(n.Status.Addresses, core.NodeAddress{Type: kind, Address: address})
	}
}

var (
	taint         = regexp.MustCompile(`^([\w./-]+)(?:=(\S*))?:(NoSchedule|PreferNoSchedule|NoExecute)$`)
	nodeCondition = regexp.MustCompile(`^(\S+) (True|False|Unknown) (` + kubectlTime + `) (` + kubectlTime + `)(?: ([A-Z]\S*))?(?: (.*))?$`)
)

// readNode reads a line of kubectl describe node, without the key that begins its section.
func (d *description) readNode(l line) bool {
	n := &d.node
	key, value := l.field()
	switch d.section {
	case "Roles":
		addRoles(n, shown(l.text))
	case "CreationTimestamp":
		n.CreationTimestamp = d.moment(l.text)
	case "Unschedulable":
		n.Spec.Unschedulable = l.text == "true"
	case "PodCIDR":
		n.Spec.PodCIDR = l.text
	case "PodCIDRs":
		n.Spec.PodCIDRs = strings.Split(l.text, ",")
	case "ProviderID":
		n.Spec.ProviderID = l.text
	case "Taints":
		found := taint.FindStringSubmatch(l.text)
		if found != nil {
			n.Spec.Taints = append(n.Spec.Taints, core.Taint{Key: found[1], Value: found[2], Effect: core.TaintEffect(found[3])})
		}
		return found != nil
	case "Lease":
		return key == "RenewTime" && d.moment(value) != meta.Time{}
	case "Conditions":
		found := nodeCondition.FindStringSubmatch(l.words())
		if found != nil {
			n.Status.Conditions = append(n.Status.Conditions, core.NodeCondition{
				Type: core.NodeConditionType(found[1]), Status: core.ConditionStatus(found[2]),
				LastHeartbeatTime: d.moment(found[3]), LastTransitionTime: d.moment(found[4]), Reason: found[5], Message: found[6],
			})
		}
		return found != nil
	case "Addresses":
		kind := core.NodeAddressType(key)
		if !slices.Contains([]core.NodeAddressType{core.NodeHostName, core.NodeInternalIP, core.NodeExternalIP, core.NodeInternalDNS, core.NodeExternalDNS}, kind) {
			return false
		}
		addAddress(n, kind, value)
	case "System Info":
		info := &n.Status.NodeInfo
		field := map[string]*string{
			"Machine ID": &info.MachineID, "System UUID": &info.SystemUUID, "Boot ID": &info.BootID, "Kernel Version": &info.KernelVersion,
			"OS Image": &info.OSImage, "Operating System": &info.OperatingSystem, "Architecture": &info.Architecture,
			"Container Runtime Version": &info.ContainerRuntimeVersion, "Kubelet Version": &info.KubeletVersion,
		}[key]
		if field == nil {
			return false
		}
		*field = value
	default:
		return false
	}
	return true
}

// addNode leaves out a Node whose Ready condition is cut off, which would pass for one that is not Ready.
func (d *description) addNode() bool {
	if nodeReadiness(&d.node) == "" {
		return false
	}
	n := d.showsNode(d.node.Name)
	d.node.CreationTimestamp = cmp.Or(d.node.CreationTimestamp, n.CreationTimestamp)
	*n = d.node
	return true
}
