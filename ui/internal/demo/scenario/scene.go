package scenario

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/ui/internal/demo/pki"
)

// A scene is a template in assets/scenarios. What it renders is cut into
// sections, each headed by a line that says where the text goes:
//
//	@file PATH [MODE]   replaces a file
//	@dirs               makes each directory named below
//	@log PATH           adds to a file
//	@journal UNIT       is a unit's output
//	@container NAME     is the output of a container on the node
//	@api                is YAML documents, applied to the API
//
// In the journal and in a container's output, "E file.go:12] text" gets klog's full header.
// Scenes are part of the program, so a mistake in one panics.

// stage is what a scene can refer to.
type stage struct {
	Node, IP, Version, Endpoint string
	CA                          pki.Pair
	Uptime, MachineID           string
	// With is the scene's own argument.
	With any
}

var klogShorthand = regexp.MustCompile(`^[IWEF] \w+\.go:\d+\] `)

func loadScenes(w *World) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"now":    func(layout string) string { return w.now().UTC().Format(layout) },
		"time":   func() string { return w.now().UTC().Format(time.RFC3339) },
		"unix":   func() int64 { return w.now().Unix() },
		"base64": func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"hash":   hash,
		"words":  strings.Fields,
	}).ParseFS(assets.Scenarios, "scenarios/*.tmpl"))
}

// hash returns length hexadecimal digits that depend on parts: a made-up id.
func hash(length int, parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "/"))))[:length]
}

func (n *node) render(scene string, with any) string {
	var text strings.Builder
	w := n.world
	check(scene, w.scenes.ExecuteTemplate(&text, scene, stage{
		Node: n.Name, IP: n.ip.String(), Version: w.version, Endpoint: w.endpoint, CA: w.ca,
		Uptime: fmt.Sprintf("%.2f", n.Uptime().Seconds()), MachineID: strings.TrimSpace(n.Read("/etc/machine-id")), With: with,
	}))
	return strings.TrimLeft(text.String(), "\n")
}

func (n *node) play(scene string, with any) {
	for _, section := range strings.Split("\n"+n.render(scene, with), "\n@")[1:] {
		head, body, _ := strings.Cut(section, "\n")
		if body = strings.Trim(body, "\n"); body != "" {
			body += "\n"
		}
		check(scene, n.playSection(strings.Fields(head), body))
	}
}

func check(scene string, err error) {
	if err != nil {
		panic(fmt.Sprintf("scene %s: %v", scene, err))
	}
}

func (n *node) playSection(head []string, body string) error {
	switch head[0] {
	case "file":
		mode, err := strconv.ParseUint(append(head, "644")[2], 8, 9)
		n.Write(head[1], body, fs.FileMode(mode))
		return err
	case "dirs":
		for dir := range strings.FieldsSeq(body) {
			_ = n.FS.MkdirAll(dir, 0o755) // like Write, it carries on if a file is in the way
		}
	case "log":
		n.Append(head[1], body)
	case "journal":
		for _, line := range n.output(body, n.Unit(head[1]).PID) {
			n.Log(head[1], line)
		}
	case "container":
		for _, line := range n.output(body, 1) {
			n.containerLog(head[1], line)
		}
	case "api":
		return n.world.API.ApplyYAML(body)
	default:
		return fmt.Errorf("unknown section @%s", head[0])
	}
	return nil
}

// output returns the lines of a section as the process pid writes them now.
func (n *node) output(body string, pid int) (lines []string) {
	for line := range strings.Lines(body) {
		if klogShorthand.MatchString(line) {
			line = fmt.Sprintf("%c%s %7d%s", line[0], n.now().UTC().Format("0102 15:04:05.000000"), pid, line[1:])
		}
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
