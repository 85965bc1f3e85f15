package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/testenv"
)

// load reads settings from a config file's text and flags.
func load(t *testing.T, file string, flags ...string) (Settings, error) {
	t.Helper()
	testenv.Isolate(t)
	testenv.Write(t, filepath.Dir(FilePath()), "config.json", file)
	s := Default()
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.AddFlags(set)
	if err := set.Parse(flags); err != nil {
		return s, err
	}
	err := s.Load(set)
	return s, err
}

func TestFlagsWinOverVariablesAndThoseOverTheFile(t *testing.T) {
	t.Setenv("SIGREP_BUDGET", "2KB")
	t.Setenv("SIGREP_MAX_FILE_SIZE", "1.5MiB")
	t.Setenv("SIGREP_EXCLUDE_DIR", "vendor, {out,dist}")
	t.Setenv("SIGREP_REDACT_PATTERN", `ID-\d{2,4}`)
	const file = `{"budget": 1024, "maxFileSize": "1MB", "timeout": 5, "redact": true,
		"protect": ["a"], "unprotect": "b", "log": null}`
	got, err := load(t, file, "--budget", "4k", "--protect", "x,y", "--protect", "z")
	want := Default()
	want.Budget = 4096
	want.LimitFileSize(3 << 19)
	want.Timeout = 5 * time.Second
	want.Redact = true
	want.Protect = []string{"x", "y", "z"}
	want.Unprotect = []string{"b"}
	want.ExcludeDirs = []string{"vendor", "{out,dist}"}
	want.RedactPatterns = []string{`ID-\d{2,4}`}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestTheFileIsReadAsPeopleSaveIt(t *testing.T) {
	for _, file := range []string{
		"\uFEFF{\r\n  \"maxDepth\": 3\r\n}\r\n",
		"\xff\xfe" + strings.Join(strings.Split(`{"maxDepth":"3"}`, ""), "\x00") + "\x00",
	} {
		if s, err := load(t, file); err != nil || s.MaxDepth != 3 {
			t.Errorf("%q: depth %d, %v", file, s.MaxDepth, err)
		}
	}
}

func TestSpaceAroundAnItemIsDropped(t *testing.T) {
	s, err := load(t, `{"protect": ["secrets/ ", " *.p12\u00a0", "a b", "kept\\ "], "redactPattern": [" x "]}`)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"secrets/", "*.p12", "a b", `kept\ `}
	if !reflect.DeepEqual(s.Protect, want) || s.RedactPatterns[0] != " x " {
		t.Errorf("protect %q, redactPattern %q", s.Protect, s.RedactPatterns)
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		`{"protcet": ["*.p12"]}`: `unknown setting "protcet"; did you mean "protect"?`,
		`{"budget": "lots"}`:     `budget: "lots" is not valid: want a size`,
		`{"budget": 10}`:         "budget: 10 bytes is below the minimum",
		`{"protect": [1]}`:       "protect: want a list of strings",
		`{"engine": "grep"}`:     `engine: "grep" is neither`,
		`{"timeout": "-1s"}`:     "timeout: -1s is not a positive duration",
		"{\n\"redact\": true,}":  "config.json:2: not valid JSON",
		"{\"protect\": [\"secrets/\"],\n\"protect\": [\"*.p12\"]}": `config.json:2: the setting "protect" is repeated`,
		`{"redact": true, "r\u0065dact": null}`:                    `the setting "redact" is repeated`,
		`[]`:                                                       "want a JSON object",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
	t.Setenv("SIGREP_REDACT", "maybe")
	if _, err := load(t, ""); err == nil || !strings.Contains(err.Error(), "SIGREP_REDACT") {
		t.Errorf("a bad variable: %v", err)
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range new(Settings).options() {
		if !strings.Contains(string(page), "| `--"+o.flag+"` |") {
			t.Errorf("docs/configuration.md has no row for --%s", o.flag)
		}
	}
}
