package printed

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
)

const (
	eventType   = `Normal|Warning`
	eventAge    = `(?P<last>` + kubectlAge + `)(?: \(x(?P<times>\d+) over (?P<first>` + kubectlAge + `)\))?`
	eventSource = optional + `\{[^}]*\}|[a-z][\w./-]*(?:, \S+)?|, \S+`
	fieldPath   = `(?:spec\.\w+\{[^}]*\}|implicitly required container \S+)`
)

var (
	eventTable = layout{
		header: columns(`(NAMESPACE )?LASTSEEN (TYPE REASON (OBJECT|KIND)( SUBOBJECT)?( SOURCE)? MESSAGE( FIRSTSEEN COUNT NAME)?|` +
			`FIRSTSEEN COUNT NAME KIND( SUBOBJECT)? TYPE REASON SOURCE MESSAGE)|FIRSTSEEN LASTSEEN COUNT SOURCE SUBOBJECT TYPE REASON MESSAGE`),
		cells: map[string]string{
			"NAMESPACE": objectName, "LASTSEEN": eventAge, "FIRSTSEEN": kubectlAge, "COUNT": `\d+`, "TYPE": eventType, "REASON": `\S+`,
			"OBJECT": `[A-Za-z][\w.]*/\S*`, "KIND": `[A-Z]\w*`, "NAME": `\S+`, "SUBOBJECT": optional + fieldPath, "SOURCE": eventSource, "MESSAGE": optional + `.+`,
		},
		add: (*table).addEvent,
	}
	describedEventTable = layout{
		header: columns(`TYPE REASON AGE SOURCE MESSAGE`),
		cells:  map[string]string{"TYPE": eventType, "REASON": `.+?`, "AGE": eventAge, "SOURCE": eventSource, "MESSAGE": optional + `.+`},
		add:    (*table).addEvent,
	}

	// kubectl get prints a kind in lower case.
	kinds        = []string{"Pod", "Node", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet", "Job", "CronJob", "Service", "PersistentVolumeClaim"}
	eventSuffix  = regexp.MustCompile(`\.[0-9a-f]{16}$`)
	messageField = regexp.MustCompile(`^(` + fieldPath + `): `)
)

func (t *table) addEvent(r row) bool {
	e := core.Event{
		Type: r.cell("TYPE"), Reason: r.cell("REASON"), Message: r.cell("MESSAGE"), InvolvedObject: t.involved(r),
		Count: number(cmp.Or(r.cell("times"), r.cell("COUNT"))), LastTimestamp: t.ago(r.cell("last")),
		FirstTimestamp: t.ago(cmp.Or(r.cell("first"), r.cell("FIRSTSEEN"))),
	}
	if r.has("AGE") && e.Count == 0 {
		e.Count, e.FirstTimestamp = 1, e.LastTimestamp
	}
	// Where the columns are intact, they tell an empty source from the message's first word.
	source := r.cell("SOURCE")
	isWord := source != "" && source != "kubelet" && !strings.ContainsAny(source, " ./-")
	if text := r.text + "  "; isWord && strings.Count(text, "  ") > 3 && !strings.Contains(text, " "+source+"  ") {
		source, e.Message = "", strings.TrimSpace(source+" "+e.Message)
	}
	component, host, _ := strings.Cut(strings.Trim(source, "{}"), " ")
	// Other components give the name of their instance there.
	if e.Source.Component = strings.TrimSuffix(component, ","); e.Source.Component == "kubelet" || e.Source.Component == "kube-proxy" {
		e.Source.Host = cmp.Or(host, t.subject.node)
	}
	if found := messageField.FindStringSubmatch(e.Message); found != nil {
		e.InvolvedObject.FieldPath, e.Message = found[1], e.Message[len(found[0]):]
	}
	// Rows of one table are events of their own, however alike.
	key := strings.Join([]string{e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, e.Message}, "\n")
	t.repeats[e.InvolvedObject.Namespace+key]++
	old, had := t.events.slot(e.InvolvedObject.Namespace, fmt.Sprint(key, "\n", t.repeats[e.InvolvedObject.Namespace+key]))
	if e.Name = old.Name; !had {
		e.Name = fmt.Sprintf("%s.%x", cmp.Or(e.InvolvedObject.Name, "event"), len(t.events.all))
	}
	e.Namespace = cmp.Or(e.InvolvedObject.Namespace, old.Namespace)
	e.InvolvedObject.Namespace, e.InvolvedObject.FieldPath = e.Namespace, cmp.Or(e.InvolvedObject.FieldPath, old.InvolvedObject.FieldPath)
	e.Count, e.FirstTimestamp, e.Source = cmp.Or(e.Count, old.Count), cmp.Or(e.FirstTimestamp, old.FirstTimestamp), cmp.Or(e.Source, old.Source)
	*old = e
	return true
}

func (t *table) involved(r row) core.ObjectReference {
	o := core.ObjectReference{Kind: t.subject.kind, Name: t.subject.name, FieldPath: r.cell("SUBOBJECT")}
	if r.has("OBJECT") {
		o.Kind, o.Name, _ = strings.Cut(r.cell("OBJECT"), "/")
	} else if r.has("KIND") {
		o.Kind, o.Name = r.cell("KIND"), eventSuffix.ReplaceAllString(r.cell("NAME"), "")
	}
	if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, o.Kind) }); i >= 0 {
		o.Kind = kinds[i]
	}
	if o.Kind != "Node" {
		o.Namespace = cmp.Or(r.cell("NAMESPACE"), t.subject.namespace)
	}
	return o
}
