package document

import (
	"encoding/json"
	"fmt"
	"strings"
)

// jsonReader exists because the YAML parser refuses some valid JSON, such as
// the surrogate pairs that Python writes.
type jsonReader struct {
	decoder *json.Decoder
	text    string
	at      Place
	counted int64 // the offset that at.Line stands for
}

func parseJSON(text, file string) (Node, error) {
	r := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, at: Place{file, 1}}
	r.decoder.UseNumber()
	return r.value()
}

func (r *jsonReader) value() (Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return Node{}, r.at.Errorf("not valid JSON: %w", err)
	}
	offset := r.decoder.InputOffset()
	r.at.Line += strings.Count(r.text[r.counted:offset], "\n")
	r.counted = offset
	switch token {
	case nil:
		return Node{Place: r.at}, nil
	case json.Delim('['):
		return r.list()
	case json.Delim('{'):
		pairs, err := r.list()
		if err != nil {
			return Node{}, err
		}
		return unwrap(newMap(pairs.Place, pairs.Items)), nil
	}
	return NewScalar(fmt.Sprint(token), r.at), nil
}

// list reads values up to and including the closing bracket.
func (r *jsonReader) list() (Node, error) {
	n := Node{Place: r.at, Kind: List}
	for r.decoder.More() {
		item, err := r.value()
		if err != nil {
			return n, err
		}
		n.Items = append(n.Items, item)
	}
	_, err := r.decoder.Token()
	return n, err
}

// unwrap reads the objects in which ansible-inventory writes YAML's !vault and !unsafe.
func unwrap(n Node) Node {
	switch {
	case n.Has("__ansible_vault"):
		return Node{Place: n.Place, Kind: Secret}
	case n.Has("__ansible_unsafe"):
		return n.Get("__ansible_unsafe")
	}
	return n
}
