package collect

import (
	"strconv"
	"strings"
)

// cursor is a journal entry's address: s=FILE;i=NUMBER;b=BOOT;m=UPTIME;t=TIME;x=HASH.
type cursor string

func (c cursor) field(name string) string {
	for part := range strings.SplitSeq(string(c), ";") {
		if value, ok := strings.CutPrefix(part, name+"="); ok {
			return value
		}
	}
	return ""
}

func (c cursor) boot() string { return c.field("b") }

// sameEntry ignores the file and the number, which change when journald moves a boot's first entries to disk.
func (c cursor) sameEntry(other cursor) bool {
	return c == other || c.field("x") != "" && c.field("x") == other.field("x") && c.boot() == other.boot() && c.field("m") == other.field("m")
}

// before reports whether c is an earlier entry of the same boot.
func (c cursor) before(other cursor) bool {
	uptime := func(c cursor) uint64 {
		micros, _ := strconv.ParseUint(c.field("m"), 16, 64)
		return micros
	}
	return c.boot() == other.boot() && uptime(c) < uptime(other)
}
