package redact

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A rating says how strongly a name suggests that its value is a secret.
type rating int

const (
	harmless rating = iota
	possible        // signKey: only if the value is long and looks generated
	likely          // token, as in a lexer: only if the value looks generated
	certain         // password: any literal
	header          // Authorization: what follows the scheme
	cookie          // Cookie: the name=value pairs
)

// rate judges a name by its last words, so that db_password counts and
// password_file and max_tokens do not.
func rate(name []byte) rating {
	var buf [24]byte
	rest, last := cutWord(name, buf[:0])
	for qualifies(last) {
		rest, last = cutWord(rest, buf[:0])
	}
	switch string(last) {
	case "authorization":
		return header
	case "cookie":
		return cookie
	case "auth", "credential", "credentials", "creds":
		return likely
	case "pass", "pwd", "pw":
		return qualified(rest, likely, "db", "database", "mysql", "redis", "smtp", "mail", "ftp", "admin", "root", "user",
			"auth", "proxy")
	case "token":
		if endsWith(rest, "PublicKey", "publicKey") {
			return harmless // part of the name of a .NET assembly
		}
		if len(rest) > 0 && !has(name, ascii.IsLower) && rest[len(rest)-1] == '_' {
			return certain // as in an environment variable
		}
		return qualified(rest, likely, "access", "auth", "api", "refresh", "bearer", "session", "bot", "oauth", "private",
			"secret", "github")
	case "key":
		if qualified(rest, harmless, "", "public", "pub", "cache", "sort", "primary", "foreign") == certain {
			return harmless
		}
		return qualified(rest, possible, "api", "secret", "access", "private", "signing", "encryption", "master", "account",
			"license", "app", "client")
	}
	if endsWith(last, "password", "passwd", "passphrase", "secret", "apikey", "secretkey", "accesskey", "authtoken",
		"accesstoken", "storepass") {
		return certain
	}
	return harmless
}

// qualifies reports whether a final word only says which secret, or in what form.
func qualifies(word []byte) bool {
	switch string(word) {
	case "prod", "production", "staging", "dev", "test", "live", "old", "new", "value", "data", "base", "hex", "hash":
		return true
	}
	return false
}

// qualified is certain if name ends in one of words, and otherwise the fallback.
func qualified(name []byte, fallback rating, words ...string) rating {
	var buf [24]byte
	_, last := cutWord(name, buf[:0])
	if slices.Contains(words, string(last)) {
		return certain
	}
	return fallback
}

// cutWord splits off the last word of a snake, kebab or camel case name, and
// appends it to buf in lower case. Final digits are dropped.
func cutWord(name, buf []byte) (rest, word []byte) {
	end := skipBack(name, len(name), func(c byte) bool { return !ascii.IsLetter(c) })
	start := skipBack(name, end, ascii.IsLower)
	if start == end {
		start = skipBack(name, end, ascii.IsUpper)
	} else if start > 0 && ascii.IsUpper(name[start-1]) {
		start--
	}
	for _, c := range name[max(start, end-cap(buf)):end] {
		buf = append(buf, c|0x20)
	}
	return name[:start], buf
}

// nameBefore returns the name, perhaps in quotes, that ends at or just before end.
func nameBefore(line []byte, end int) Span {
	end = skipBack(line, end, func(c byte) bool { return isSpace(c) || isQuote(c) })
	return Span{Start: skipBack(line, end, isName), End: end}
}

// secret reports whether a literal given to a name should be masked.
func secret(name []byte, r rating, value []byte) bool {
	if placeholder(value) || isDependency(name, value) || prefixLen(value, 0, "-----BEGIN", "http://", "https://") > 0 {
		return false
	}
	switch r {
	case possible:
		return generated(value, 20)
	case likely:
		return generated(value, 8)
	case cookie:
		return bytes.IndexByte(value, '=') > 0 && len(value) >= 12 && !bytes.Contains(value, []byte("=$")) &&
			!bytes.Contains(value, []byte("={"))
	}
	return !describes(name, value)
}

// placeholder reports whether a value stands for a secret that is kept elsewhere.
func placeholder(value []byte) bool {
	isSign := func(c byte) bool { return c < utf8.RuneSelf && !isAlnum(c) }
	if all(value, isSign) && (len(value) < 4 || bytes.Count(value, value[:1]) == len(value)) {
		return true // empty, or already masked
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case prefixLen(value, 0, "${", "$(", "{{", "#{", `\(`, "%(", "%{", "<%") > 0,
		first == '<' && last == '>', first == '{' && last == '}', first == '%' && last == '%':
		return true
	case first == '%': // a format verb
		return len(value) == 2 || ascii.IsLetter(value[1]) && !isAlnum(value[2])
	case first == '$': // $name or $NAME_2, but not $3cr3t
		variable := bytes.ReplaceAll(value[1:], []byte(":$"), nil) // $user:$password too
		return all(variable, isName) && (len(variable) == 1 || !has(variable, ascii.IsDigit) || !has(variable, ascii.IsLower))
	}
	return false
}

// describes reports whether a value is about a secret instead of being one: the
// name again, the name of a variable, a file, or a message.
func describes(name, value []byte) bool {
	if len(value) > 200 {
		return false
	}
	if bytes.IndexByte(value, ' ') >= 0 {
		lower := strings.ToLower(string(value))
		return strings.Contains(lower, "password") || strings.Contains(lower, "token") || strings.Contains(lower, " key") ||
			endsWith(value, ": ")
	}
	if prefixLen(value, 0, "./", "../", "~/", "/etc/", "/run/", "/var/", "/path/") > 0 {
		return true
	}
	if isRoute(name, value) || prefixLen(value, 0, "--") > 0 && endsWith(value, "=") && rate(value) != harmless {
		return true // or a flag, such as --password=
	}
	rest, _ := cutWord(name, nil)
	if len(rest) > 0 && bytes.Equal(name, value) {
		return true
	}
	if !all(value, isName) || !has(value, isJoint) || has(value, ascii.IsDigit) || rate(value) == harmless {
		return false
	}
	return !has(value, ascii.IsLower) || prefixLen(value, 0, "X-", "x-") > 0 || bytes.Contains(letters(name), letters(value))
}

// letters returns a name in lower case, without what joins its words.
func letters(name []byte) []byte {
	return bytes.ToLower(slices.DeleteFunc(slices.Clone(name), isJoint))
}

// expression reports whether an unquoted value is a type, a keyword or a
// reference, as in a schema, a template or a snippet of code.
func expression(value []byte) bool {
	n := skip(value, 0, isName)
	if n > 0 && oneOf(byteAt(value, n), "([") && !has(value[:n], ascii.IsDigit) {
		return true
	}
	if prefixLen(value, 0, "!Ref ", "!Sub ", "!GetAtt ", "!vault", "!secret ", "[", "{", "env.", "var.", "process.env.",
		"os.", "self.", "this.") > 0 {
		return true
	}
	name := value[:n]
	if bytes.IndexByte(name, '.') > 0 && rate(name) != harmless && !has(name, ascii.IsDigit) {
		return true // config.password
	}
	switch string(bytes.ToLower(bytes.TrimRight(value, ",;!?)"))) {
	case "string", "str", "text", "bytes", "int", "number", "bool", "boolean", "any", "null", "nil", "none", "undefined",
		"true", "false", "yes", "no", "on", "off", "required", "optional", "read", "write", "await", "new":
		return true
	}
	return false
}
