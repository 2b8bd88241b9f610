package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/cache"
)

// An objectSet is the store that a reflector fills. Objects are kept as JSON,
// so that each is encoded once however often the set is handed out.
type objectSet struct {
	changed chan struct{} // holds a notice while a change is unseen

	mu      sync.Mutex
	objects map[cache.ObjectName][]byte
	err     error // of the latest list
}

func newObjectSet() *objectSet {
	return &objectSet{changed: make(chan struct{}, 1)}
}

func (s *objectSet) snapshot() ([][]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return nil, s.err
	}
	items := make([][]byte, 0, len(s.objects))
	for _, name := range slices.SortedFunc(maps.Keys(s.objects), compareNames) {
		items = append(items, s.objects[name])
	}
	return items, nil
}

func compareNames(a, b cache.ObjectName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func (s *objectSet) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *objectSet) fail(err error) {
	s.change(func() { s.objects, s.err = nil, err })
}

func (s *objectSet) Replace(list []any, _ string) error {
	objects := make(map[cache.ObjectName][]byte, len(list))
	for _, object := range list {
		name, data, err := encode(object)
		if err != nil {
			return listError{err}
		}
		objects[name] = data
	}
	s.change(func() { s.objects, s.err = objects, nil })
	return nil
}

func (s *objectSet) Add(object any) error { return s.Update(object) }

func (s *objectSet) Update(object any) error {
	name, data, err := encode(object)
	if err != nil {
		return err
	}
	s.change(func() { s.objects[name] = data })
	return nil
}

func (s *objectSet) Delete(object any) error {
	name, err := cache.ObjectToName(object)
	if err != nil {
		return err
	}
	s.change(func() { delete(s.objects, name) })
	return nil
}

func (*objectSet) Resync() error { return nil }

func encode(object any) (cache.ObjectName, []byte, error) {
	u, ok := object.(*unstructured.Unstructured)
	if !ok {
		return cache.ObjectName{}, nil, fmt.Errorf("unexpected %T in a collection", object)
	}
	u.SetManagedFields(nil)
	data, err := json.Marshal(u.Object)
	return cache.MetaObjectToName(u), data, err
}
