// Package pki issues the certificates of a simulated cluster. They are real,
// with ECDSA keys because those take no time to make.
package pki

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// Pair is a certificate and its key.
type Pair struct {
	Cert            *x509.Certificate
	CertPEM, KeyPEM string
	key             *ecdsa.PrivateKey
}

// NewCA returns a self-signed authority that is valid for ten years.
func NewCA(name string, from time.Time) Pair {
	return sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: from, NotAfter: from.AddDate(10, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}, nil)
}

// Client issues a certificate, valid for a year, for a user in groups.
func (p Pair) Client(from time.Time, user string, groups ...string) Pair {
	return sign(leaf(from, pkix.Name{CommonName: user, Organization: groups}, x509.ExtKeyUsageClientAuth), &p)
}

// Server issues a certificate, valid for a year, for host names and IP addresses.
func (p Pair) Server(from time.Time, name string, hosts ...string) Pair {
	template := leaf(from, pkix.Name{CommonName: name}, x509.ExtKeyUsageServerAuth)
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return sign(template, &p)
}

// TLS returns the pair as crypto/tls takes it.
func (p Pair) TLS() tls.Certificate {
	return tls.Certificate{Certificate: [][]byte{p.Cert.Raw}, PrivateKey: p.key, Leaf: p.Cert}
}

// Parse returns the first certificate in PEM text, or nil.
func Parse(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	cert, _ := x509.ParseCertificate(block.Bytes)
	return cert
}

// Issued reports whether cert names ca's key as its issuer's. It checks no
// signature, so that a cluster's history can be simulated in milliseconds.
func Issued(ca, cert *x509.Certificate) bool {
	return ca != nil && cert != nil && bytes.Equal(cert.AuthorityKeyId, ca.SubjectKeyId)
}

func leaf(from time.Time, subject pkix.Name, usage x509.ExtKeyUsage) *x509.Certificate {
	return &x509.Certificate{
		Subject: subject, NotBefore: from, NotAfter: from.AddDate(1, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{usage},
	}
}

func sign(template *x509.Certificate, issuer *Pair) Pair {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if issuer == nil {
		issuer = &Pair{Cert: template, key: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Cert, key.Public(), issuer.key))
	return Pair{
		Cert:    must(x509.ParseCertificate(der)),
		CertPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		KeyPEM:  string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: must(x509.MarshalECPrivateKey(key))})),
		key:     key,
	}
}

// must is for calls that fail only on a malformed template, which is a bug here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
