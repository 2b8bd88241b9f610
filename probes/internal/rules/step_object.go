package rules

import (
	"errors"

	"go.yaml.in/yaml/v3"
)

// Object names a Kubernetes object.
type Object struct {
	APIVersion Template `yaml:"apiVersion"`
	Kind       string   `yaml:"kind"`
	Namespace  Template `yaml:"namespace"`
	Name       Template `yaml:"name"`
}

func (o *Object) templates() []Template { return []Template{o.APIVersion, o.Namespace, o.Name} }

func (o *Object) validate() error {
	if o.APIVersion == "" || o.Kind == "" || o.Name == "" {
		return errors.New("an object needs apiVersion, kind and name")
	}
	return checkKind(o.Kind, false)
}

// Create makes an object.
type Create struct {
	Object `yaml:",inline"`
	// Fields are all of it but its kind and names.
	Fields yaml.Node `yaml:"fields"`
}

func (c *Create) templates() []Template { return append(c.Object.templates(), scalars(&c.Fields)...) }

func (c *Create) validate() error {
	if c.Fields.Kind != yaml.MappingNode {
		return errors.New("create needs fields")
	}
	return c.Object.validate()
}

// Patch changes fields of an object.
type Patch struct {
	Object `yaml:",inline"`
	// Merge is a JSON merge patch, in which a mapping of numbers changes those items of a list.
	Merge yaml.Node `yaml:"merge"`
}

func (p *Patch) templates() []Template { return append(p.Object.templates(), scalars(&p.Merge)...) }

func (p *Patch) validate() error {
	if p.Merge.Kind != yaml.MappingNode {
		return errors.New("patch needs merge")
	}
	return p.Object.validate()
}

// Delete removes an object.
type Delete struct {
	Object `yaml:",inline"`
	// Recreate has undo make it again.
	Recreate bool `yaml:"recreate"`
}

func (d *Delete) validate() error {
	if err := d.Object.validate(); err != nil {
		return err
	}
	return checkKind(d.Kind, true)
}

// Approve approves a certificate signing request.
type Approve struct {
	Name Template `yaml:"name"`
}

func (a *Approve) templates() []Template { return []Template{a.Name} }

func (a *Approve) validate() error {
	if a.Name == "" {
		return errors.New("approve needs the request's name")
	}
	return nil
}

func scalars(node *yaml.Node) []Template {
	all := []Template{Template(node.Value)}
	for _, child := range node.Content {
		all = append(all, scalars(child)...)
	}
	return all
}
