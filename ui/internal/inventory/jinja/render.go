package jinja

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxLength bounds a template and its result, and with them the parser's depth.
const maxLength = 4096

var (
	errTooLong     = fmt.Errorf("it is longer than %d bytes, which is the limit", maxLength)
	errUnsupported = errors.New("its Jinja is more than kbtui evaluates")

	tokenPattern = regexp.MustCompile(`'[^']*'|"[^"]*"|-?\d+|\w+|\S`)
	namePattern  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	number       = regexp.MustCompile(`^-?\d+$`)
)

// Render evaluates a template, asking variable for each name in it. A template
// that is one expression may give a list or a mapping.
func Render(template string, variable func(name string) Value) Value {
	if len(template) > maxLength {
		return Unknown(errTooLong)
	}
	if strings.Contains(template, "{%") || strings.Contains(template, "{#") {
		return Unknown(errUnsupported)
	}
	result := Text("")
	for {
		before, rest, found := strings.Cut(template, "{{")
		if result = join(result, Text(before)); !found {
			return result
		}
		expression, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return Unknown(errors.New("a {{ has no }}; quote values that hold spaces"))
		}
		p := parser{tokens: tokenPattern.FindAllString(expression, -1), variable: variable}
		value := p.alternatives()
		if p.failed || len(p.tokens) > 0 {
			return Unknown(errUnsupported)
		}
		if result.falsy() && after == "" {
			return value
		}
		result, template = join(result, value), after
	}
}

// parser evaluates as it descends. Its methods go from the loosest operator to the tightest.
type parser struct {
	tokens   []string
	variable func(string) Value
	failed   bool
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.failed = true
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) accept(tokens ...string) bool {
	if p.failed || len(p.tokens) < len(tokens) || !slices.Equal(p.tokens[:len(tokens)], tokens) {
		return false
	}
	p.tokens = p.tokens[len(tokens):]
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.failed = true
	}
}

func (p *parser) alternatives() Value {
	value := p.joined()
	for p.accept("or") {
		if other := p.joined(); value.undefined || value.falsy() {
			value = other
		}
	}
	return value
}

func (p *parser) joined() Value {
	value := p.filtered()
	for {
		adding := p.accept("+")
		if !adding && !p.accept("~") {
			return value
		}
		right := p.filtered()
		if adding && number.MatchString(value.text) && number.MatchString(right.text) {
			p.failed = true // a sum or a join, by types that are not kept
		}
		value = join(value, right)
	}
}

func (p *parser) filtered() Value {
	value := p.indexed()
	for p.accept("|") {
		p.accept("ansible", ".", "builtin", ".")
		name := p.next()
		p.failed = p.failed || !namePattern.MatchString(name)
		value = filter(name, value, p.arguments())
	}
	return value
}

func (p *parser) indexed() Value {
	value := p.operand()
	for {
		switch {
		case p.accept(".", "split", "("):
			value = filter("split", value, []Value{p.alternatives()})
			p.expect(")")
		case p.accept("."):
			value = value.index(Text(p.next()))
		case p.accept("["):
			value = value.index(p.alternatives())
			p.expect("]")
		default:
			return value
		}
	}
}

func (p *parser) operand() Value {
	switch token := p.next(); {
	case token == "(":
		value := p.alternatives()
		p.expect(")")
		return value
	case len(token) > 1 && (token[0] == '\'' || token[0] == '"') && !strings.Contains(token, `\`):
		return Text(token[1 : len(token)-1])
	case number.MatchString(token), strings.EqualFold(token, "true"), strings.EqualFold(token, "false"):
		return Text(strings.ToLower(token))
	case token == "lookup":
		return lookup(p.arguments())
	case namePattern.MatchString(token):
		return p.variable(token)
	}
	p.failed = true
	return Unknown(errUnsupported)
}

func (p *parser) arguments() []Value {
	if !p.accept("(") || p.accept(")") {
		return nil
	}
	values := []Value{p.alternatives()}
	for p.accept(",") {
		values = append(values, p.alternatives())
	}
	p.expect(")")
	return values
}
