package forward

import (
	"cmp"
	"context"
	"crypto/rand"
	"debug/buildinfo"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
)

// installedPath is under the remote home, and off the PATH, so that it never
// replaces a sigrep that someone installed for themselves.
const installedPath = "/.local/share/sigrep/sigrep"

// upload stores its input as the program $2 in the directory $1, if it is $3
// bytes long. It first clears away what an interrupted upload left.
const upload = `umask 077
mkdir -p "$1" && rm -f "$1"/upload-* && cat >"$2" && chmod 700 "$2" || exit
[ $(($(wc -c <"$2"))) = "$3" ] || { echo 'the upload is incomplete' >&2; exit 1; }`

// Install puts a sigrep binary on the host, where Dial finds it, and returns that
// path. What was there before stays until the new one has passed the handshake.
func Install(ctx context.Context, machine *ssh.Host, binary string) (installed string, err error) {
	file, err := os.Open(binary)
	if err != nil {
		return "", err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return "", err
	}
	build, err := buildinfo.Read(file)
	if err != nil || !strings.HasSuffix(build.Path, "/cmd/sigrep") {
		return "", fmt.Errorf("%s is not a sigrep binary", binary)
	}
	built := map[string]string{}
	for _, setting := range build.Settings {
		built[setting.Key] = setting.Value
	}
	info, err := machine.Connect(ctx)
	if err != nil {
		return "", err
	}
	var uname strings.Builder
	if err := machine.Run(ctx, host.Command{Name: "uname", Args: []string{"-s", "-m"}, Stdout: &uname}); err != nil {
		return "", err
	}
	ours, theirs := built["GOOS"]+"/"+built["GOARCH"], platformOf(uname.String())
	if ours != theirs {
		return "", fmt.Errorf("%s is built for %s, and that machine is %s; give a sigrep for %[3]s with --binary",
			binary, ours, theirs)
	}

	installed = info.Home + installedPath
	staged := path.Dir(installed) + "/upload-" + rand.Text()
	defer func() {
		if err != nil {
			tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
			defer cancel()
			_ = machine.Run(tidying, host.Command{Name: "rm", Args: []string{"-f", staged}}) // or the next upload does it
		}
	}()
	words := []string{path.Dir(installed), staged, strconv.FormatInt(stat.Size(), 10)}
	if err := machine.RunScript(ctx, ssh.Script{Text: upload, Args: words, Stdin: file}); err != nil {
		return "", fmt.Errorf("uploading: %w", err)
	}
	trial, err := start(ctx, machine, staged, Hello{Protocol: Protocol}, time.Minute)
	if err != nil {
		return "", fmt.Errorf("nothing was installed, as the upload failed its check: %w", err)
	}
	trial.Close()
	return installed, machine.Run(ctx, host.Command{Name: "mv", Args: []string{"-f", staged, installed}})
}

// platformOf turns what uname -s -m prints into GOOS/GOARCH.
func platformOf(uname string) string {
	system, machine, _ := strings.Cut(strings.ToLower(strings.TrimSpace(uname)), " ")
	arch := map[string]string{
		"x86_64": "amd64", "aarch64": "arm64", "i386": "386", "i686": "386",
		"armv6l": "arm", "armv7l": "arm", "loongarch64": "loong64",
	}
	return system + "/" + cmp.Or(arch[machine], machine)
}
