// Package memfs is a simulated node's filesystem, held in memory. Every file
// belongs to root, paths use slashes, and errors read as they do on Linux.
package memfs

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// errno is an error with libc's wording that matches one of io/fs.
type errno struct {
	text string
	kind error
}

func (e errno) Error() string { return e.text }
func (e errno) Unwrap() error { return e.kind }

var (
	errNotExist   = errno{"No such file or directory", fs.ErrNotExist}
	errExist      = errno{"File exists", fs.ErrExist}
	errPermission = errno{"Permission denied", fs.ErrPermission}
	errNotDir     = errno{"Not a directory", errors.Join(fs.ErrNotExist, syscall.ENOTDIR)} // globbing looks for the latter
	errIsDir      = errno{"Is a directory", fs.ErrInvalid}
	errNotEmpty   = errno{"Directory not empty", fs.ErrInvalid}
	errNoSpace    = errno{"No space left on device", fs.ErrInvalid}
	errReadOnly   = errno{"Read-only file system", fs.ErrInvalid}
	errLoop       = errno{"Too many levels of symbolic links", fs.ErrInvalid}
)

// Permissions that [FS.Access] checks.
const (
	Read    fs.FileMode = 4
	Write   fs.FileMode = 2
	Execute fs.FileMode = 1
)

// maxLinks is Linux's limit on the links followed for one path.
const maxLinks = 40

// FS is one user's view of a filesystem. It is safe for concurrent use.
type FS struct {
	*disk
	unprivileged bool
}

type disk struct {
	now func() time.Time

	mu     sync.Mutex
	root   *inode
	inodes int
	// full is the folder below which no file can grow, or "".
	full string
	// readOnly is the file, or the folder below which, nothing can be written, or "".
	readOnly string
}

type inode struct {
	number   int
	mode     fs.FileMode
	modified time.Time
	// data is a file's content or a link's target. It is only appended to or
	// replaced, so readers can share it.
	data     []byte
	children map[string]*inode
}

// New returns root's view of an empty filesystem that dates files by now.
func New(now func() time.Time) FS {
	f := FS{disk: &disk{now: now}}
	f.Erase()
	return f
}

// Erase removes every file but /dev/null.
func (f FS) Erase() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.root = f.newInode(fs.ModeDir | 0o755)
	dev := f.newInode(fs.ModeDir | 0o755)
	dev.children["null"] = f.newInode(fs.ModeDevice | fs.ModeCharDevice | 0o666)
	f.root.children["dev"] = dev
}

// Unprivileged returns the view of a user who owns nothing.
func (f FS) Unprivileged() FS { return FS{disk: f.disk, unprivileged: true} }

func (f FS) newInode(mode fs.FileMode) *inode {
	f.inodes++
	n := &inode{number: f.inodes, mode: mode, modified: f.now()}
	if mode.IsDir() {
		n.children = map[string]*inode{}
	}
	return n
}

func (f FS) may(n *inode, want fs.FileMode) bool { return !f.unprivileged || n.mode&want == want }

// entry is a name in a directory. Its inode is nil if nothing has that name.
type entry struct {
	*inode
	parent *inode
	path   string
}

// find resolves name, and with follow also a link at its end.
func (f FS) find(name string, follow bool) (entry, error) {
	at := entry{inode: f.root, parent: f.root, path: "/"}
	if !path.IsAbs(name) {
		name = "/" + name
	}
	name = path.Clean(name)
	for links, rest := 0, name[1:]; rest != ""; {
		var part string
		end := len(name) - len(rest)
		part, rest, _ = strings.Cut(rest, "/")
		switch {
		case at.inode == nil:
			return at, errNotExist
		case !at.mode.IsDir():
			return at, errNotDir
		case !f.may(at.inode, Execute):
			return at, errPermission
		}
		dir := at.path
		at = entry{inode: at.children[part], parent: at.inode, path: name[:end+len(part)]}
		if at.inode == nil || at.mode&fs.ModeSymlink == 0 || rest == "" && !follow {
			continue
		}
		if links++; links > maxLinks {
			return at, errLoop
		}
		if path.IsAbs(string(at.data)) {
			dir = "/"
		}
		name = path.Join(dir, string(at.data), rest)
		rest = name[1:]
		at = entry{inode: f.root, parent: f.root, path: "/"}
	}
	return at, nil
}

// at runs do, under the lock, on the entry that name leads to.
func (f FS) at(op, name string, follow bool, do func(entry) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	e, err := f.find(name, follow)
	if err == nil {
		err = do(e)
	}
	if err != nil {
		return &fs.PathError{Op: op, Path: name, Err: err}
	}
	return nil
}

// existing is at for a file that has to exist and to allow want.
func (f FS) existing(op, name string, follow bool, want fs.FileMode, do func(entry) error) error {
	return f.at(op, name, follow, func(e entry) error {
		if e.inode == nil {
			return errNotExist
		}
		if !f.may(e.inode, want) {
			return errPermission
		}
		return do(e)
	})
}

// set puts n, or with nil nothing, under the name of e.
func (f FS) set(e entry, n *inode) error {
	if !f.may(e.parent, Write) || e.inode == f.root {
		return errPermission
	}
	if f.isReadOnly(e) {
		return errReadOnly
	}
	if n == nil {
		delete(e.parent.children, path.Base(e.path))
	} else {
		e.parent.children[path.Base(e.path)] = n
	}
	return nil
}

// Access fails unless the file exists and allows want.
func (f FS) Access(name string, want fs.FileMode) error {
	return f.existing("access", name, true, want, func(e entry) error {
		if want&Execute != 0 && e.mode&0o111 == 0 {
			return errPermission // even for root
		}
		if want&Write != 0 && f.isReadOnly(e) {
			return errReadOnly
		}
		return nil
	})
}

// Exists reports whether name leads to a file or directory.
func (f FS) Exists(name string) bool { return f.Access(name, 0) == nil }

// Stat describes a file, or without follow a link itself.
func (f FS) Stat(name string, follow bool) (info Info, err error) {
	err = f.existing("stat", name, follow, 0, func(e entry) error {
		info = Info{name: path.Base(name), file: *e.inode}
		return nil
	})
	return info, err
}

// Resolve returns name with every link followed. Its last part need not exist.
func (f FS) Resolve(name string) (resolved string, err error) {
	err = f.at("readlink", name, true, func(e entry) error {
		resolved = e.path
		return nil
	})
	return resolved, err
}

// Readlink returns a link's target as it is written.
func (f FS) Readlink(name string) (target string, err error) {
	err = f.existing("readlink", name, false, 0, func(e entry) error {
		if e.mode&fs.ModeSymlink == 0 {
			return fs.ErrInvalid
		}
		target = string(e.data)
		return nil
	})
	return target, err
}

// Fill leaves no room for any file below dir to grow. With "" there is room again.
func (f FS) Fill(dir string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.full = dir
}

// Full reports whether files in dir have no room to grow.
func (f FS) Full(dir string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.full != "" && strings.HasPrefix(dir+"/", f.full+"/")
}

// SetReadOnly keeps even root from changing a file, or a folder and all below it. With "" all can be changed again.
func (f FS) SetReadOnly(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readOnly = name
}

func (f FS) isReadOnly(e entry) bool {
	return f.readOnly != "" && strings.HasPrefix(e.path+"/", f.readOnly+"/")
}

// ReadFile returns a file's content, which the caller must not modify.
func (f FS) ReadFile(name string) (data []byte, err error) {
	err = f.existing("open", name, true, Read, func(e entry) error {
		if e.mode.IsDir() {
			return errIsDir
		}
		data = slices.Clip(e.data)
		return nil
	})
	return data, err
}

// ReadDir lists a directory in the order of its names.
func (f FS) ReadDir(name string) (entries []fs.DirEntry, err error) {
	err = f.existing("open", name, true, Read, func(e entry) error {
		if !e.mode.IsDir() {
			return errNotDir
		}
		for _, child := range slices.Sorted(maps.Keys(e.children)) {
			entries = append(entries, fs.FileInfoToDirEntry(Info{name: child, file: *e.children[child]}))
		}
		return nil
	})
	return entries, err
}

// WriteFile replaces a file's content. perm applies only to a new file.
func (f FS) WriteFile(name string, data []byte, perm fs.FileMode) error {
	return f.write(name, perm, func(n *inode) { n.data = slices.Clone(data) })
}

// Append adds to a file. perm applies only to a new file.
func (f FS) Append(name string, data []byte, perm fs.FileMode) error {
	return f.write(name, perm, func(n *inode) { n.data = append(n.data, data...) })
}

func (f FS) write(name string, perm fs.FileMode, change func(*inode)) error {
	return f.at("open", name, true, func(e entry) error {
		n := e.inode
		switch {
		case n == nil:
			n = f.newInode(perm)
			if err := f.set(e, n); err != nil {
				return err
			}
		case n.mode.IsDir():
			return errIsDir
		case !f.may(n, Write):
			return errPermission
		case f.isReadOnly(e):
			return errReadOnly
		case n.mode&fs.ModeDevice != 0:
			return nil // the only device is /dev/null
		}
		grown := *n
		if change(&grown); f.full != "" && strings.HasPrefix(e.path, f.full+"/") && len(grown.data) > len(n.data) {
			return errNoSpace
		}
		n.data = grown.data
		n.modified = f.now()
		return nil
	})
}

func (f FS) create(op, name string, mode fs.FileMode, data string) error {
	return f.at(op, name, false, func(e entry) error {
		if e.inode != nil {
			return errExist
		}
		n := f.newInode(mode)
		n.data = []byte(data)
		return f.set(e, n)
	})
}

// Symlink makes name a link to target.
func (f FS) Symlink(target, name string) error {
	return f.create("symlink", name, fs.ModeSymlink|0o777, target)
}

// Mkdir makes one directory.
func (f FS) Mkdir(name string, perm fs.FileMode) error {
	return f.create("mkdir", name, fs.ModeDir|perm, "")
}

// MkdirAll makes a directory and those above it, where they are missing.
func (f FS) MkdirAll(name string, perm fs.FileMode) error {
	if info, err := f.Stat(name, true); err == nil && info.IsDir() {
		return nil
	}
	if err := f.MkdirAll(path.Dir(name), perm); err != nil {
		return err
	}
	return f.Mkdir(name, perm)
}

// Remove removes a file, a link or an empty directory.
func (f FS) Remove(name string) error {
	return f.existing("remove", name, false, 0, func(e entry) error {
		if len(e.children) > 0 {
			return errNotEmpty
		}
		return f.set(e, nil)
	})
}

// RemoveAll removes name, if it exists, and all below it.
func (f FS) RemoveAll(name string) error {
	err := f.at("remove", name, false, func(e entry) error { return f.set(e, nil) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Rename moves a file in one step, replacing any file at to.
func (f FS) Rename(from, to string) error {
	return f.existing("rename", from, false, 0, func(source entry) error {
		target, err := f.find(to, false)
		switch {
		case err != nil:
			return err
		case target.inode != nil && target.mode.IsDir(), strings.HasPrefix(target.path, source.path+"/"):
			return errIsDir
		case !f.may(target.parent, Write):
			return errPermission
		case f.isReadOnly(target):
			return errReadOnly
		}
		if err := f.set(source, nil); err != nil {
			return err
		}
		return f.set(target, source.inode)
	})
}

// Chmod sets a file's permissions.
func (f FS) Chmod(name string, perm fs.FileMode) error {
	return f.own("chmod", name, func(n *inode) { n.mode = n.mode.Type() | perm.Perm() })
}

// Chtime sets when a file was last written.
func (f FS) Chtime(name string, modified time.Time) error {
	return f.own("utime", name, func(n *inode) { n.modified = modified })
}

// own makes a change that only a file's owner may.
func (f FS) own(op, name string, change func(*inode)) error {
	return f.existing(op, name, true, 0, func(e entry) error {
		if f.unprivileged {
			return errPermission
		}
		change(e.inode)
		return nil
	})
}
