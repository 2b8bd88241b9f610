package rules

import "slices"

// Stage is one step on a node's way into a cluster.
type Stage string

// The stages. Ready is not a step: it is where a node is once it has passed them all.
const (
	SSH          Stage = "ssh"
	CloudInit    Stage = "cloud-init"
	Host         Stage = "host"
	Runtime      Stage = "runtime"
	Kubelet      Stage = "kubelet"
	ControlPlane Stage = "control-plane"
	Endpoint     Stage = "endpoint"
	Joined       Stage = "joined"
	Network      Stage = "network"
	Ready        Stage = "ready"
)

// Stages lists the steps in the order that a node takes them.
var Stages = []Stage{SSH, CloudInit, Host, Runtime, Kubelet, ControlPlane, Endpoint, Joined, Network}

// StageOrder is the stage's place in Stages, or -1.
func StageOrder(s Stage) int { return slices.Index(Stages, s) }

// Severity is how much a fault hurts.
type Severity string

// The severities, from the worst.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

// SeverityOrder is 0 for the worst severity, or -1 for one that does not exist.
func SeverityOrder(s Severity) int { return slices.Index([]Severity{Critical, Warning, Info}, s) }
