package lang

import (
	"strings"
	"testing"
)

func detected(file, text string) ID {
	if language := Detect(file, []byte(text)); language != nil {
		return language.ID
	}
	return ""
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       ID
	}{
		{"bin/deploy", "#!/usr/bin/env python3\nimport util\n", Python},
		{"deploy", "\uFEFF#! /usr/bin/python3.12 -u\r\n", Python},
		{"run", "#!/usr/bin/env -S NO_COLOR=1 deno run\n", TypeScript},
		{"hook.sample", "#!/bin/sh", Shell},
		{"a.module", "\n<?php\n", PHP},
		{"a.txt", "#!/bin/sh\n", "text"},
		{"run", "#!/usr/bin/env\npython\n", ""},
		{"run", "#!/opt/unheard-of\n", ""},
		{"empty", "", ""},
		{"a.h", "@interface A\n@end\n", ObjectiveC},
		{"a.h", "/* @interface */\n", C},
		{"a.m", "#import \"a.h\"\n", ObjectiveC},
		{"a.m", "function y = f(x)\n", ""},
	} {
		if got := detected(c.file, c.text); got != c.want {
			t.Errorf("%s with %q is %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestAssignments(t *testing.T) {
	list, err := ParseAssignments([]string{"*.inc=PHP", "legacy/**/*.inc = cpp", "*.h=c", "Tiltfile=py"})
	if err != nil {
		t.Fatal(err)
	}
	Assign(list)
	defer Assign(nil)
	for file, want := range map[string]ID{
		"a/b.inc": PHP, "legacy/x/b.inc": CPP, "a/legacy/b.inc": PHP, "a/Tiltfile": Python, "a.h": C, "a.go": Go,
	} {
		if got := detected(file, "@interface A\n"); got != want || IDOf(file) != want {
			t.Errorf("%s is %q, and %q by name; want %q", file, got, IDOf(file), want)
		}
	}
	for setting, want := range map[string]string{"php": "GLOB=NAME", "=php": "GLOB=NAME", "*.x=cobol": `"cobol"`} {
		if _, err := ParseAssignments([]string{setting}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", setting, err)
		}
	}
}
