package main

import (
	"context"
	"encoding/json"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// An asker puts questions to one checkout, as an agent does.
type asker struct {
	tools *toolbox.Toolbox
	// implementations says to ask for subtypes and overriders, and not for uses.
	implementations bool
}

func newAsker(root string, implementations bool) (*asker, error) {
	settings := config.Default()
	settings.Root, settings.Cache = root, "off"
	tools, err := toolbox.NewLocal(settings)
	return &asker{tools, implementations}, err
}

// question returns the call that asks a mode about a label's definition.
func question(mode string, l label) json.RawMessage {
	call, _ := json.Marshal(map[string]any{"mode": mode, "path": l.definition.path, "line": l.definition.line})
	return call
}

// classes returns the class of each line on any page of the answer about a label's definition.
func (a *asker) classes(ctx context.Context, l label) (map[place]string, error) {
	call := question("impact", l)
	if a.implementations {
		call = question("implementations", l)
	}
	classes := map[place]string{}
	for call != nil {
		answer, err := a.tools.Call(ctx, "", "signal_grep", call)
		if err != nil {
			return classes, err
		}
		for _, m := range answer.Result.Matches {
			classes[place{string(m.Path), m.Number}] = m.Use
		}
		for _, s := range answer.Result.Symbols {
			if a.implementations {
				classes[place{string(s.Path), s.Line}] = s.Use
			}
		}
		call = answer.Result.Next
	}
	return classes, nil
}
