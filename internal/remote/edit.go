package remote

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/edit"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
)

// maxEdited is the size of the largest file that can be edited.
const maxEdited = 16 << 20

// EditTool describes Edit.
var EditTool = Tool{
	Name: "remote_edit", Title: "Edit a remote file", Destructive: true,
	Description: "Replace exact text in a file in an SSH workspace. " +
		"Each oldText must occur once in the file as it is before the call (unless replaceAll), and edits may not overlap. " +
		"All of them apply or none does. Line endings, encoding and every other byte are kept. Returns a short diff.",
}

// EditArgs are the arguments of Edit.
type EditArgs struct {
	Workspace  string        `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Path       string        `json:"path" required:"true" doc:"Relative to the workspace's directory, or ~/…, or absolute." also:"file,file_path,filePath"`
	Edits      []Replacement `json:"edits,omitempty" max:"1000" doc:"The replacements to make."`
	OldText    string        `json:"oldText,omitempty" doc:"With newText, a single replacement in place of edits." also:"old,old_string,old_str"`
	NewText    *string       `json:"newText,omitempty" verbatim:"true" doc:"What replaces oldText." also:"new,new_string,new_str"`
	ReplaceAll bool          `json:"replaceAll,omitempty" doc:"Replace every occurrence of each oldText." also:"all,replace_all"`
}

// A Replacement is one edit.
type Replacement struct {
	OldText    string  `json:"oldText" required:"true" doc:"Text to replace, with enough around it to be unique." also:"old,old_string,old_str"`
	NewText    *string `json:"newText" required:"true" verbatim:"true" doc:"Text to put there; empty deletes." also:"new,new_string,new_str"`
	ReplaceAll bool    `json:"replaceAll,omitempty" doc:"Replace every occurrence." also:"all,replace_all"`
}

func (a EditArgs) edits() ([]edit.Edit, error) {
	all := slices.Clone(a.Edits)
	switch {
	case a.OldText != "" && a.NewText == nil:
		return nil, message.RemoteNeedsNewText.Err()
	case a.OldText != "":
		all = append(all, Replacement{OldText: a.OldText, NewText: a.NewText})
	case len(all) == 0 || a.NewText != nil && *a.NewText != "":
		return nil, message.RemoteNeedsEdits.Err()
	}
	var edits []edit.Edit
	for _, r := range all {
		e := edit.Edit{Old: r.OldText, New: *r.NewText, All: r.ReplaceAll || a.ReplaceAll}
		// Models sometimes send one edit in both forms.
		if !slices.Contains(edits, e) {
			edits = append(edits, e)
		}
	}
	return edits, nil
}

// Edit replaces text in a file.
func Edit(ctx context.Context, w Workspace, a EditArgs, progress Progress) (Reply, error) {
	if err := w.checkWritable(); err != nil {
		return Reply{}, err
	}
	edits, err := a.edits()
	if err != nil {
		return Reply{}, err
	}
	return w.onFile(ctx, a.Path, progress, func(ctx context.Context, path string) (Reply, error) {
		shown := func(data []byte) string { return w.mask(path, charset.Encoding{}.Decode(data)) }
		// These are read only if Update succeeds, and so has finished with them.
		var before []byte
		var result edit.Result
		written, err := w.files().Update(ctx, path, maxEdited, func(old []byte) (_ []byte, err error) {
			before = old
			result, err = edit.Apply(old, edits)
			if err != nil {
				return nil, message.Labelled.Err(display.Path(path), w.explainEdit(err, edits, shown(old)))
			}
			return result.Data, nil
		})
		if errors.Is(err, remotefs.ErrTooLarge) {
			err = message.RemoteTooLargeToEdit.Err(display.Path(path), maxEdited>>20)
		}
		if err != nil {
			return Reply{}, explainWrite(err)
		}
		above := []message.Message{message.RemoteEdited.With(place(w.Name, path), result.Replaced)}
		above = append(above, writeNotes(path, written)...)
		for _, i := range result.Loose[:min(len(result.Loose), 5)] {
			above = append(above, message.RemoteLoose.With(nameEdit(i, edits)))
		}
		diff, more := edit.Diff(shown(before), shown(result.Data))
		if diff != "" {
			diff += "\n"
		}
		answer := Reply{Above: above, Body: diff}
		answer.add(message.RemoteDiffCut.With(more).If(more > 0))
		return answer, nil
	})
}

func nameEdit(i int, edits []edit.Edit) message.Message {
	if len(edits) == 1 {
		return message.Of("oldText")
	}
	return message.RemoteOldTextOf.With(i + 1)
}

// explainEdit says why edits do not fit a text, and quotes it in the form that
// the next call needs.
func (w Workspace) explainEdit(err error, edits []edit.Edit, text string) error {
	failed, ok := errors.AsType[*edit.Error](err)
	if !ok {
		return err
	}
	subject := nameEdit(failed.Index, edits)
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	quote := func(first, last, limit int) string {
		return string(args.Encode(display.Shorten(escapeLines(strings.Join(lines[first-1:last], "\n")), limit)))
	}
	if ambiguous, ok := errors.AsType[*edit.AmbiguousError](err); ok {
		var places []message.Message
		for _, line := range ambiguous.Lines {
			places = append(places, message.RemoteLineQuoted.With(line, quote(line, line, 80)))
		}
		places = append(places, message.RemoteAndOthers.With().If(ambiguous.More))
		return message.RemoteAmbiguous.Err(subject, message.Join(message.Commas, places...))
	}
	missing, ok := errors.AsType[*edit.MissingError](err)
	switch {
	case !ok:
		return err
	case w.Redactor != nil && strings.Contains(edits[failed.Index].Old, display.Mask):
		return message.RemoteIsMask.Err(subject, display.Mask)
	case missing.First == 0:
		return message.RemoteNothingLike.Err(subject)
	case missing.First == missing.Last:
		return message.RemoteNearestLine.Err(subject, missing.First, quote(missing.First, missing.First, 1000))
	}
	first, last := max(missing.First, missing.Differs-4), min(missing.Last, missing.Differs+8)
	return message.RemoteNearestLines.Err(subject, missing.Differs, first, last, quote(first, last, 2000))
}

// escapeLines is display.Escape for a text of several lines.
func escapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = display.Escape(line)
	}
	return strings.Join(lines, "\n")
}
