package scenario

import (
	"regexp"
	"strings"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/machine"
	"github.com/kbtui/kbtui/ui/internal/demo/memfs"
)

const workerIP = "192.168.1.21"

// enrol is what a provisioning script does when it works.
func (n *node) enrol() {
	n.installKubernetes()
	n.join(bootstrapConf, n.world.endpoint, n.world.newToken(kubeadmGroup))
}

// restoresDatasource matches a script that runs the local stage again after cleaning.
var restoresDatasource = regexp.MustCompile(`(?ms)^\s*cloud-init clean\b.*^\s*cloud-init init --local\b`)

// azureDatasourceLost is operating-system-manager's supervisor, which retries its script without ever failing the unit.
func azureDatasourceLost(w *World) {
	w.breakCluster()
	n := w.addNode("worker1", workerIP, worker)
	n.create(azure)
	n.AddUnit("bootstrap", machine.Unit{Description: "bootstrap.service", Program: "supervise.sh", Oneshot: true})
	n.play("osm/files", nil)
	n.Restart("bootstrap")
	n.endCloudInit(0)
	w.controllers = append(w.controllers, func() {
		if n.Unit("bootstrap").PID == 0 {
			return
		}
		script := n.Read("/opt/bin/bootstrap")
		switch {
		case n.FS.Exists("/etc/bootstrap-complete"):
			n.Exit("bootstrap", 0)
		case strings.Contains(script, "cloud-init clean") && !restoresDatasource.MatchString(script):
			n.Remove("/var/lib/cloud/instance")
			n.repeat("osm/no-datasource", 12*time.Second, nil)
		default:
			n.play("osm/done", nil)
			n.enrol()
		}
	})
}

// templateToolsConf is tools.conf in the image that new machines are cloned from. The gateway keeps it.
const templateToolsConf = "/srv/template/etc/vmware-tools/tools.conf"

var rebootsAtOnce = regexp.MustCompile(`(?m)^\[deployPkg\][^\[]*^\s*wait-cloudinit-timeout\s*=\s*0\s*$`)

// vmwareToolsReboot has a machine controller, which clones the template whenever the Machine is deleted.
func vmwareToolsReboot(w *World) {
	w.breakCluster()
	w.gateway.play("vmware/template", nil)
	n := w.addNode("worker1", workerIP, worker)
	var rebootAt time.Time
	w.controllers = append(w.controllers, func() {
		if !rebootAt.IsZero() && w.now().After(rebootAt) {
			rebootAt = time.Time{}
			n.play("vmware/reboot", nil)
			n.boot()
			n.endCloudInit(0) // user scripts run once an instance, and count as run
		}
		if w.API.Get("Machine", "kube-system", n.Name) != nil {
			return
		}
		w.API.Delete("Node", "", n.Name)
		n.create(vmware)
		n.Install("vmware-toolbox-cmd", says("v", "12.1.5.39265 (build-20735119)"))
		conf := w.gateway.Read(templateToolsConf)
		n.Write("/etc/vmware-tools/tools.conf", conf, 0o644)
		waits := !rebootsAtOnce.MatchString(conf)
		if n.play("vmware/customize", waits); waits {
			rebootAt = w.now().Add(30 * time.Second)
			return
		}
		rebootAt = time.Time{}
		n.enrol()
		n.endCloudInit(0)
	})
}

// failedUserScript runs runcmd at each start of cloud-final, unless its semaphore says that it has run.
func failedUserScript(w *World) {
	const script, semaphore = "/opt/setup/join-cluster.sh", "/var/lib/cloud/instance/sem/config_scripts_user"
	w.breakCluster()
	n := w.addNode("worker1", workerIP, worker)
	n.create(kvm)
	n.play("runcmd/files", nil)
	w.controllers = append(w.controllers, func() {
		if n.Unit("cloud-final").PID == 0 {
			return
		}
		status := 0
		switch {
		case n.FS.Exists(semaphore):
		case n.FS.Access(script, memfs.Execute) == nil:
			n.enrol()
		default:
			status = 126
			n.play("runcmd/denied", script)
		}
		n.Write(semaphore, "", 0o644)
		n.endCloudInit(status)
	})
}
