//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// filler is a search that is none of the queries.
const filler = "a_name_that_no_file_holds"

// sizeLimit gives sigrep the limit that rg is given.
const sizeLimit = "--max-file-size=10MB"

// likeSigrep gives rg sigrep's defaults: hidden files in, and protected names out.
var likeSigrep = []string{
	"--no-config", "--case-sensitive", "--with-filename", "--hidden",
	"-g!.git", "-g!.env", "-g!.env.*", "-g!*.key", "-g!*.pem", "-g!.netrc", "-g!_netrc", "-g!.pgpass",
	"-g!id_rsa*", "-g!id_dsa*", "-g!id_ecdsa*", "-g!id_ed25519*",
}

// An answer is what a program found, and how long it took.
type answer struct {
	took  time.Duration
	total int
	rows  []string
}

// ripgrep times rg on the tree. sigrep also sees tracked files that match an
// ignore rule, and names such as .env.example. rg is given those in a second run
// that is not timed, so the answers can be compared and the difference favours rg.
func (b *bench) ripgrep(args ...string) (answer, error) {
	unseen, err := b.unseenByRipgrep()
	if err != nil {
		return answer{}, err
	}
	var a answer
	args = append(args, "--max-filesize=10M") // a search skips these; a listing does not
	for batch := range slices.Chunk(b.withoutLinks(unseen), 500) {
		rows, _, err := b.rows("rg", slices.Concat(likeSigrep, args, []string{"--"}, batch)...)
		if err != nil {
			return a, err
		}
		a.rows = append(a.rows, rows...)
	}
	rows, took, err := b.rows("rg", slices.Concat(likeSigrep, args)...)
	a.rows, a.took = append(a.rows, rows...), took
	return a, err
}

func (b *bench) ripgrepCount(pattern string) (answer, error) {
	a, err := b.ripgrep("--count", "--regexp", pattern)
	for _, row := range a.rows {
		n, err := strconv.Atoi(row[strings.LastIndexByte(row, ':')+1:])
		if err != nil {
			return a, fmt.Errorf("rg printed %q", row)
		}
		a.total += n
	}
	return a, err
}

func (b *bench) rows(name string, args ...string) ([]string, time.Duration, error) {
	e, err := b.execute(name, args...)
	if err != nil {
		return nil, 0, err
	}
	rows, err := e.lines()
	return rows, e.took, err
}

// unseenByRipgrep returns the files that sigrep lists and rg does not.
func (b *bench) unseenByRipgrep() ([]string, error) {
	if b.unseen != nil {
		return b.unseen, nil
	}
	ours, _, err := b.rows(b.sigrep, "files")
	if err != nil {
		return nil, err
	}
	theirs, _, err := b.rows("rg", slices.Concat(likeSigrep, []string{"--files"})...)
	b.unseen = append([]string{}, difference(ours, theirs)...)
	fmt.Printf("%d files, of which %d are hidden from rg's timed runs\n\n", len(ours), len(b.unseen))
	return b.unseen, err
}

// withoutLinks drops the symlinks, which sigrep lists and does not search.
func (b *bench) withoutLinks(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, err := os.Readlink(filepath.Join(b.tree, file))
		return err == nil
	})
}

// difference returns the items of a that are not in b. It sorts b.
func difference(a, b []string) (only []string) {
	slices.Sort(b)
	for _, item := range a {
		_, found := slices.BinarySearch(b, item)
		if !found {
			only = append(only, strings.Clone(item))
		}
	}
	return only
}
