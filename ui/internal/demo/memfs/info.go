package memfs

import (
	"io/fs"
	"time"
)

// Info is a file as it was when it was looked at. It implements [fs.FileInfo].
type Info struct {
	name string
	file inode
}

// Name is the last part of the file's path.
func (i Info) Name() string { return i.name }

// Size is the length of the content.
func (i Info) Size() int64 { return int64(len(i.file.data)) }

// Mode is the file's type and permissions.
func (i Info) Mode() fs.FileMode { return i.file.mode }

// ModTime is when the file was last written.
func (i Info) ModTime() time.Time { return i.file.modified }

// IsDir reports whether the file is a directory.
func (i Info) IsDir() bool { return i.file.mode.IsDir() }

// Sys is nil: there is no system below.
func (Info) Sys() any { return nil }

// Inode is the number that stays with a file when it is renamed.
func (i Info) Inode() int { return i.file.number }
