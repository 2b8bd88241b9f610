package bundle

func (e *Evidence) earlier(yield func(*Earlier) bool) {
	for _, list := range [][]Earlier{e.InForce, e.Closed} {
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}

// RewriteUsers passes the name of everybody who worked on a fix through f.
func (e *Evidence) RewriteUsers(f func(string) string) {
	for earlier := range e.earlier {
		for i := range earlier.Attempts {
			earlier.Attempts[i].Who = f(earlier.Attempts[i].Who)
		}
	}
}

// Rewrite passes every text but the facts' through f. Names that kbtui gave,
// such as a rule's or a state's, go through own instead.
func (e *Evidence) Rewrite(f, own func(string) string) {
	apply := func(f func(string) string, texts ...*string) {
		for _, text := range texts {
			*text = f(*text)
		}
	}
	fix := func(x *Fix) {
		apply(f, &x.Title, &x.Node, &x.Target, &x.FollowUp)
		apply(own, &x.ID, &x.Rule, &x.Fix, &x.Outcome)
	}
	apply(f, &e.API.Server, &e.API.Reason, &e.API.Via)
	apply(own, &e.API.Link)
	for i := range e.Nodes {
		n := &e.Nodes[i]
		apply(f, &n.Name, &n.Address, &n.Reason)
		apply(own, &n.Role, &n.Link)
		for j := range n.Sources {
			apply(f, &n.Sources[j].Name, &n.Sources[j].Problem)
		}
	}
	for i := range e.Gaps {
		apply(f, &e.Gaps[i].Node, &e.Gaps[i].Source, &e.Gaps[i].Reason)
	}
	for i := range e.Actions {
		a := &e.Actions[i]
		fix(&a.Fix)
		apply(f, &a.Reason, &a.Weakens)
		apply(own, &a.Task)
		for j := range a.Steps {
			apply(f, &a.Steps[j].Summary, &a.Steps[j].Undo, &a.Steps[j].Note)
		}
	}
	for earlier := range e.earlier {
		fix(&earlier.Fix)
		fault := &earlier.Fault
		apply(own, &earlier.State, &fault.Stage)
		for j := range fault.Lines {
			apply(f, &fault.Lines[j].Source, &fault.Lines[j].Text)
		}
		for j := range fault.Checks {
			apply(f, &fault.Checks[j])
		}
		for j := range earlier.Attempts {
			a := &earlier.Attempts[j]
			apply(f, &a.Reason)
			apply(own, &a.Task, &a.Who, &a.Outcome)
		}
	}
	for i := range e.Marks {
		m := &e.Marks[i]
		apply(f, &m.Node, &m.Source, &m.Text, &m.Note)
		apply(own, &m.Program)
	}
}
