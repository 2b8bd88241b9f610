package facts

import (
	"fmt"
	"reflect"
	"strings"
)

// clockID stands for the time among the facts that an answer rests on.
const clockID = "now"

// answer is what an expression gave, and the ids of the facts that it read.
type answer struct {
	Fact
	restsOn []string
}

// memory is what one Scope has worked out.
type memory struct {
	answers map[string]answer
	// read holds the facts that the answers rest on.
	read Set

	// The same of the Scope before, if there was one, and whether each fact is as it was then.
	earlierAnswers map[string]answer
	earlierRead    Set
	unchanged      map[string]bool
}

func newMemory() *memory {
	return &memory{answers: map[string]answer{}, read: Set{}, unchanged: map[string]bool{clockID: false}}
}

// ScopeAgain is Scope for something that is judged time after time. From the
// last Scope of that name it takes over every answer whose facts are unchanged,
// so the two must belong to one goroutine.
func (c *Catalogue) ScopeAgain(name string, known Known) *Scope {
	s := c.Scope(known)
	if last, ok := c.memories.Swap(name, s.memory); ok {
		earlier := last.(*memory)
		s.memory.earlierAnswers, s.memory.earlierRead = earlier.answers, earlier.read
	}
	return s
}

func (s *Scope) evaluate(expression string) Fact {
	key := expression
	if strings.Contains(expression, "subject") {
		key += fmt.Sprintf("\x00%q", s.subject)
	}
	a, ok := s.memory.answers[key]
	if ok {
		return a.Fact
	}
	if a, ok = s.memory.earlierAnswers[key]; !ok || !s.stillHolds(a) {
		a = s.compute(expression)
	}
	s.memory.answers[key] = a
	return a.Fact
}

func (s *Scope) compute(expression string) (a answer) {
	compiled, err := s.catalogue.compile(expression)
	if err != nil {
		return answer{Fact: Unknown(err)}
	}
	if a.value, _, a.missing = compiled.Eval(variables{s, &a.restsOn}); a.missing != nil {
		a.value = nil
	}
	return a
}

func (s *Scope) read(id string) Fact {
	fact, ok := s.memory.read[id]
	if !ok {
		fact = s.fact(id)
		s.memory.read[id] = fact
	}
	return fact
}

func (s *Scope) stillHolds(earlier answer) bool {
	for _, id := range earlier.restsOn {
		same, compared := s.memory.unchanged[id]
		if !compared {
			same = s.read(id).equal(s.memory.earlierRead[id])
			s.memory.unchanged[id] = same
		}
		if !same {
			return false
		}
	}
	return true
}

// equal is stricter than CEL's ==, for which 1 is 1.0 and a certificate is only its visible fields.
func (f Fact) equal(other Fact) bool {
	switch {
	case f.missing != nil && other.missing != nil:
		return f.missing.Error() == other.missing.Error() && (f.Problem() == nil) == (other.Problem() == nil)
	case f.value == nil || other.value == nil:
		return false
	}
	return f.measured != nil && f.measured == other.measured || reflect.DeepEqual(f.value.Value(), other.value.Value())
}
