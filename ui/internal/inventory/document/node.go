// Package document reads YAML and JSON into one tree that keeps the order of
// keys and the line of every value, with anchors and merge keys resolved.
package document

import (
	"fmt"
	"iter"
	"strings"
)

// Place is a line of a file. Line is zero for the file as a whole.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf returns an error that reads "FILE:LINE: cause".
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Kind is what a [Node] holds.
type Kind int

// The kinds. A Secret is a value that Ansible Vault encrypted; its text is not kept.
const (
	Null Kind = iota
	Scalar
	List
	Map
	Secret
)

// Node is a value. The zero Node is null, and is what a missing key gives.
type Node struct {
	Place
	Kind  Kind
	Text  string // of a Scalar
	Items []Node // of a List

	keys   []Node
	values map[string]Node
}

// NewScalar returns a value that was read from some other syntax.
func NewScalar(text string, at Place) Node { return Node{Place: at, Kind: Scalar, Text: text} }

// Get returns the value of a key.
func (n Node) Get(key string) Node { return n.values[key] }

// Has reports whether a key is there, even if its value is null.
func (n Node) Has(key string) bool {
	_, ok := n.values[key]
	return ok
}

// Find follows a path of keys, whatever their letter case.
func (n Node) Find(path ...string) Node {
	for _, name := range path {
		var next Node
		for key, value := range n.Entries() {
			if strings.EqualFold(key.Text, name) {
				next = value
			}
		}
		n = next
	}
	return n
}

// Entries yields the keys and values of a Map in the order of the file.
func (n Node) Entries() iter.Seq2[Node, Node] {
	return func(yield func(key, value Node) bool) {
		for _, key := range n.keys {
			if !yield(key, n.values[key.Text]) {
				return
			}
		}
	}
}

// AsList returns the items of a List, nothing for null, and any other value as a list of one.
func (n Node) AsList() []Node {
	if n.Kind == List || n.Kind == Null {
		return n.Items
	}
	return []Node{n}
}

// set lets a repeated key keep its first position and take its last value, as Ansible does.
func (n *Node) set(key, value Node) {
	if n.values == nil {
		n.values = map[string]Node{}
	}
	if !n.Has(key.Text) {
		n.keys = append(n.keys, key)
	}
	n.values[key.Text] = value
}
