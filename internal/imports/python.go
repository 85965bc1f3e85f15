package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

const pythonModules = " __future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb" +
	" binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall" +
	" compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm" +
	" decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch" +
	" fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib" +
	" imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox" +
	" mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers" +
	" opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath" +
	" pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource" +
	" rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver" +
	" spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys" +
	" sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize" +
	" tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave" +
	" weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo "

func (r *Resolver) python(from, spec string) Resolution {
	name := strings.TrimLeft(spec, ".")
	sub := strings.ReplaceAll(name, ".", "/")
	if dots := len(spec) - len(name); dots > 0 {
		place := path.Join(path.Dir(from), strings.Repeat("../", dots-1), sub)
		if res, ok := r.pythonModule(place, name == ""); ok {
			return res
		}
		return missing(place)
	}
	top, _, _ := strings.Cut(name, ".")
	standard, known := listed(pythonModules, top), false
	var namespace Resolution
	for _, root := range r.pythonRoots(from, standard) {
		res, ok := r.pythonModule(path.Join(root, sub), false)
		if ok && len(res.Files) > 0 && res.Files[0] != from {
			return res
		}
		// A directory with no __init__.py counts only if nothing else does.
		if ok && len(res.Files) == 0 && namespace.Dir == "" {
			namespace = res
		}
		known = known || r.has(path.Join(root, top, "__init__.py"))
	}
	switch {
	case standard:
		return Resolution{Status: Standard}
	case namespace.Dir != "":
		return namespace
	case known:
		return unresolved("no such module in package " + top)
	}
	if files := slices.Concat(r.endingIn(sub+".py"), r.endingIn(sub+"/__init__.py")); len(files) > 0 && name != top {
		return Resolution{Status: Candidate, Files: files, Why: "if it is on sys.path"}
	}
	return Resolution{Status: External}
}

// pythonRoots returns the directories that are likely to be on sys.path: those
// above a file that are not packages, and then the other projects in the tree.
func (r *Resolver) pythonRoots(from string, onlyAbove bool) (roots []string) {
	for dir := range upFrom(path.Dir(from)) {
		if dir == "." || !r.has(path.Join(dir, "__init__.py")) {
			roots = append(roots, dir, path.Join(dir, "src"), path.Join(dir, "lib"))
		}
	}
	if onlyAbove {
		return roots
	}
	for _, manifest := range slices.Concat(r.byBase["pyproject.toml"], r.byBase["setup.py"], r.byBase["setup.cfg"]) {
		roots = append(roots, path.Dir(manifest), path.Join(path.Dir(manifest), "src"))
	}
	return roots
}

func (r *Resolver) pythonModule(place string, isDir bool) (Resolution, bool) {
	names := []string{path.Join(place, "__init__.py"), path.Join(place, "__init__.pyi"), place + ".py", place + ".pyi", place + ".pyx"}
	if isDir {
		names = names[:2]
	}
	if found, ok := r.first(names...); ok {
		return file(found), true
	}
	return Resolution{Status: Resolved, Dir: place}, len(r.FilesIn(place, ".py")) > 0 || isDir && r.hasDir(place)
}

// Submodule returns the module of a Python package that "from package import name" may mean.
func (r *Resolver) Submodule(pkg Resolution, name string) (Resolution, bool) {
	dir := pkg.Dir
	if len(pkg.Files) == 1 && lang.Stem(pkg.Files[0]) == "__init__" {
		dir = path.Dir(pkg.Files[0])
	} else if len(pkg.Files) > 0 || dir == "" {
		return Resolution{}, false
	}
	return r.pythonModule(path.Join(dir, name), false)
}

func pythonClues(target string) []Clue {
	if dir := path.Dir(target); lang.Stem(target) == "__init__" {
		return []Clue{word(path.Base(dir)), {`from\s*\.+\s*import`, dir}}
	}
	return []Clue{word(lang.Stem(target))}
}
