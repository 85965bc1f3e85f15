package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
)

const pythonModules = "" +
	" __future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore" +
	" atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd" +
	" code codecs codeop collections colorsys compileall compression concurrent configparser contextlib" +
	" contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis" +
	" distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch" +
	" fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib" +
	" heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json" +
	" keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap" +
	" modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode" +
	" operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib" +
	" poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat" +
	" queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors" +
	" shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile" +
	" sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys" +
	" sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit" +
	" tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing" +
	" unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref" +
	" xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo "

func pythonRules() rules {
	return rules{
		resolve:   (*Resolver).python,
		clues:     (*Resolver).pythonClues,
		manifests: []string{"pyproject.toml"},
		keywords:  []string{"import", "from"},
		loads:     (*Resolver).pythonLoads,
		loadClues: (*Resolver).pythonLoadClues,
		install:   (*Resolver).pythonInstalled,
	}
}

func (r *Resolver) python(at request) Resolution {
	name := strings.TrimLeft(at.Path, ".")
	dots := len(at.Path) - len(name)
	if dots == 0 {
		return r.pythonAbsolute(at.from, name)
	}
	place := path.Join(path.Dir(at.from), strings.Repeat("../", dots-1), modulePath(name))
	if res, ok := r.pythonModule(place, name == ""); ok {
		return res
	}
	return missing(place)
}

func modulePath(name string) string { return strings.ReplaceAll(name, ".", "/") }

func (r *Resolver) pythonAbsolute(from, name string) Resolution {
	sub := modulePath(name)
	top, _, _ := strings.Cut(name, ".")
	standard := listed(pythonModules, top)
	known := false // whether the top package is in the tree
	var namespace Resolution
	for _, root := range r.pythonRoots(from, standard) {
		place, ok := root.placeOf(sub)
		if !ok {
			continue
		}
		res, ok := r.pythonModule(place, false)
		switch {
		case !ok || slices.Contains(res.Files, from):
		case len(res.Files) == 0:
			// A directory with no __init__.py counts only if nothing else does.
			if namespace.Dir == "" {
				namespace = res
			}
		case standard && !r.has(path.Join(root.dir, "os.py")):
			return candidates(res.Files, "the standard library's, unless that directory is first on sys.path")
		default:
			res.addAlternatives("as the package of the module that it imports", r.packagesBetween(from, place, root.dir)...)
			return res
		}
		known = known || r.has(path.Join(root.dir, top, "__init__.py"))
	}
	switch {
	case standard:
		return Resolution{Status: Standard}
	case namespace.Dir != "":
		return namespace
	case known:
		return unresolved("no such module in package " + top)
	}
	files := without(slices.Concat(r.endingIn(sub+".py"), r.endingIn(sub+"/__init__.py")), from)
	if name == top {
		// A module of a package is not on sys.path by its last name alone.
		files = slices.DeleteFunc(files, func(f string) bool {
			return r.has(path.Join(path.Dir(strings.TrimSuffix(f, "/__init__.py")), "__init__.py"))
		})
	}
	if len(files) > 0 {
		return candidates(files, "if it is on sys.path")
	}
	return r.pythonAboveRoot(from, sub)
}

// pythonAboveRoot serves a root that lies inside a package, whose own name starts every import.
func (r *Resolver) pythonAboveRoot(from, sub string) Resolution {
	_, rest, ok := strings.Cut(sub, "/")
	if ok && r.has("__init__.py") {
		if res, ok := r.pythonModule(rest, false); ok && len(res.Files) > 0 && res.Files[0] != from {
			return candidates(res.Files, "if the root is that package")
		}
	}
	return Resolution{Status: External}
}

// packagesBetween returns the __init__.py files that run when from imports the
// module at place, apart from those of its own packages.
func (r *Resolver) packagesBetween(from, place, root string) (files []string) {
	for dir := range upFrom(path.Dir(place)) {
		if dir == root || guard.Within(dir, from) {
			break
		}
		files = append(files, r.existing(path.Join(dir, "__init__.py"))...)
	}
	return files
}

// A pythonRoot is a directory on sys.path, or one that a project installs as the package pkg.
type pythonRoot struct{ dir, pkg string }

// placeOf returns where a module is, if it is under this root.
func (root pythonRoot) placeOf(sub string) (string, bool) {
	if root.pkg == "" {
		return path.Join(root.dir, sub), true
	}
	return rebase(sub, root.pkg, root.dir), guard.Within(root.pkg, sub)
}

// pythonRoots returns the directories that are likely to be on sys.path: those
// above a file that are not packages, and then the other projects in the tree.
func (r *Resolver) pythonRoots(from string, onlyAbove bool) (roots []pythonRoot) {
	for dir := range upFrom(path.Dir(from)) {
		if dir == "." || !r.has(path.Join(dir, "__init__.py")) {
			for _, below := range []string{".", "src", "lib"} {
				roots = append(roots, pythonRoot{dir: path.Join(dir, below)})
			}
		}
	}
	if onlyAbove {
		return roots
	}
	projects := remember(r, "python projects", "", func(roots *[]pythonRoot) {
		for _, manifest := range slices.Concat(r.Named("pyproject.toml"), r.Named("setup.py"), r.Named("setup.cfg")) {
			dir := path.Dir(manifest)
			*roots = append(*roots, pythonRoot{dir: dir}, pythonRoot{dir: path.Join(dir, "src")})
		}
		for _, manifest := range r.Named("pyproject.toml") {
			*roots = append(*roots, r.pyprojectRoots(manifest)...)
		}
	})
	return append(roots, *projects...)
}

// pyprojectRoots returns the directories in which a pyproject.toml says that its code is.
func (r *Resolver) pyprojectRoots(manifest string) (roots []pythonRoot) {
	tool := tomlAt(r.readTOML(manifest), "tool")
	dirs := slices.Concat(
		tomlStrings(tomlAt(tool, "setuptools", "packages", "find", "where")),
		tomlStrings(tomlAt(tool, "pytest", "ini_options", "pythonpath")),
		tomlStrings(tomlAt(tool, "pytest", "pythonpath")),
		tomlStrings(tomlAt(tool, "maturin", "python-source")),
	)
	included, _ := tomlAt(tool, "poetry", "packages").([]any)
	for _, entry := range included {
		dirs = append(dirs, tomlStrings(tomlAt(entry, "from"))...)
	}
	for _, dir := range dirs {
		roots = append(roots, pythonRoot{dir: path.Join(path.Dir(manifest), dir)})
	}
	for pkg, dir := range tomlTable(tomlAt(tool, "setuptools", "package-dir")) {
		for _, dir := range tomlStrings(dir) {
			roots = append(roots, pythonRoot{path.Join(path.Dir(manifest), dir), modulePath(pkg)})
		}
	}
	return roots
}

func (r *Resolver) pythonModule(place string, isDir bool) (Resolution, bool) {
	names := []string{path.Join(place, "__init__.py"), path.Join(place, "__init__.pyi")}
	if !isDir {
		names = append(names, place+".py", place+".pyi", place+".pyx")
	}
	if found, ok := r.first(names...); ok {
		res := file(found)
		if r.isListed(found + "i") {
			res.addAlternatives("as its types", found+"i")
		}
		return res, true
	}
	return Resolution{Status: Resolved, Dir: place}, len(r.FilesIn(place, ".py")) > 0 || isDir && r.hasDir(place)
}

// Submodule returns the module of a Python package that "from package import name" may mean.
func (r *Resolver) Submodule(pkg Resolution, name string) (Resolution, bool) {
	dir := pkg.Dir
	if len(pkg.Files) == 1 && strings.HasPrefix(path.Base(pkg.Files[0]), "__init__.py") {
		dir = path.Dir(pkg.Files[0])
	} else if len(pkg.Files) > 0 || dir == "" {
		return Resolution{}, false
	}
	res, ok := r.pythonModule(path.Join(dir, name), false)
	if pkg.Status == Candidate {
		res.Status, res.Why = Candidate, pkg.Why
	}
	res.addAlternatives("as the package of the module that it imports", pkg.allFiles()...)
	return r.throughLinks(res), ok
}

func (r *Resolver) pythonClues(target string) []Clue {
	if lang.Stem(target) != "__init__" {
		return []Clue{word(lang.Stem(target))}
	}
	dir := path.Dir(target)
	clues := []Clue{word(path.Base(dir)), {`from\s*\.+\s*import`, dir}}
	for _, root := range r.pythonRoots(target, false) {
		if root.pkg != "" && root.dir == dir {
			clues = append(clues, word(path.Base(root.pkg)))
		}
	}
	return clues
}

// pythonInstalled finds a module in a virtual environment.
func (r *Resolver) pythonInstalled(at request) Resolution {
	top, _, _ := strings.Cut(at.Path, ".")
	if top == "" {
		return Resolution{Status: External}
	}
	const sites = "{lib/*,lib64/*,Lib}/site-packages/"
	for dir := range upFrom(path.Dir(at.from)) {
		for _, environment := range []string{".venv", "venv", "env"} {
			_, files := r.installFiles(path.Join(dir, environment), sites+top+"/**/*.{py,pyi}", sites+top+".{py,pyi}")
			if len(files) == 0 {
				continue
			}
			site, _, _ := strings.Cut(files[0], "/site-packages/")
			if res, ok := r.pythonModule(path.Join(site, "site-packages", modulePath(at.Path)), false); ok {
				return res
			}
		}
	}
	return Resolution{Status: External}
}
