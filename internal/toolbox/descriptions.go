package toolbox

// A model chooses a tool by the first sentences of its description, and copies its examples.
const signalGrepDescription = `Search and read code: text, definitions, callers, implementations, ` +
	`find by description, diffs and history. Use it instead of grep, rg, sed, cat and git diff, log or blame; ` +
	`grep_search and glob_search are only for bare rows of matches or paths. Examples:
{"pattern":"retry_limit","glob":"*.py"} finds text, definitions first
{"mode":"impact","symbol":"Store.List"} gives its definition, implementations, uses and tests
{"mode":"explore","pattern":"how are failed uploads retried?"} answers a question or a pasted issue with source
{"path":"store.go:40-80"} reads lines, and {"symbol":"Store.List,openStore"} up to 5 definitions
A small result comes whole, with the code around it; a broad one as exact totals, top files and samples. ` +
	`The first line says complete or partial, and the last how to go on. Rows are numbered: send the cursor with ` +
	`matchIndices to read their definitions, or alone for the next page. Sees what git sees, as it is now.`

const globSearchDescription = "Find files by glob. Prints one path a line, newest first. " +
	"*.md is one directory only, ** recurses, and {a,b}, [a-z] and ? work. " +
	"Sees what git sees, hidden files included. Notes follow the rows in [brackets]."

const grepSearchDescription = "Search file contents with a case-sensitive regex (Go or Rust syntax; (?i) ignores case). " +
	"Gives bare rows, sorted by path; for definitions, callers or the code around a match, use signal_grep. " +
	"Sees what git sees, hidden files included. Notes follow the rows in [brackets]."
