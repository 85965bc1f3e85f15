package english

import "github.com/sigrep/sigrep/internal/message"

var remoteWords = table{
	{message.RemoteNote, "[{0}]"},
	{message.RemoteStatus, "[{0}: {1}]"},
	{message.RemoteRunningFor, "running for {0}"},
	{message.RemoteWarning, "[warning for {0}: {1}]"},
	{message.RemotePlainLogin, "its interactive start-up files did not finish, " +
		"so variables such as PATH may differ from a login's; the user can set path, env or init"},
	{message.RemoteNoLogin, "its login shell did not finish starting, " +
		"so variables such as PATH may differ from a login's; the user can set path, env or init"},
	{message.RemotePortNotForwarded, "its port {0} is not forwarded: {1}"},
	{message.RemoteCannotConnect, "cannot connect to {0}"},
	{message.RemoteLinkLost, "lost the connection to {0}"},
	{message.RemoteNeverLocal, "the remote tools never act on this machine; " +
		"use your own file and shell tools for that; the SSH workspaces are {0}"},
	{message.RemoteNoDefault, "workspace must name one machine, and has no default; the SSH workspaces are {0}"},
	{message.RemoteIsIndex, "{0} is a Zoekt index, which can only be searched (signal_grep's inspect mode shows " +
		"its files); the SSH workspaces are {1}"},
	{message.RemoteIsDir, "{0} is a directory on this machine, " +
		"which can only be searched (signal_grep's inspect mode shows its files); the SSH workspaces are {1}"},
	{message.RemoteReadOnly, "the workspace {0} is read-only, which rules out writing, editing, copying to it, " +
		"and running or stopping commands; only the user can change that, in {1}"},
	{message.RemotePathElsewhere, "the path {0} is in workspace {1}, but the call is to {2}; " +
		"for a file that is really named so, put ./ before it"},
	{message.RemotePathHasNUL, "a path cannot hold a NUL character"},
	{message.RemoteNoHome, "~ means nothing there, as HOME is not set; give an absolute path"},
	{message.RemoteTooSlow, "{0} did not finish with {1} in time: {2}"},
	{message.RemoteCannotRead, "read {0}: {1}"},
	{message.RemoteCannotWrite, "write {0}: {1}"},
	{message.RemoteNotThere, "file does not exist"},
	{message.RemoteDenied, "permission denied"},
	{message.RemoteDirectory, "is a directory"},
	{message.RemoteNotRegular, "is not a regular file"},

	{message.RemoteListInstead, "{0}; list it with a search tool, or with ls in remote_bash"},
	{message.RemoteImage, "{0}, {1} bytes"},
	{message.RemoteImageTooLarge, "{0} is an image of {1} bytes, over the limit of {2}; " +
		"make a smaller copy with remote_bash"},
	{message.RemoteBinary, "{0} is a binary file of {1} bytes; look at it with od or strings in remote_bash, " +
		"or fetch it with remote_copy"},
	{message.RemoteTailTooLong, "the last {0 line} of {1} take over {2} MiB; use tail in remote_bash"},
	{message.RemoteLineTooFar, "line {0} of {1} lies beyond its first {2} MiB; use a negative offset, " +
		"or sed -n in remote_bash"},
	{message.RemotePastTheEnd, "offset {0} is beyond the end of {1}, which has {2 line}"},
	{message.RemoteEmpty, "[{0} is empty]"},
	{message.RemoteLines, "lines {0}-{1} of {2}"},
	{message.RemoteLinesOfLarge, "lines {0}-{1} of a file of {2} bytes"},
	{message.RemoteLinesFromEnd, "lines {0} to {1}, counted from the end of a file of {2} bytes"},
	{message.RemoteCRLF, "CRLF line endings"},
	{message.RemoteBOM, "UTF-8 with a BOM"},
	{message.RemoteUTF16, "UTF-16"},
	{message.RemoteEscapes, `unprintable bytes are shown as \x or \u escapes, ` +
		"which remote_edit understands and remote_write does not"},
	{message.RemoteMasked, "secrets are masked"},
	{message.RemoteLineCut, "line {0} is cut short; see the rest with cut -c in remote_bash"},
	{message.RemoteContinue, "use offset={0} to continue: {1}"},
	{message.RemoteNoFinalNewline, "no final newline"},

	{message.RemoteCreated, "Created {0} ({1 byte})"},
	{message.RemoteReplaced, "Replaced {0} ({1 byte})"},
	{message.RemoteEdited, "Edited {0} ({1 replacement})"},
	{message.RemoteDiffCut, "[{0 line} of the diff not shown]"},
	{message.RemoteLeadsTo, "[the path leads to {0}]"},
	{message.RemoteNewOwner, "[the file's owner or group could not be kept, and is now the SSH user's]"},
	{message.RemoteInPlace, "[the file is a mount point, so it was written in place, which is not atomic]"},
	{message.RemoteNothingWritten, "{0}. Nothing was written"},
	{message.RemoteOldOrNew, "{0}: the file is whole, but may be the old one or the new; " +
		"read it before trying again"},
	{message.RemoteWriteAgain, "{0}; write all of it again"},
	{message.RemoteReadAgain, "{0}, so nothing was written; read it again"},
	{message.RemoteMaskUnchecked, "the content holds {0}, and the file could not be checked for secrets that it " +
		"would replace: {1}"},
	{message.RemoteMaskOverSecrets, "the content would put {0} in place of secrets in {1}; " +
		"change the other lines with remote_edit"},
	{message.RemoteNeedsNewText, `newText is required with oldText; "" deletes the text`},
	{message.RemoteNeedsEdits, `give "edits": [{"oldText": …, "newText": …}], ` +
		"or one oldText that is not empty and its newText; remote_write creates files"},
	{message.RemoteTooLargeToEdit, "{0} is too large to edit, being over {1} MiB; use sed in remote_bash"},
	{message.RemoteOldTextOf, "the oldText of edit {0}"},
	{message.RemoteLoose, "[{0} matched apart from trailing spaces, or the style of quotes, dashes or spaces]"},
	{message.RemoteAmbiguous, "{0} occurs more than once ({1}); add the text around the one you mean, " +
		"or set replaceAll"},
	{message.RemoteLineQuoted, "line {0} {1}"},
	{message.RemoteAndOthers, "and more"},
	{message.RemoteIsMask, "{0} was not found: {1} is a mask, not the file's text; choose text beside it"},
	{message.RemoteNothingLike, "{0} was not found, nor anything like it; read the file again"},
	{message.RemoteNearestLine, "{0} was not found; the nearest is line {1}: {2}"},
	{message.RemoteNearestLines, "{0} was not found; the nearest text first differs at line {1}, " +
		"and lines {2}-{3} are {4}"},

	{message.RemoteCommandTooLong, "the command is {0} bytes, over the limit of {1} KiB; " +
		"put it in a file with remote_write and run that"},
	{message.RemoteNotRun, "{0}: the command was not run: {1}"},
	{message.RemoteNoOutput, "(no output)"},
	{message.RemoteExited, "exit status {0}"},
	{message.RemoteShellKilled, "the shell was killed"},
	{message.RemoteTimedOut, "timed out after {0} s"},
	{message.RemoteCancelled, "cancelled"},
	{message.RemoteKilled, "{0}; the command's process group was killed"},
	{message.RemoteMaybeKilled, "{0}; the machine did not confirm that the command was killed, " +
		"so its outcome is unknown"},
	{message.RemoteNotRepeated, "{0}; the command's outcome is unknown and it was not repeated; " +
		`check before running it again. With "background":true a command outlives the link`},
	{message.RemoteAbandoned, "[a process that the command left running still holds its output, " +
		`and will die when it next prints; to keep it, run it with "background":true and without &]`},
	{message.RemoteRedrawn, "[lines that were redrawn show only their last state]"},
	{message.RemoteOutputEnd, "this is the end of the output, {0} of {1 line} ({2} bytes in all)"},
	{message.RemoteAllOutput, "all of it"},
	{message.RemoteFirstOutput, "its first {0} MiB"},
	{message.RemoteSaved, "{0} is in {1} on {2} while this connection lasts, " +
		"for remote_read or grep in remote_bash"},
	{message.RemoteNotSaved, "{0} could not be saved: {1}"},

	{message.RemoteJobCall, "remote_job {0}"},
	{message.RemoteJobStarted, "started job {0}"},
	{message.RemoteJobHasNoTimeout, "timeout does not apply to a job"},
	{message.RemoteJobMayHaveStarted, "{0}; job {1} may have started, so look before starting it again"},
	{message.RemoteStopNeedsJob, "stop needs job; call with only workspace to list the jobs"},
	{message.RemoteNoSuchJob, "{0} has no job {1}; one is removed a day after it ends. List them: remote_job {2}"},
	{message.RemoteJobsUnaffected, "{0}: {1}; jobs are not affected and no output is lost, so call again"},
	{message.RemoteDropped, "[{0} earlier bytes were dropped unread, as the log keeps only the latest]"},
	{message.RemoteNoNewOutput, "(no new output)"},
	{message.RemoteMidLine, "[the last line is not finished]"},
	{message.RemoteUnrecorded, "[later output was not recorded, as the log could not be written; " +
		"is the disk full?]"},
	{message.RemoteSurvivors, "[these processes could not be ended: {0}]"},
	{message.RemoteJob, "job {0} {1}"},
	{message.RemoteJobRunning, "is running, for {0} so far"},
	{message.RemoteJobLingering, "has exit status {0}, but processes that it started are still running"},
	{message.RemoteJobStopped, "was stopped"},
	{message.RemoteJobVanished, "ended with no status: it was killed, or the machine restarted"},
	{message.RemoteJobEnded, "ended after {0} with exit status {1}"},
	{message.RemoteNoJobs, "[{0} has no jobs]"},
	{message.RemoteJobRow, "{0} {1}; {2 byte} unread: {3}"},
	{message.RemoteJobCount, "{0 job}, oldest first"},
	{message.RemoteJobsHidden, "{0} not shown"},

	{message.RemoteNeedsPlace, "{0} must be WORKSPACE:PATH, as in {1}"},
	{message.RemoteBothLocal, "from and to are both local; use your own shell for that"},
	{message.RemoteBytesMoved, "{0 byte} so far"},
	{message.RemoteCopyFailed, "copying from {0} to {1}: {2}"},
	{message.RemoteCopiedFile, "Copied {0} to {1} ({2 byte})"},
	{message.RemoteCopiedTree, "Copied {0} to {1} ({2 file}, {3 byte})"},
	{message.RemoteLeftOut, "{0 path} left out ({1})"},
	{message.RemoteGuarded, "protected on this machine, or git's own"},
	{message.RemoteLinkLeaves, "a link that could lead outside the copy"},
	{message.RemoteBehindLink, "a link is in its place on this machine"},
	{message.RemoteSpecial, "not a file, directory or link"},
	{message.RemoteUnusableName, "not a usable name inside the destination"},
}
