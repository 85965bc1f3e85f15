package toolbox

const signalGrepDescription = `Search code, with replies sized for an agent. A small result comes whole, with the code around it; a broad one as exact totals, top files and samples. ` +
	`The first line says complete or partial, and the last how to go on. Matches are numbered: send the cursor with matchIndices to read their enclosing definitions, ` +
	`with paths to list chosen files, or alone for the next page. A pattern that is invalid or finds nothing is retried in its likely meanings, and the reply says so. ` +
	`Sees what git sees, as it is now.`

const globSearchDescription = "Find files by glob. Prints one path a line, newest first. " +
	"*.md is one directory only, ** recurses, and {a,b}, [a-z] and ? work. " +
	"Sees what git sees, hidden files included. Notes follow the rows in [brackets]."

const grepSearchDescription = "Search file contents with a case-sensitive regex (Go or Rust syntax; (?i) ignores case). " +
	"Rows are sorted by path. Sees what git sees, hidden files included. Notes follow the rows in [brackets]."
