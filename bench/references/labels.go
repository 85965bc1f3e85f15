package main

import (
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
)

// A label is one definition, and the lines that a compiler binds to it.
type label struct {
	language, repository, kind, name string
	scope                            []string
	definition                       place
	uses, unjudged                   map[place]bool
}

type place struct {
	path string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.path, p.line) }

var columns = []string{"language", "github", "revision", "scope", "kind", "path", "line", "name", "uses", "unjudged"}

func readLabels(file string) ([]label, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var labels []label
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if fields[0] == columns[0] {
			continue
		}
		l, err := parseLabel(fields)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, number, err)
		}
		labels = append(labels, l)
	}
	return labels, nil
}

func parseLabel(fields []string) (label, error) {
	if len(fields) != len(columns) {
		return label{}, fmt.Errorf("%d columns, where there should be %d", len(fields), len(columns))
	}
	l := label{language: fields[0], repository: path.Base(fields[1]), kind: fields[4], name: fields[7]}
	l.scope = strings.Split(fields[3], ",")
	var err error
	l.definition, err = parsePlace(fields[5] + ":" + fields[6])
	if err != nil {
		return l, err
	}
	l.uses, err = parsePlaces(fields[8])
	if err != nil {
		return l, err
	}
	l.unjudged, err = parsePlaces(fields[9])
	return l, err
}

func parsePlaces(list string) (map[place]bool, error) {
	places := map[place]bool{}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		p, err := parsePlace(item)
		if err != nil {
			return nil, err
		}
		places[p] = true
	}
	return places, nil
}

func parsePlace(text string) (place, error) {
	colon := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[colon+1:])
	if colon < 0 || err != nil {
		return place{}, fmt.Errorf("%q is not PATH:LINE", text)
	}
	return place{text[:colon], line}, nil
}
