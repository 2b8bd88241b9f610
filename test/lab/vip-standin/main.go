// Command vip-standin is not kube-vip. It does the one thing of kube-vip's that
// deadlocks kubeadm 1.29 and later: it binds the virtual IP only once it holds
// a lease, which it asks of the local API server with admin.conf.
//
// The refusal that it logs is the API server's own. The words around it are
// those of client-go's leader election, which is not imported because it brings
// the whole clientset: three minutes of compiling.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2/textlogger"

	"github.com/kbtui/kbtui/kube"
)

const (
	leases        = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
	leaseName     = "plndr-cp-lock"
	leaseDuration = 15 * time.Second
	retryPeriod   = time.Second
)

// Package kube silences klog itself; this logger has the same format.
var logger = textlogger.NewLogger(textlogger.NewConfig())

type lease struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     leaseSpec         `json:"spec"`
}

type leaseSpec struct {
	Holder  string           `json:"holderIdentity"`
	Seconds int              `json:"leaseDurationSeconds"`
	Renewed metav1.MicroTime `json:"renewTime"`
}

func main() {
	logger.Info("lab stand-in for kube-vip")
	logger.Error(run(), "Giving up")
	os.Exit(1)
}

// run never returns nil: it holds the lease for as long as it can.
func run() error {
	address, device := os.Getenv("address"), os.Getenv("vip_interface")
	if address == "" || device == "" || os.Getenv("cp_enable") != "true" {
		return errors.New("set address, vip_interface and cp_enable=true")
	}
	self, err := os.Hostname()
	if err != nil {
		return err
	}
	kubeconfig, err := os.ReadFile("/etc/kubernetes/admin.conf")
	if err != nil {
		return err
	}
	api, err := kube.Through(kubeconfig, "kubernetes:"+cmp.Or(os.Getenv("port"), "6443"), new(net.Dialer).DialContext)
	if err != nil {
		return err
	}
	defer api.Close()

	for !hold(api, self) {
		time.Sleep(retryPeriod)
	}
	if out, err := exec.Command("ip", "addr", "replace", address+"/32", "dev", device).CombinedOutput(); err != nil {
		return fmt.Errorf("binding %s: %w: %s", address, err, out)
	}
	logger.Info("bound the virtual IP", "address", address, "interface", device)
	for renewed := time.Now(); time.Since(renewed) < leaseDuration; time.Sleep(retryPeriod) {
		if hold(api, self) {
			renewed = time.Now()
		}
	}
	return errors.New("lost the lease")
}

// hold takes or renews the lease, and reports whether self now has it.
func hold(api *kube.Client, self string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), leaseDuration/3)
	defer cancel()

	current := lease{Metadata: metav1.ObjectMeta{Name: leaseName}}
	method, path := http.MethodPut, leases+"/"+leaseName
	data, err := api.Do(ctx, http.MethodGet, path, nil)
	if err == nil {
		err = json.Unmarshal(data, &current)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		method, path = http.MethodPost, leases
	case err != nil:
		logger.Error(err, "Error retrieving lease lock", "lock", "kube-system/"+leaseName)
		return false
	case current.Spec.Holder != self && time.Since(current.Spec.Renewed.Time) < leaseDuration:
		return false
	}

	current.Spec = leaseSpec{Holder: self, Seconds: int(leaseDuration.Seconds()), Renewed: metav1.NowMicro()}
	if data, err = json.Marshal(current); err == nil {
		_, err = api.Do(ctx, method, path, data)
	}
	if err != nil {
		logger.Error(err, "Failed to update lease", "lock", "kube-system/"+leaseName)
	}
	return err == nil
}
