package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Detect returns the language of a file by its name and its text, or nil. The
// text decides where the name says nothing, as with a script that has no
// extension, and where two languages share an extension.
func Detect(file string, text []byte) *Language {
	assigned := assignedTo(file)
	if assigned != nil {
		return assigned
	}
	language := Of(file)
	switch {
	case language == nil:
		return byOpening(text)
	case language.ID == C && path.Ext(file) != ".c" && hasLine(text, "@interface", "@protocol", "@class", "#import"):
		return ByID(ObjectiveC)
	case language.ID == ObjectiveC && hasLine(text, "function ", "classdef ", "% ") && !hasLine(text, "#", "@"):
		return nil // MATLAB
	}
	return language
}

// MayBeSource reports whether Detect could find code in a file: its name says
// so, or names no language and no other purpose.
func MayBeSource(file string) bool {
	language := Of(file)
	if language != nil {
		return language.Form == Code
	}
	return !purposeOfName(file).Has(Doc | Data)
}

// MayBeScript reports whether a file has no extension, and no name that tells what it is.
func MayBeScript(file string) bool {
	return path.Ext(file) == "" && Of(file) == nil && MayBeSource(file)
}

// byOpening returns the language that a text's first line declares, or nil.
func byOpening(text []byte) *Language {
	const longestLine = 256
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	head := text[:min(len(text), longestLine)]
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("<?php")) {
		return ByID(PHP)
	}
	command, ok := bytes.CutPrefix(head, []byte("#!"))
	if !ok {
		return nil
	}
	end := bytes.IndexAny(command, "\r\n")
	if end >= 0 {
		command = command[:end]
	}
	program := interpreterOf(string(command))
	for i := range table {
		if slices.Contains(table[i].Interpreters, program) {
			return &table[i]
		}
	}
	return nil
}

// interpreterOf returns the program that a "#!" line runs, without its version:
// "python" for "/usr/bin/env -S A=1 python3.12 -u".
func interpreterOf(command string) string {
	for word := range strings.FieldsSeq(command) {
		program := path.Base(word)
		if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}

// hasLine reports whether a line of text starts with one of the prefixes.
func hasLine(text []byte, prefixes ...string) bool {
	for line := range bytes.Lines(text) {
		for _, prefix := range prefixes {
			if len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix {
				return true
			}
		}
	}
	return false
}
