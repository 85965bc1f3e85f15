//go:build linux && !plainunix

package notify

import (
	"maps"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func TestFileMounts(t *testing.T) {
	base := testenv.Tree(t, map[string]string{"root/a b/file": "", "root/c/dir/x": "", "root2/file": ""})
	var table strings.Builder
	for _, point := range []string{`root/a\040b/file`, "root/c/dir", "root2/file"} {
		table.WriteString("36 35 98:0 /from " + base + "/" + point + " rw - ext4 /dev/root rw\n")
	}
	got := fileMounts(mountsAround(table.String(), base+"/root"), base+"/root")
	if !maps.Equal(got, map[string]bool{base + "/root/a b/": true}) {
		t.Errorf("got %v", got)
	}
}
