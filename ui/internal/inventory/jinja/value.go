// Package jinja evaluates the part of Jinja that only looks values up and joins
// them. It runs no command and reads no file. Its errors name a variable or a
// filter and never quote a template, which may hold a password.
package jinja

import (
	"errors"
	"fmt"
	"strconv"
)

// Value is text, a list, a mapping, or the reason why there is none. The reason
// travels as a value so that it matters only where the result is used.
type Value struct {
	text      string
	length    int
	item      func(int) Value
	field     func(string) Value
	err       error
	undefined bool
}

// Text returns a scalar. Numbers are text too.
func Text(text string) Value { return Value{text: text} }

// List returns a list whose items are worked out on use.
func List(length int, item func(int) Value) Value { return Value{length: length, item: item} }

// Mapping returns a mapping whose fields are worked out on use.
func Mapping(field func(string) Value) Value { return Value{field: field} }

// Undefined returns a value that is not there, so that default() replaces it.
func Undefined(reason error) Value { return Value{err: reason, undefined: true} }

// Unknown returns a value that Ansible could work out, so that default() must not replace it.
func Unknown(reason error) Value { return Value{err: reason} }

// Scalar returns the value as text.
func (v Value) Scalar() (string, error) {
	if v.item != nil || v.field != nil {
		return "", errors.New("it is a list or a mapping, not one value")
	}
	return v.text, v.err
}

func (v Value) falsy() bool {
	return v.err == nil && v.field == nil && v.length == 0 && v.text == ""
}

func (v Value) index(key Value) Value {
	name, err := key.Scalar()
	switch {
	case v.err != nil:
		return v
	case err != nil:
		return Value{err: err, undefined: key.undefined}
	case v.field != nil:
		return v.field(name)
	}
	i, err := strconv.Atoi(name)
	if err != nil || v.item == nil {
		return Unknown(fmt.Errorf("kbtui does not evaluate %.40q of a text or a list", name))
	}
	if i < 0 {
		i += v.length
	}
	if i < 0 || i >= v.length {
		return Undefined(fmt.Errorf("a list has no item %s", name))
	}
	return v.item(i)
}

// mapText applies change to a scalar, and passes on the reason of any other value.
func (v Value) mapText(change func(string) Value) Value {
	text, err := v.Scalar()
	if err != nil {
		return Value{err: err, undefined: v.undefined}
	}
	return change(text)
}

func join(left, right Value) Value {
	return left.mapText(func(a string) Value {
		return right.mapText(func(b string) Value {
			if len(a)+len(b) > maxLength {
				return Unknown(errTooLong)
			}
			return Text(a + b)
		})
	})
}
