package match

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// The limits of a user's patterns, which docs/rules.md states.
const (
	// Together they may take timePerByte of the lines that they are tried on, and get maxDebt behind.
	timePerByte, maxDebt = 2 * time.Microsecond, 2 * time.Second
	// slowestStep caps what a match is charged, so that time spent suspended or waiting for a processor does not count.
	slowestStep = 100 * time.Nanosecond
)

// budget switches off a user's rules whose patterns hold up the reading. It is safe for concurrent use.
type budget struct {
	// off holds the rules that are switched off, each with the reason. It is replaced, never changed.
	off atomic.Pointer[map[*rules.Rule]error]
	// debt is a time.Duration. It is written under mu.
	debt atomic.Int64

	mu sync.Mutex
	// spent is since the debt was last zero.
	spent map[*rules.Custom]time.Duration
}

// expense is the time that one pattern took on one line.
type expense struct {
	pattern *rules.Custom
	took    time.Duration
}

// SwitchedOff returns the rules whose patterns were too slow and are no longer tried, each with the reason.
func (m *Matcher) SwitchedOff() map[*rules.Rule]error {
	if off := m.budget.off.Load(); off != nil {
		return *off
	}
	return nil
}

// find is Pattern.Find, with a user's pattern timed.
func (m *Matcher) find(p *rules.Pattern, program, plain []byte, s *scratch) []int {
	if p.Custom == nil {
		return p.Find(program, plain, s.groups[:0])
	}
	if m.SwitchedOff()[p.Custom.Rule] != nil {
		return nil
	}
	began := time.Now()
	found := p.Find(program, plain, s.groups[:0])
	took := min(time.Since(began), time.Duration(p.Custom.Size*(len(plain)+len(program)))*slowestStep)
	// A long line may meet many slow patterns, so a large expense does not wait for the line's end.
	if s.expenses = append(s.expenses, expense{p.Custom, took}); took > maxDebt/100 {
		m.charge(s, 0)
	}
	return found
}

// charge adds the scratch's expenses to the debt, less the allowance for so many bytes.
func (m *Matcher) charge(s *scratch, bytes int) {
	b := &m.budget
	expenses, balance := s.expenses, -time.Duration(bytes)*timePerByte
	s.expenses = s.expenses[:0]
	for _, e := range expenses {
		balance += e.took
	}
	if balance <= 0 && b.debt.Load() == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	debt := max(0, time.Duration(b.debt.Load())+balance)
	if debt == 0 || b.spent == nil {
		b.spent = map[*rules.Custom]time.Duration{}
	}
	for _, e := range expenses {
		b.spent[e.pattern] += e.took
	}
	if debt > maxDebt {
		b.switchOffSlowest()
		m.tuner.drop(func(i int) bool {
			custom := m.patterns[i].Custom
			return custom != nil && m.SwitchedOff()[custom.Rule] != nil
		})
		debt, b.spent = maxDebt*3/4, nil // so that any others which are slow follow soon
	}
	b.debt.Store(int64(debt))
}

// switchOffSlowest takes the rule that has cost the most, and those that come close to it.
func (b *budget) switchOffSlowest() {
	byRule, slowest, most := map[*rules.Rule]time.Duration{}, map[*rules.Rule]*rules.Custom{}, time.Duration(0)
	for p, took := range b.spent {
		byRule[p.Rule] += took
		if most = max(most, byRule[p.Rule]); slowest[p.Rule] == nil || took > b.spent[slowest[p.Rule]] {
			slowest[p.Rule] = p
		}
	}
	off := map[*rules.Rule]error{}
	for rule, took := range byRule {
		if took > most/4 {
			off[rule] = slowest[rule].Errorf("%s is switched off: its patterns are too slow, with a limit of %s for each byte of a line", rule.ID, timePerByte)
		}
	}
	if before := b.off.Load(); before != nil {
		maps.Copy(off, *before)
	}
	b.off.Store(&off)
}
