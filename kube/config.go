package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one auth provider that kubectl still has
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Load reads the named kubeconfig, or else those in $KUBECONFIG, or else
// ~/.kube/config, and selects the named context, or else the current one. It
// makes no connection and runs no credential plugin.
//
// The error is [fs.ErrNotExist] only when nothing was named and there is no
// kubeconfig. Call Load at start-up: it may replace os.Stderr for a moment.
func Load(kubeconfig, context string) (*Client, error) {
	silenceKlog()
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	rules.MigrationRules = nil // they write files
	files := strings.Join(rules.GetLoadingPrecedence(), ", ")

	raw, err := rules.Load()
	if err == nil && api.IsConfigEmpty(raw) && kubeconfig == "" && context == "" {
		return nil, &briefError{"no kubeconfig at " + files, fs.ErrNotExist}
	}
	var c *Client
	if err == nil {
		c, err = clientFor(raw, context, rules)
	}
	if err != nil {
		// Not wrapped: a missing file here is a mistake, not the absence of a kubeconfig.
		return nil, errors.New("kubeconfig " + files + ": " + loadFailure(err))
	}
	return c, nil
}

// loadFailure drops the file's name from err where it would be said twice.
func loadFailure(err error) string {
	if pathErr, ok := err.(*fs.PathError); ok && pathErr.Op == "stat" { //nolint:errorlint // a wrapped one is about another file
		return pathErr.Err.Error()
	}
	if tail, ok := strings.CutPrefix(err.Error(), `error loading config file "`); ok {
		_, reason, _ := strings.Cut(tail, `": `)
		return reason
	}
	return err.Error()
}

func clientFor(raw *api.Config, name string, files clientcmd.ConfigAccess) (*Client, error) {
	name = cmp.Or(name, raw.CurrentContext)
	if _, err := findContext(raw, name); err != nil {
		return nil, err
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*raw, name, &clientcmd.ConfigOverrides{}, files).ClientConfig()
	if err != nil {
		return nil, err
	}
	return newClient(config, (&net.Dialer{Timeout: 30 * time.Second}).DialContext)
}

// findContext returns the named context, provided that its cluster has a server.
func findContext(raw *api.Config, name string) (*api.Context, error) {
	known := strings.Join(slices.Sorted(maps.Keys(raw.Contexts)), ", ")
	found := raw.Contexts[name]
	switch {
	case known == "" && name == "":
		return nil, errors.New("it has no contexts")
	case name == "":
		return nil, fmt.Errorf("no context is current; choose one of %s", known)
	case found == nil:
		return nil, fmt.Errorf("there is no context %q; it has %s", name, cmp.Or(known, "none"))
	case raw.Clusters[found.Cluster] == nil || raw.Clusters[found.Cluster].Server == "":
		return nil, fmt.Errorf("context %q uses cluster %q, which has no server", name, found.Cluster)
	}
	return found, nil
}

// Through returns a client for the API server at address (host:port), reached
// with dial, whose connections need not support deadlines. The server must hold
// a certificate for the name "kubernetes", as every API server does.
//
// The kubeconfig comes from a node, so it is not trusted with this machine. Only
// its embedded CA, certificate, key and token are used: never a plugin, an auth
// provider, a proxy or a file's path.
func Through(kubeconfig []byte, address string, dial func(ctx context.Context, network, address string) (net.Conn, error)) (*Client, error) {
	silenceKlog()
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("API server: %w", err)
	}
	config, err := embeddedCredentials(kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("the node's kubeconfig: %w", err)
	}
	config.Host = "https://" + address
	config.ServerName = "kubernetes"
	config.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil } // a nil Proxy would mean $HTTPS_PROXY
	c, err := newClient(config, dial)
	if err != nil {
		return nil, fmt.Errorf("the node's kubeconfig: %w", err)
	}
	return c, nil
}

func embeddedCredentials(kubeconfig []byte) (*rest.Config, error) {
	raw, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, err
	}
	current, err := findContext(raw, raw.CurrentContext)
	if err != nil {
		return nil, err
	}
	config := &rest.Config{}
	config.CAData = raw.Clusters[current.Cluster].CertificateAuthorityData
	if len(config.CAData) == 0 {
		return nil, errors.New("it has no embedded CA certificate")
	}
	if user := raw.AuthInfos[current.AuthInfo]; user != nil {
		config.BearerToken = user.Token
		if len(user.ClientCertificateData) > 0 && len(user.ClientKeyData) > 0 {
			config.CertData, config.KeyData = user.ClientCertificateData, user.ClientKeyData
		}
	}
	if config.BearerToken == "" && config.CertData == nil {
		return nil, fmt.Errorf("user %q has no embedded certificate and key, and no token", current.AuthInfo)
	}
	return config, nil
}
