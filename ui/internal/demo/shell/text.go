package shell

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func cat(c *Call) error {
	return c.filter(c.Args, func(_, text string) string { return text })
}

func sha256sum(c *Call) error {
	return c.filter(c.Args, func(name, text string) string {
		return fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(text)), name)
	})
}

func head(c *Call) error {
	// It must not wait for the end of an input that goes on.
	if count, err := strconv.ParseInt(c.Value("c"), 10, 64); err == nil && len(c.Args) == 0 {
		_, err = io.Copy(c.Stdout, io.LimitReader(c.stdin, count))
		return err
	}
	return c.slice(func(length, count int, _ bool) (int, int) { return 0, min(count, length) })
}

func tail(c *Call) error {
	return c.slice(func(length, count int, fromStart bool) (int, int) {
		if fromStart {
			return min(max(count-1, 0), length), length
		}
		return max(length-count, 0), length
	})
}

// slice writes the bytes (-c) or lines (-n) of the input that bounds picks.
func (c *Call) slice(bounds func(length, count int, fromStart bool) (from, to int)) error {
	amount := cmp.Or(c.Value("c"), c.Value("n"), "10")
	count, err := strconv.Atoi(amount)
	if err != nil || count < 0 {
		return fmt.Errorf("invalid number: '%s'", amount)
	}
	return c.filter(c.Args, func(_, text string) string {
		if c.Has("c") {
			from, to := bounds(len(text), count, amount[0] == '+')
			return text[from:to]
		}
		lines := slices.Collect(strings.Lines(text))
		from, to := bounds(len(lines), count, amount[0] == '+')
		return strings.Join(lines[from:to], "")
	})
}

func tr(c *Call) error {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\0`, "\x00", `\\`, `\`).Replace
	var from, to []rune
	switch {
	case c.Has("d") && len(c.Args) == 1:
		to = []rune{-1} // which strings.Map drops
	case !c.Has("d") && len(c.Args) == 2 && c.Args[1] != "":
		to = []rune(unescape(c.Args[1]))
	default:
		return c.Unsupported()
	}
	if from = []rune(unescape(c.Args[0])); len(from) > 2 && slices.Contains(from[1:len(from)-1], '-') {
		return c.Unsupported() // a range
	}
	return c.filter(nil, func(_, text string) string {
		return strings.Map(func(r rune) rune {
			if i := slices.Index(from, r); i >= 0 {
				return to[min(i, len(to)-1)]
			}
			return r
		}, text)
	})
}

// basicToken is a bracket expression, an escape, or an operator of extended expressions.
var basicToken = regexp.MustCompile(`\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]`)

// fromBasic rewrites a POSIX basic regular expression as an extended one.
func fromBasic(pattern string) string {
	return basicToken.ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case len(token) == 1:
			return `\` + token
		case token[0] == '\\' && strings.ContainsAny(token[1:], "(){}|+?"):
			return token[1:]
		}
		return token
	})
}

func grep(c *Call) error {
	re, err := grepPattern(c)
	if err != nil {
		c.complain(err)
		return Exit(statusUsage)
	}
	found, failed := false, false
	for _, name := range orStdin(c.Args[1:]) {
		data, err := c.read(name)
		if err != nil {
			if failed = true; !c.Has("s") {
				c.complain(err)
			}
			continue
		}
		prefix := ""
		if len(c.Args) > 2 && !c.Has("h") {
			prefix = name + ":"
		}
		output, count := grepText(c, re, string(data))
		found = found || count > 0
		for _, line := range output {
			fmt.Fprintln(c.Stdout, prefix+line)
		}
	}
	switch {
	case found && (!failed || c.Has("q")):
		return nil
	case failed:
		return Exit(statusUsage)
	}
	return Exit(1)
}

func grepPattern(c *Call) (*regexp.Regexp, error) {
	if len(c.Args) == 0 {
		return nil, c.Unsupported()
	}
	pattern := c.Args[0]
	if c.Has("F") {
		pattern = regexp.QuoteMeta(pattern)
	} else if !c.Has("E") {
		pattern = fromBasic(pattern)
	}
	if c.Has("x") {
		pattern = "^(?:" + pattern + ")$"
	}
	if c.Has("i") {
		pattern = "(?i)" + pattern
	}
	return compileLongest(pattern)
}

var compileLongest = remembered(func(pattern string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(pattern)
	if err == nil {
		re.Longest()
	}
	return re, err
})

func grepText(c *Call, re *regexp.Regexp, text string) (output []string, count int) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if re.MatchString(line) == c.Has("v") {
			continue
		}
		if count++; c.Has("o") {
			output = append(output, re.FindAllString(line, -1)...)
		} else {
			output = append(output, line)
		}
		if strconv.Itoa(count) == c.Value("m") {
			break
		}
	}
	if c.Has("q") {
		return nil, count
	}
	if c.Has("c") {
		return []string{strconv.Itoa(count)}, count
	}
	return output, count
}

// The sed scripts that are simulated, both with -n.
var (
	sedRange      = regexp.MustCompile(`^/([^/]+)/,/([^/]+)/p$`)
	sedSubstitute = regexp.MustCompile(`^s/([^/]+)/([^/\\&]*)/p$`)
)

func sed(c *Call) error {
	if !c.Has("n") || len(c.Args) == 0 {
		return c.Unsupported()
	}
	edit, err := sedScript(c)
	if err != nil {
		return err
	}
	return c.filter(c.Args[1:], func(_, text string) string {
		var output strings.Builder
		for line := range strings.Lines(text) {
			if edited, printed := edit(strings.TrimSuffix(line, "\n")); printed {
				output.WriteString(edited + "\n")
			}
		}
		return output.String()
	})
}

func sedScript(c *Call) (func(line string) (edited string, printed bool), error) {
	if parts := sedSubstitute.FindStringSubmatch(c.Args[0]); parts != nil {
		re, err := regexp.Compile(fromBasic(parts[1]))
		return func(line string) (string, bool) {
			at := re.FindStringIndex(line)
			if at == nil {
				return "", false
			}
			return line[:at[0]] + parts[2] + line[at[1]:], true
		}, err
	}
	parts := sedRange.FindStringSubmatch(c.Args[0])
	if parts == nil {
		return nil, c.Unsupported()
	}
	first, err := regexp.Compile(fromBasic(parts[1]))
	if err != nil {
		return nil, err
	}
	last, err := regexp.Compile(fromBasic(parts[2]))
	inside := false
	return func(line string) (string, bool) {
		if inside {
			inside = !last.MatchString(line)
			return line, true
		}
		inside = first.MatchString(line)
		return line, inside
	}, err
}
