package printed

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// line is a line that is not blank, without what pasting has put around it.
type line struct {
	text       string
	indent     int
	afterBlank bool
}

// lines yields each line with the one after it, which is empty at the end.
func lines(text string) iter.Seq2[line, line] {
	return func(yield func(l, next line) bool) {
		var last line
		blank := false
		for raw := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")) {
			l := unwrap(strings.TrimSuffix(raw, "\n"))
			if l.afterBlank, blank = blank, l.text == ""; blank {
				continue
			}
			if last.text != "" && !yield(last, l) {
				return
			}
			last = l
		}
		if last.text != "" {
			yield(last, line{})
		}
	}
}

func unwrap(raw string) line {
	l := line{text: strings.TrimRightFunc(logs.Clean(raw), unicode.IsSpace)}
	l.text = strings.TrimLeftFunc(l.text, func(r rune) bool {
		margin := r == '>' || unicode.IsSpace(r)
		if margin {
			l.indent++
		}
		return margin
	})
	// minikube puts a bullet before the first line of an output, and once put one before every line.
	if rest, bulleted := strings.CutPrefix(l.text, "*"); bulleted {
		if text := strings.TrimLeftFunc(rest, unicode.IsSpace); text != rest || text == "" {
			l.text, l.indent = text, l.indent+max(len([]rune(rest[:len(rest)-len(text)]))-1, 0)
		}
	}
	if !l.isFence() {
		l.text = strings.TrimSuffix(strings.TrimPrefix(l.text, "```"), "```")
	}
	return l
}

// words is the text with one space between words. Nothing is read by position, since pasting often collapses the columns.
func (l line) words() string { return strings.Join(strings.Fields(l.text), " ") }

// field splits "Key: value". The key is "" if the line is none.
func (l line) field() (key, value string) {
	if key, value, found := strings.Cut(l.words()+" ", ": "); found {
		return key, strings.TrimSpace(value)
	}
	return "", ""
}

func (l line) isLog() bool { return logs.HasHeader([]byte(l.text)) }

var (
	fence  = regexp.MustCompile("^(```+|~~~+) ?[\\w-]*$")
	header = regexp.MustCompile(`^([A-Z][A-Z()/.-]+( [A-Z()/.-]+)+|Type Reason Age From Message|FirstSeen LastSeen .*)$`)
	// bareCommand is one of ours, pasted without its prompt.
	bareCommand   = regexp.MustCompile(`^(\+ |[$#])?(sudo )?((k3s|k0s|microk8s)[ .])?(kubectl|oc|systemctl|crictl|docker) ([\w=./-]+ )*(get|describe|events|status|list-units|--failed|ps)( [\w=,./|-]+)*$`)
	command       = regexp.MustCompile(`[^;|&]* (get|events|describe)\b[^;|&]*`)
	described     = regexp.MustCompile(` describe (?:(pods?|po)|nodes?|no)[ /](` + objectName + `)(?: -|$| $)`)
	namespaceFlag = regexp.MustCompile(`.*( (?:-n[ =]?|--namespace[ =])["']?(\d*[a-z][a-z0-9-]*)["']?)(?: |$)`)
)

func (l line) isFence() bool {
	return (strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~")) && fence.MatchString(l.text)
}

// isHeader reports whether the line heads a table of any kind.
func (l line) isHeader() bool {
	capitals := len(l.text) > 2 && strings.Trim(l.text[:3], "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && !strings.ContainsAny(l.text, ":=[")
	return (capitals || strings.HasPrefix(l.text, "Type") || strings.HasPrefix(l.text, "FirstSeen")) && header.MatchString(l.words())
}

// isPrompt reports whether the line is a shell's prompt, or one of our commands alone.
func (l line) isPrompt() bool {
	_, _, isPrompt := logs.Prompt(l.text)
	return isPrompt || !strings.Contains(l.text, ":") && bareCommand.MatchString(l.words())
}

// PromptHost returns the machine that a shell's prompt names, or "" for any other line.
func PromptHost(raw string) (host string) {
	if strings.Contains(raw, "@") {
		host, _, _ = logs.Prompt(unwrap(raw).words())
	}
	return host
}

// subject is what a command is asked about: a namespace, or one object and the Node that it is or is on.
type subject struct{ kind, namespace, name, node string }

// subjectOf reads the first kubectl command of a command line.
func subjectOf(commandLine string) (s subject) {
	commandLine = command.FindString(commandLine)
	if at := namespaceFlag.FindStringSubmatchIndex(commandLine); at != nil {
		s.namespace, commandLine = commandLine[at[4]:at[5]], commandLine[:at[2]]+commandLine[at[3]:]
	}
	if found := described.FindStringSubmatch(commandLine); found != nil && found[1] != "" {
		s.kind, s.name = "Pod", found[2]
	} else if found != nil {
		s.kind, s.name, s.node = "Node", found[2], found[2]
	}
	return s
}
