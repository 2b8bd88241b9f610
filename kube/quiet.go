package kube

import (
	"net/http"
	"os"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// silenceKlog stops client-go from writing over the console. klog sends errors
// to stderr whatever its flags say; only replacing its logger helps.
var silenceKlog = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

// nullDevice is never closed: client-go keeps a plugin's set-up for the life of the process.
var nullDevice = sync.OnceValues(func() (*os.File, error) { return os.OpenFile(os.DevNull, os.O_WRONLY, 0) })

// stderrSwap covers os.Stderr while quietTransport has replaced it.
var stderrSwap sync.Mutex

// quietTransport builds a transport whose credential plugin, if it has one,
// can neither read from the terminal nor write to it.
func quietTransport(config *rest.Config) (http.RoundTripper, error) {
	if config.ExecProvider == nil {
		return rest.TransportFor(config)
	}
	config.ExecProvider.StdinUnavailable = true
	config.ExecProvider.StdinUnavailableMessage = "log in with kubectl first"

	// client-go has no setting for a plugin's stderr: it keeps whatever
	// os.Stderr is while the transport is being built.
	null, err := nullDevice()
	if err != nil {
		return nil, err
	}
	stderrSwap.Lock()
	defer stderrSwap.Unlock()
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	os.Stderr = null
	return rest.TransportFor(config)
}
