package workspaces

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func one(fields string) string { return `{"workspaces": {"a": {` + fields + `}}}` }

func load(t *testing.T, root, named string) *Config {
	t.Helper()
	c, err := Load(root, named)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func trust(t *testing.T, root string) {
	t.Helper()
	p, err := OpenProject(root)
	if err == nil {
		err = p.Trust()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryField(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.json")
	got, err := parse(path, []byte("\ufeff"+`{"local": {"desc": "工具"},`+"\r\n"+`"workspaces": {
		"a": {"desc": "A", "target": "ssh://me@box:22", "cwd": "~/a b", "path": "/bin", "readOnly": true, "sshConfig": "ssh/config"},
		"b": {"desc": "B", "zoekt": "http://127.0.0.1:6070/", "tokenEnv": "_T1"},
		"c-2": {"desc": "C", "zoekt": ["http://x", "https://y/z"]},
		"d": {"desc": "D", "dir": "other"},
		"e": {"desc": "E", "exec": ["chroot", "/a b"], "init": ". ./x", "env": {"A": "$b", "N": 1, "PATH": "~/bin:$PATH"}},
		"f": {"desc": "F", "target": "box", "ports": [3000, "15432:5432"]}}}`), false)
	want := &Config{LocalDesc: "工具", Workspaces: []Workspace{
		{Name: "a", Desc: "A", File: path, Target: "ssh://me@box:22", Cwd: "~/a b", Path: "/bin", ReadOnly: true, SSHConfig: filepath.Join(filepath.Dir(path), "ssh", "config")},
		{Name: "b", Desc: "B", File: path, Zoekt: []string{"http://127.0.0.1:6070"}, TokenEnv: "_T1"},
		{Name: "c-2", Desc: "C", File: path, Zoekt: []string{"http://x", "https://y/z"}},
		{Name: "d", Desc: "D", File: path, Dir: filepath.Join(filepath.Dir(path), "other")},
		{
			Name: "e", Desc: "E", File: path, Exec: []string{"chroot", "/a b"}, Init: ". ./x",
			Env: map[string]string{"A": "$b", "N": "1"}, Path: "~/bin:$PATH",
		},
		{Name: "f", Desc: "F", File: path, Target: "box", Ports: []Port{{3000, 3000}, {15432, 5432}}},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestErrorsNameFileAndField(t *testing.T) {
	for content, want := range map[string]string{
		"{\n,}":                         "w.json:2: not valid JSON",
		`[]`:                            "w.json: want a JSON object",
		`{"target": "box"}`:             `w.json: target: belongs inside a named workspace, as in {"workspaces"`,
		`{"workspace": {}}`:             `did you mean "workspaces"`,
		`{"local": {}}`:                 "w.json: local.desc: required",
		`{"workspaces": {"local": {}}}`: "reserved",
		`{"workspaces": {"1a": {}}}`:    `the alias "1a"`,
		`{"workspaces": {"a": {"desc": "d", "target": "x"}, "a": {}}}`: `workspaces: the key "a" is repeated`,
		one(`"desc": "d", "target": "x", "target": "y"`):               `workspaces.a: the key "target" is repeated`,
		one(`"target": "x"`):                                          "w.json: workspaces.a.desc: required",
		one(`"desc": "d"`):                                            "workspaces.a.target: required",
		one(`"desc": "d", "target": "-V"`):                            "workspaces.a.target: \"-V\" is not HOST",
		one(`"desc": "d", "target": "box -p 22"`):                     "options belong in your ssh config",
		one(`"desc": "d", "target": "$(true)"`):                       "is not HOST",
		one(`"desc": "d", "target": 1`):                               "workspaces.a.target: want a string",
		one(`"desc": "d", "target": "x", "readonly": true`):           `did you mean "readOnly"`,
		one(`"desc": "d", "target": "x", "readOnly": "yes"`):          "workspaces.a.readOnly: want true or false",
		one(`"desc": "d", "target": "x", "sshConfig": "c"`):           "workspaces.a.sshConfig: not allowed in a project",
		one(`"desc": "d", "target": "x", "zoekt": "http://z"`):        "workspaces.a.target: cannot go with zoekt",
		one(`"desc": "d", "dir": "/srv"`):                             "workspaces.a.dir: not allowed in a project",
		one(`"desc": "d", "dir": "/srv", "init": "x"`):                "workspaces.a.init: cannot go with dir",
		one(`"desc": "d", "exec": ["env"]`):                           "workspaces.a.exec: not allowed without target in a project",
		one(`"desc": "d", "target": "x", "exec": "docker exec"`):      "workspaces.a.exec: want a list of words",
		one(`"desc": "d", "target": "x", "exec": ["a\nb"]`):           "cannot hold a line break",
		one(`"desc": "d", "target": "x", "env": ["A=1"]`):             "workspaces.a.env: want an object",
		one(`"desc": "d", "target": "x", "env": {"A;b=secret": ""}`):  `env: the name that begins "A;b" must`,
		one(`"desc": "d", "target": "x", "env": {"A": null}`):         "workspaces.a.env.A: want a string",
		one(`"desc": "d", "target": "x", "env": {"A": "", "A": ""}`):  `the key "A" is repeated`,
		one(`"desc": "d", "target": "x", "ports": [65536]`):           "workspaces.a.ports: want a list of ports",
		one(`"desc": "d", "target": "x", "ports": ["0.0.0.0:80:80"]`): "workspaces.a.ports: want a list of ports",
		one(`"desc": "d", "target": "x", "ports": [80, "80:81"]`):     "80 is listed twice",
		one(`"desc": "d", "zoekt": "z:6070"`):                         "workspaces.a.zoekt:",
		one(`"desc": "d", "zoekt": "http://u:p@z"`):                   "may not hold credentials",
		one(`"desc": "d", "zoekt": ["http://z", "http://z/"]`):        "listed twice",
		one(`"desc": "d", "zoekt": "http://z", "tokenEnv": "a.b"`):    "not the token",
	} {
		if _, err := parse("w.json", []byte(content), true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}

func TestPrecedence(t *testing.T) {
	testenv.Isolate(t)
	t.Setenv(SSHConfigVariable, "/ssh/config")
	file := func(target string, names ...string) string {
		for i, name := range names {
			names[i] = `"` + name + `": {"desc": "d", "target": "` + target + `"}`
		}
		return `{"workspaces": {` + strings.Join(names, ",") + `}}`
	}
	root := testenv.Tree(t, map[string]string{"named.json": file("named", "c"), ProjectFile: file("project", "b", "c")})
	testenv.Write(t, filepath.Dir(UserFile()), "workspaces.json", file("user", "a", "b", "c"))
	trust(t, root)
	var got []string
	for _, w := range load(t, root, filepath.Join(root, "named.json")).Workspaces {
		got = append(got, w.Name+"="+w.Target+w.SSHConfig)
	}
	if want := "a=user/ssh/config b=project/ssh/config c=named/ssh/config"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if _, err := Load(root, filepath.Join(root, "missing.json")); err == nil {
		t.Error("a named file that is missing passed")
	}
}

func TestTrustIsBoundToPathAndBytes(t *testing.T) {
	testenv.Isolate(t)
	files := map[string]string{ProjectFile: one(`"desc": "Payments", "target": "box"`)}
	root, clone := testenv.Tree(t, files), testenv.Tree(t, files)
	expect := func(root, why string) {
		t.Helper()
		c := load(t, root, "")
		_, err := c.Find("a")
		if why == "" && (err != nil || c.Untrusted != nil) || why != "" && (err == nil || !strings.Contains(err.Error(), why)) {
			t.Fatalf("got %v, want %q", err, why)
		}
		if text := c.Guidance([]string{"signal_grep", "remote_read"}); strings.Contains(text, "- a (SSH): Payments") != (why == "") || strings.Contains(text, "sigrep trust") == (why == "") {
			t.Fatalf("guidance:\n%s", text)
		}
	}
	expect(root, "is not trusted")
	if c := load(t, root, filepath.Join(root, ProjectFile)); c.Untrusted != nil || !c.HasMachine() {
		t.Errorf("naming the project's file gave %+v", c)
	}
	trust(t, root)
	expect(root, "")
	expect(clone, "is not trusted")
	testenv.Write(t, root, ProjectFile, "not even JSON")
	expect(root, "has changed")
	testenv.Write(t, root, ProjectFile, files[ProjectFile])
	if had, err := Revoke(root); !had || err != nil {
		t.Fatal(had, err)
	}
	expect(root, "is not trusted")

	odd := testenv.Tree(t, nil)
	if err := os.MkdirAll(filepath.Join(odd, ProjectFile), 0o755); err != nil {
		t.Fatal(err)
	}
	expect(odd, "not a regular file")
	if c := load(t, testenv.Tree(t, map[string]string{".pi": "a file"}), ""); c.Untrusted != nil || c.Guidance([]string{"signal_grep", "remote_read"}) != "" {
		t.Errorf("a project without the file gave %+v", c)
	}
}
