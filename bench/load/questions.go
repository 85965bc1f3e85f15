package main

import (
	"fmt"
	"strings"
)

// questions each ask something whose answer is known, and check it.
var questions = []func(*client, *tree) error{
	findsOneName, seesItsOwnWrite, summarises, countsByRegex, followsACursor, listsFiles, inspects, outlines,
}

func (c *client) anyHandler() (path, name string, line int) {
	file, n := c.rng.IntN(stableFiles), c.rng.IntN(perFile)
	return stablePath(file), fmt.Sprintf("Handle%04dx%02d", file, n), handlerLine(n)
}

func findsOneName(c *client, _ *tree) error {
	path, name, _ := c.anyHandler()
	_, err := c.expect("signal_grep", fmt.Sprintf(`{"pattern":%q}`, name), "^complete", " 1 match in 1 file", path,
		"func "+name)
	return err
}

// seesItsOwnWrite fails if the server answers from an older state of the file.
func seesItsOwnWrite(c *client, t *tree) error {
	line := fmt.Sprintf("mark_%d_%d", c.number, c.rng.Uint32())
	if err := t.write(ownPath(c.number), line+"\n"); err != nil {
		return err
	}
	_, err := c.expect("grep_search", fmt.Sprintf(`{"pattern":%q,"output_mode":"content"}`, line),
		"^"+ownPath(c.number)+":1:"+line+"$")
	return err
}

func summarises(c *client, _ *tree) error {
	_, err := c.expect("signal_grep", fmt.Sprintf(`{"pattern":", %d)","literal":true}`, c.rng.IntN(perFile)),
		"^complete", fmt.Sprintf(" %d matches in %[1]d files", stableFiles))
	return err
}

func countsByRegex(c *client, _ *tree) error {
	file := c.rng.IntN(stableFiles)
	_, err := c.expect("grep_search", fmt.Sprintf(`{"pattern":"compute\\(%d, \\d+\\)","output_mode":"count"}`, file),
		fmt.Sprintf("^%s:%d$", stablePath(file), perFile))
	return err
}

func followsACursor(c *client, _ *tree) error {
	handlers := fmt.Sprintf("Handle%04dx", c.rng.IntN(stableFiles))
	text, err := c.expect("signal_grep", fmt.Sprintf(`{"pattern":%q,"mode":"matches","limit":10}`, handlers),
		handlers+"00", handlers+"09", `{"cursor"`)
	if err != nil {
		return err
	}
	next, _, _ := strings.Cut(text[strings.LastIndex(text, `{"cursor"`):], "}")
	_, err = c.expect("signal_grep", next+"}", handlers+"10", handlers+"19")
	return err
}

func listsFiles(c *client, _ *tree) error {
	file := c.rng.IntN(stableFiles)
	_, err := c.expect("glob_search", fmt.Sprintf(`{"pattern":"**/file%04d.go"}`, file), "^"+stablePath(file)+"$")
	return err
}

func inspects(c *client, _ *tree) error {
	path, name, line := c.anyHandler()
	_, err := c.expect("signal_grep", fmt.Sprintf(`{"mode":"inspect","path":%q,"line":%d}`, path, line+1), "^complete",
		"func "+name)
	return err
}

func outlines(c *client, _ *tree) error {
	path, name, _ := c.anyHandler()
	_, err := c.expect("signal_grep", fmt.Sprintf(`{"mode":"outline","path":%q}`, path), "^complete", name)
	return err
}
