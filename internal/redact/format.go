package redact

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

// A format decides what a value without quotes is.
type format int

const (
	other  format = iota // shell, prose, logs: a literal of one word
	code                 // an expression
	config               // a literal that runs to the end of the line
)

func formatOf(file string) format {
	name := path.Base(file)
	for _, suffix := range []string{".example", ".sample", ".template", ".dist", ".bak", ".j2"} {
		if strings.EqualFold(path.Ext(name), suffix) {
			name = name[:len(name)-len(suffix)]
		}
	}
	if lang.IsSource(name) && !lang.Of(name).BareStrings {
		return code
	}
	name = strings.ToLower(name)
	switch strings.TrimPrefix(path.Ext(name), ".") {
	case "yaml", "yml", "toml", "ini", "cfg", "cnf", "conf", "properties", "env", "npmrc", "pypirc":
		return config
	}
	if strings.HasPrefix(name, ".env.") {
		return config
	}
	return other
}

// isTranslation reports whether a file holds a program's messages in one human
// language, as locales/de.json and lang/pt_BR/auth.php do. There the value of
// "password" is the word for it.
func isTranslation(file string) bool {
	parts := strings.Split(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/")
	// The locale names the file or its directory, at most two levels below the directory of messages.
	for i := max(len(parts)-2, 0); i < len(parts); i++ {
		if isLocale(parts[i]) && slices.ContainsFunc(parts[max(i-2, 0):i], holdsMessages) {
			return true
		}
	}
	return false
}

func holdsMessages(dir string) bool {
	switch dir {
	case "i18n", "l10n", "lang", "locale", "locales", "_locales", "localization", "translations":
		return true
	}
	return false
}

// isLocale reports whether a name in lower case is like de, pt_br or zh-hans.
// Only widely translated languages count, since a directory may be called io or db.
func isLocale(name string) bool {
	const languages = "ar bg bn bs ca cs da de el en es et eu fa fi fr gl he hi hr hu id is it ja ka ko lt lv ms nb nl " +
		"nn no pl pt ro ru sk sl sr sv ta th tr uk ur vi zh"
	language, region, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	return len(language) == 2 && strings.Contains(languages, language) && len(region) <= len("hans")
}
