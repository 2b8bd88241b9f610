package fix

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var errLayout = errors.New("it is not laid out as the fix expects")

// setKey sets one value in YAML or JSON. Encoding the document again would
// lose its layout, so the text is spliced, and then parsed to prove that it
// means what the changed document does.
func setKey(text string, keys []string, to json.RawMessage) (string, error) {
	var document, value yaml.Node
	if err := errors.Join(yaml.Unmarshal([]byte(text), &document), yaml.Unmarshal(to, &value)); err != nil {
		return "", err
	}
	if len(document.Content) == 0 || len(value.Content) == 0 {
		return "", errLayout
	}
	node, owner := document.Content[0], (*yaml.Node)(nil)
	flow := false
	for len(keys) > 0 {
		flow = node.Style&yaml.FlowStyle != 0
		key, next := child(node, keys[0])
		if next == nil {
			break
		}
		node, owner, keys = next, key, keys[1:]
	}
	wanted := value.Content[0]
	written := string(to)
	if !flow {
		wanted.Style = 0
		plain, err := yaml.Marshal(wanted)
		if err != nil {
			return "", err
		}
		// The kubelet reads YAML 1.1, in which these words are booleans.
		if !oldBoolean.MatchString(wanted.Value) {
			written = strings.TrimSpace(string(plain))
		}
	}

	var edited string
	switch {
	case len(keys) == 0 && node.Kind == yaml.ScalarNode:
		if node.Value == wanted.Value && node.ShortTag() == wanted.ShortTag() {
			return text, nil
		}
		edited, *node = replaceScalar(text, node, written), *wanted
	case len(keys) > 0 && node.Kind == yaml.MappingNode:
		edited = insertKey(text, node, owner, keys, written)
		for _, key := range slices.Backward(keys) {
			wanted = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, wanted}}
		}
		node.Content = append(node.Content, wanted.Content...)
	default:
		return "", errLayout
	}
	var want, got any
	if document.Decode(&want) != nil || yaml.Unmarshal([]byte(edited), &got) != nil || !reflect.DeepEqual(want, got) {
		return "", errLayout
	}
	return edited, nil
}

var oldBoolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)

// child finds a mapping's key, or a list's item by its number or by FIELD=VALUE.
func child(parent *yaml.Node, name string) (key, value *yaml.Node) {
	field, wanted, _ := strings.Cut(name, "=")
	for i, node := range parent.Content {
		switch {
		case parent.Kind == yaml.MappingNode && i%2 == 0 && node.Value == name:
			return node, parent.Content[i+1]
		case parent.Kind == yaml.SequenceNode:
			if _, has := child(node, field); name == strconv.Itoa(i) || wanted != "" && has != nil && has.Value == wanted {
				return nil, node
			}
		}
	}
	return nil, nil
}

// offset is where a node begins. Its column counts characters.
func offset(text string, node *yaml.Node) int {
	line, column := 1, 1
	for i, r := range text {
		if line == node.Line && column == node.Column {
			return i
		}
		if column++; r == '\n' {
			line, column = line+1, 1
		}
	}
	return len(text)
}

var quotedScalar = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

func replaceScalar(text string, node *yaml.Node, written string) string {
	start := offset(text, node)
	length := max(len(quotedScalar.FindString(text[start:])), len(node.Value))
	if length == 0 {
		written = " " + written
	}
	return text[:start] + written + text[min(start+length, len(text)):]
}

// insertKey adds nested keys to a mapping, whose own key is owner.
func insertKey(text string, mapping, owner *yaml.Node, keys []string, written string) string {
	at := offset(text, mapping)
	if mapping.Style&yaml.FlowStyle != 0 {
		for _, key := range slices.Backward(keys[1:]) {
			written = fmt.Sprintf("{%q: %s}", key, written)
		}
		written = fmt.Sprintf("%q: %s", keys[0], written)
		if len(mapping.Content) == 0 {
			at = min(at+1, len(text))
			return text[:at] + written + text[at:]
		}
		at = offset(text, mapping.Content[0])
		gap := text[len(strings.TrimRight(text[:at], " \t\n")):at]
		return text[:at] + written + "," + gap + text[at:]
	}
	var block string
	for depth, key := range keys {
		block += "\n" + strings.Repeat(" ", mapping.Column-1+2*depth) + key + ":"
	}
	block += " " + written
	switch {
	case mapping.Column == 1:
		return strings.TrimSuffix(text, "\n") + block + "\n"
	case owner != nil:
		at = offset(text, owner)
	}
	at += strings.IndexByte(text[at:]+"\n", '\n')
	return text[:at] + block + text[at:]
}
