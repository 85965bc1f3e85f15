//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A zoekt is a running zoekt-webserver.
type zoekt struct {
	*bench
	cmd *exec.Cmd
	url string
}

func (b *bench) startZoekt() (*zoekt, error) {
	if _, err := os.Stat(b.zoektIndex); errors.Is(err, fs.ErrNotExist) {
		// Its default limits would leave out files that the others search.
		index := exec.CommandContext(b.ctx, "zoekt-index", "-index", b.zoektIndex, "-file_limit", "10485760",
			"-max_trigram_count", "2000000", b.tree)
		start := time.Now()
		if out, err := index.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("zoekt-index: %w: %s", err, out)
		}
		fmt.Printf("Zoekt built its index in %v.\n\n", time.Since(start).Round(time.Second))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	_ = free.Close()
	cmd := exec.CommandContext(b.ctx, "zoekt-webserver", "-listen", address, "-rpc", "-index", b.zoektIndex)
	z := &zoekt{b, cmd, "http://" + address}
	if err := z.cmd.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if _, err = z.search(filler); err == nil {
			break
		} else if time.Now().After(deadline) {
			z.stop()
			return nil, err
		}
	}
	// Its index is mapped, and is given the same warm page cache as the tree.
	for _, q := range b.queries {
		if q.kind != scan {
			_, _ = z.search(q.pattern)
		}
	}
	return z, nil
}

func (z *zoekt) stop() {
	_ = z.cmd.Process.Kill()
	_ = z.cmd.Wait()
}

// search times a request for every matching line, up to the last byte of the reply.
func (z *zoekt) search(pattern string) (a answer, err error) {
	const unlimited = 1 << 30
	prefix := "case:yes"
	if rest, ok := strings.CutPrefix(pattern, "(?i)"); ok { // case:yes would overrule it
		prefix, pattern = "case:no", rest
	}
	request, err := json.Marshal(map[string]any{
		"Q":    prefix + ` content:"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `"`,
		"Opts": map[string]int{"ShardMaxMatchCount": unlimited, "TotalMaxMatchCount": unlimited},
	})
	if err != nil {
		return a, err
	}
	start := time.Now()
	response, err := http.Post(z.url+"/api/search", "application/json", bytes.NewReader(request))
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	a.took = time.Since(start)
	if err != nil {
		return a, err
	}
	var reply struct {
		Result struct {
			Crashes int // also while shards are loading
			Files   []struct{ LineMatches []struct{} }
		}
	}
	err = json.Unmarshal(body, &reply)
	if err != nil || response.StatusCode != http.StatusOK || reply.Result.Crashes > 0 {
		return a, fmt.Errorf("zoekt answered %s: %.200s", response.Status, body)
	}
	for _, file := range reply.Result.Files {
		a.total += len(file.LineMatches)
	}
	return a, nil
}

func (z *zoekt) report() error {
	shards, err := os.ReadDir(z.zoektIndex)
	if err != nil {
		return err
	}
	var size int64
	for _, shard := range shards {
		info, err := shard.Info()
		if err != nil {
			return err
		}
		size += info.Size()
	}
	mib, err := peakMiB(z.cmd.Process.Pid)
	fmt.Printf("Zoekt: peak memory %.0f MiB; index %d MiB on disk.\n", mib, size>>20)
	return err
}
