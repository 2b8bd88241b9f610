package facts

import (
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

var errNoSignature = errors.New("an anonymised bundle holds no signatures")

// chainRecord is a certificate, and those that came with it.
type chainRecord []certificateRecord

// certificateRecord is a certificate in DER. Its names cannot be changed under
// its signature, so an anonymised bundle holds the other fields instead.
type certificateRecord struct {
	DER []byte `json:"der,omitempty"`

	Subject     string    `json:"subject,omitempty"`
	Issuer      string    `json:"issuer,omitempty"`
	Names       []string  `json:"names,omitempty"`
	NotBefore   time.Time `json:"not_before,omitzero"`
	NotAfter    time.Time `json:"not_after,omitzero"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	// Key is a hash of the public key.
	Key []byte `json:"key,omitempty"`
}

func (r recorder) chain(c Certificate) (chain chainRecord) {
	for i, link := range c.all {
		if r.aliases == nil && link.Raw != nil {
			chain = append(chain, certificateRecord{DER: link.Raw})
			continue
		}
		key := sha256.Sum256(link.RawSubjectPublicKeyInfo)
		record := certificateRecord{Key: key[:]}
		if i == 0 {
			record.Subject, record.Issuer = r.text(c.Subject), r.text(c.Issuer)
			record.NotBefore, record.NotAfter, record.Fingerprint = c.NotBefore, c.NotAfter, c.Fingerprint
			for _, name := range c.Names {
				record.Names = append(record.Names, r.text(name))
			}
		}
		chain = append(chain, record)
	}
	return chain
}

// chainReader gathers its failures, since one fact may hold many chains.
type chainReader struct{ failure *error }

func (r chainReader) chain(chain chainRecord) Certificate {
	if len(chain) == 0 {
		return Certificate{}
	}
	if chain[0].DER == nil {
		return described(chain)
	}
	all := make([]*x509.Certificate, len(chain))
	for i, record := range chain {
		var err error
		if all[i], err = x509.ParseCertificate(record.DER); err != nil {
			*r.failure = err
			return Certificate{}
		}
	}
	return newCertificate(all)
}

// described makes a certificate whose names, dates and keys can be compared, but not its signature.
func described(chain chainRecord) Certificate {
	first := chain[0]
	c := Certificate{
		Subject: logs.Clean(first.Subject), Issuer: logs.Clean(first.Issuer), Names: first.Names,
		NotBefore: first.NotBefore, NotAfter: first.NotAfter, Fingerprint: logs.Clean(first.Fingerprint),
	}
	for _, record := range chain {
		c.all = append(c.all, &x509.Certificate{RawSubjectPublicKeyInfo: record.Key})
	}
	for _, name := range first.Names {
		if ip := net.ParseIP(name); ip != nil {
			c.all[0].IPAddresses = append(c.all[0].IPAddresses, ip)
		} else {
			c.all[0].DNSNames = append(c.all[0].DNSNames, name)
		}
	}
	return c
}

// namesIn lists the hosts that a measured value names.
func namesIn(value any) (names []string) {
	switch value := value.(type) {
	case Certificate:
		if _, node, ok := strings.Cut(value.Subject, "system:node:"); ok {
			node, _, _ = strings.Cut(node, ",")
			names = append(names, node)
		}
		return append(names, value.Names...)
	case map[string]Certificate:
		for _, path := range sortedKeys(value) {
			names = append(names, namesIn(value[path])...)
		}
	case Kubeconfig:
		host, _, _ := net.SplitHostPort(value.Address) // empty where the file names no server
		return append(namesIn(value.Client), host)
	case Path:
		host, _, _ := net.SplitHostPort(value.Address) // it was split to be traced
		names = append(names, host)
		for _, served := range value.Certificates {
			names = append(names, served.Names...)
		}
	}
	return names
}

// sortedKeys makes the order of aliases the same on every run.
func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
