package apiserver

import (
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"
)

// User is who makes a request.
type User struct {
	Name   string
	Groups []string
}

// CertificateUser returns the user that a client certificate names.
func CertificateUser(cert *x509.Certificate) User {
	return User{Name: cert.Subject.CommonName, Groups: cert.Subject.Organization}
}

// TokenUser returns the user of a bootstrap token, if its Secret exists and has not expired.
func (s *Server) TokenUser(token string) (User, bool) {
	id, secret, _ := strings.Cut(token, ".")
	object := s.Get("Secret", "kube-system", "bootstrap-token-"+id)
	field := func(name string) string {
		value, _ := base64.StdEncoding.DecodeString(Text(object, "data."+name))
		return string(value)
	}
	expiry, err := time.Parse(time.RFC3339, field("expiration"))
	if object == nil || field("token-secret") != secret || err == nil && s.now().After(expiry) {
		return User{}, false
	}
	return User{Name: "system:bootstrap:" + id, Groups: append(strings.Split(field("auth-extra-groups"), ","), "system:bootstrappers")}, true
}

// Bound reports whether a user has a ClusterRole, or cluster-admin, which includes it.
func (s *Server) Bound(user User, role string) bool {
	if slices.Contains(user.Groups, "system:masters") {
		return true
	}
	isUser := func(subject *Object) bool {
		name := Text(subject, "name")
		return subject.GetKind() == "Group" && slices.Contains(user.Groups, name) || subject.GetKind() == "User" && name == user.Name
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, binding := range s.objects["ClusterRoleBinding"] {
		if bound := Text(binding, "roleRef.name"); (bound == role || bound == "cluster-admin") && slices.ContainsFunc(Items(binding, "subjects"), isUser) {
			return true
		}
	}
	return false
}

func (s *Server) authenticate(r *http.Request) (User, bool) {
	if certs := r.TLS.PeerCertificates; len(certs) > 0 {
		return CertificateUser(certs[0]), certs[0].CheckSignatureFrom(s.ca) == nil
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return s.TokenUser(token)
	}
	return User{Name: "system:anonymous"}, true
}
