package english

import "github.com/sigrep/sigrep/internal/message"

// shellWords replace the wordings that name a tool's argument, for a reader who
// has only the command line.
var shellWords = table{
	{message.NotUTF8, `\xNN is a byte that is not UTF-8; -E names the files' encoding`},
}
