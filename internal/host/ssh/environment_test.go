//go:build unix

package ssh

import (
	"os"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

const (
	// These are how Debian's own files begin.
	stockProfile = "[ -n \"$BASH_VERSION\" ] && . \"$HOME/.bashrc\"\n"
	stockBashrc  = "case $- in *i*) ;; *) return;; esac\n"

	nvm     = "export NVM_DIR=$HOME/.nvm PATH=$HOME/.nvm/bin:$PATH NOTE='two\nlines $x'\n"
	fishNVM = "if status is-interactive; set -x NVM_DIR ~/.nvm; set -x PATH ~/.nvm/bin $PATH; set -x NOTE 'two\nlines $x'; end\n"
)

// login returns a server whose account has these start-up files, and a node where nvm puts it.
func login(t *testing.T, shell string, files map[string]string) *sshd.Server {
	server := sshd.New(t, sshd.Options{Shell: shell})
	for path, content := range files {
		testenv.Write(t, server.Home, path, content)
	}
	// Without this, fish starts a program in the background to fill it.
	testenv.Write(t, server.Home, ".local/share/fish/generated_completions/none", "")
	testenv.Write(t, server.Home, ".nvm/bin/node", "#!/bin/sh\necho \"nvm's node $NVM_DIR $NOTE\"\n")
	if err := os.Chmod(server.Home+"/.nvm/bin/node", 0o755); err != nil {
		t.Fatal(err)
	}
	return server
}

func TestCommandsGetWhatALoginGives(t *testing.T) {
	t.Parallel()
	bash := func(bashrc string) map[string]string {
		return map[string]string{".profile": stockProfile, ".bashrc": stockBashrc + bashrc, ".zshrc": nvm}
	}
	plain := func(bashrc string) map[string]string {
		return map[string]string{".profile": nvm + stockProfile, ".bashrc": stockBashrc + bashrc}
	}
	for name, c := range map[string]struct {
		shell string
		files map[string]string
		want  Source
	}{
		"bash":             {"bash", bash(nvm), InteractiveLogin},
		"zsh":              {"zsh", map[string]string{".zshrc": nvm}, InteractiveLogin},
		"fish":             {"fish", map[string]string{".config/fish/config.fish": fishNVM}, InteractiveLogin},
		"a prompt":         {"bash", bash("read -p 'Update? ' answer\nprintf 'A=b\\0'\n" + nvm), InteractiveLogin},
		"a read-only name": {"bash", bash("export UID\n" + nvm), InteractiveLogin},
		"exec zsh":         {"bash", bash("exec " + testenv.Need(t, "zsh") + "\n"), InteractiveLogin},
		"exec of another":  {"bash", plain("exec true\n"), PlainLogin},
		"endless output":   {"bash", plain("yes\n"), PlainLogin},
		"endless wait":     {"bash", plain("sleep 900\n"), PlainLogin},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := login(t, c.shell, c.files)
			h := dial(t, server, sshd.Direct)
			var out strings.Builder
			_, err := h.Shell(t.Context(), Line{Text: "node"}, &out)
			if want := "nvm's node " + server.Home + "/.nvm two\nlines $x\n"; err != nil || out.String() != want {
				t.Errorf("got %q, %v", &out, err)
			}
			if env, err := h.Environment(t.Context()); env.Source != c.want {
				t.Errorf("the source is %d, want %d (%v)", env.Source, c.want, err)
			}
		})
	}
}

func TestPathIsExpandedThere(t *testing.T) {
	t.Parallel()
	server := login(t, "dash", map[string]string{".profile": "exit 1\n"})
	path := "~/.nvm/bin:$UNSET:${TOOLS}/$(echo a):$PATH"
	h := New(Config{Target: sshd.Direct, ConfigFile: server.ConfigFile, Path: path, Env: map[string]string{"TOOLS": "/t"}})
	defer h.Close()
	if got := output(t, h, sh("node | cat")); !strings.HasPrefix(got, "nvm's node") {
		t.Errorf("got %q", got)
	}
	env, err := h.Environment(t.Context())
	if err != nil || env.Source != NoLogin || !strings.HasPrefix(env.Path, server.Home+"/.nvm/bin:/t/$(echo a):/") {
		t.Errorf("got %+v, %v", env, err)
	}
}

func TestWhatIsKeptOfALogin(t *testing.T) {
	session := map[string]string{"SSH_AUTH_SOCK": "/of/this/link", "PATH": "/go/bin:/bin"}
	login := map[string]string{"SSH_AUTH_SOCK": "/of/this/link", "PATH": "/nvm:/bin", "SHLVL": "2", "A": ""}
	env := Config{Exec: []string{"docker"}}.environment(session, login, InteractiveLogin)
	if got := strings.Join(env.login, " "); got != "A= PATH=/go/bin:/nvm:/bin" {
		t.Errorf("got %s", got)
	}
}
