package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A page of the manual, taken apart.
type page struct {
	// path starts at the module's root.
	path string
	// prose has no code blocks.
	prose string
	// scripts are its sh blocks, and the code in its sentences that mentions kbtui or make.
	scripts []string
}

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	codeSpan  = regexp.MustCompile("`([^`]*)`")
	mention   = regexp.MustCompile(`(^|[ /])(kbtui|make) `)
	link      = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
)

func readPage(t *testing.T, path string) page {
	t.Helper()
	text := strings.ReplaceAll(read(t, filepath.Join("..", path)), "\r\n", "\n")
	p := page{path: path, prose: codeBlock.ReplaceAllString(text, "")}
	for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
		if block[1] == "sh" {
			p.scripts = append(p.scripts, block[2])
		}
	}
	for _, span := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
		if mention.MatchString(span[1]) {
			p.scripts = append(p.scripts, strings.ReplaceAll(span[1], "\n", " "))
		}
	}
	return p
}

func manual(t *testing.T) []page {
	t.Helper()
	pages := []page{readPage(t, "README.md"), readPage(t, "CONTRIBUTING.md")}
	found, _ := filepath.Glob("../docs/*.md")
	for _, path := range found {
		pages = append(pages, readPage(t, "docs/"+filepath.Base(path)))
	}
	return pages
}

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target, anchor := p.path, l[2]
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), l[1])
			}
			if _, err := os.Stat(filepath.Join("..", target)); err != nil {
				t.Errorf("%s: %v", p.path, err)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s: %s has no heading #%s", p.path, target, anchor)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := manual(t)
	for _, p := range pages[1:] {
		if !strings.Contains(pages[0].prose, "]("+p.path+")") {
			t.Errorf("README.md has no link to %s", p.path)
		}
	}
}
