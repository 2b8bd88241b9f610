package apiserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Mutations lists every request but a GET that has been received, as "METHOD /path?query".
func (s *Server) Mutations() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mutations)
}

func (s *Server) noteMutation(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mutations = append(s.mutations, r.Method+" "+r.URL.RequestURI())
}

func (r request) document() (fields map[string]any, err error) {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = utiljson.Unmarshal(body, &fields)
	}
	return fields, err
}

func (r request) conflict() error {
	return apierrors.NewConflict(r.resource.GroupResource(), r.name,
		errors.New("the object has been modified; please apply your changes to the latest version and try again"))
}

func (s *Server) create(w http.ResponseWriter, r request) error {
	fields, err := r.document()
	if err != nil {
		return err
	}
	object := patched(nil, fields)
	object.SetNamespace(r.namespace)
	switch {
	case object.GetKind() != r.kind || object.GetAPIVersion() != r.resource.GroupVersion().String() || object.GetName() == "":
		return fmt.Errorf("the body is not a %s %s with a name", r.resource.GroupVersion(), r.kind)
	case object.GetResourceVersion() != "":
		return errors.New("resourceVersion should not be set on objects to be created")
	case !s.commit(r, nil, object):
		return apierrors.NewAlreadyExists(r.resource.GroupResource(), object.GetName())
	}
	reply(w, http.StatusCreated, object)
	return nil
}

func (s *Server) patch(w http.ResponseWriter, r request, before *Object) error {
	if r.Header.Get("Content-Type") != "application/merge-patch+json" {
		return apierrors.NewGenericServerResponse(http.StatusUnsupportedMediaType, r.verb, r.resource.GroupResource(), r.name, "", 0, false)
	}
	fields, err := r.document()
	if err != nil {
		return err
	}
	after := patched(before, fields)
	if key(after) != key(before) || after.GetKind() != r.kind {
		return errors.New("a patch cannot change an object's name or kind")
	}
	if after.GetResourceVersion() != before.GetResourceVersion() || !s.commit(r, before, after) {
		return r.conflict()
	}
	reply(w, http.StatusOK, after)
	return nil
}

// commit admits and stores a client's object, unless what is stored is not before any more.
func (s *Server) commit(r request, before, after *Object) bool {
	if s.Admit != nil {
		s.Admit(after)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.objects[r.kind][key(after)] == before
	if current && !r.URL.Query().Has("dryRun") {
		s.store(before, after)
	}
	return current
}

func (s *Server) delete(w http.ResponseWriter, r request, object *Object) error {
	var options metav1.DeleteOptions
	if err := json.NewDecoder(r.Body).Decode(&options); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if p := options.Preconditions; p != nil &&
		(p.UID != nil && *p.UID != object.GetUID() || p.ResourceVersion != nil && *p.ResourceVersion != object.GetResourceVersion()) {
		return r.conflict()
	}
	if len(options.DryRun) == 0 && !r.URL.Query().Has("dryRun") {
		s.Delete(r.kind, r.namespace, r.name)
	}
	reply(w, http.StatusOK, object)
	return nil
}
