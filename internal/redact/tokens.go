package redact

import (
	"bytes"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A tokenFormat is a kind of token that its issuer marks with a prefix.
type tokenFormat struct {
	prefix  string
	minBody int
	body    func(byte) bool
}

// tokenFormats lists the formats by their first byte.
var tokenFormats = sync.OnceValue(func() *[256][]tokenFormat {
	var formats [256][]tokenFormat
	add := func(prefixes string, minBody int, body func(byte) bool) {
		for prefix := range strings.FieldsSeq(prefixes) {
			formats[prefix[0]] = append(formats[prefix[0]], tokenFormat{prefix, minBody, body})
		}
	}
	isCapital := func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) }
	isPath := func(c byte) bool { return isSlug(c) || c == '/' }

	add("AKIA ASIA ABIA ACCA", 16, isCapital)                           // AWS
	add("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20, isSlug)             // GitHub
	add("glpat- gldt- glrt- glptt- glcbt- gloas- glagent-", 20, isName) // GitLab
	add("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", 10, isSlug)  // Slack
	add("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 16, isAlnum)      // Stripe
	add("AIza GOCSPX- ya29.", 24, isName)                               // Google
	add("sk-", 20, isSlug)                                              // OpenAI, Anthropic
	add("npm_ hf_ gsk_ xai- pplx- r8_", 30,
		isAlnum) // npm, Hugging Face, Groq, xAI, Perplexity, Replicate
	add("pypi-AgE", 30, isSlug)                                     // PyPI
	add("SG.", 60, isName)                                          // SendGrid
	add("shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_", 32, isAlnum) // Shopify, DigitalOcean
	add("hvs. hvb. dckr_pat_ glsa_ lin_api_ sbp_ PMAK-", 24,
		isSlug) // Vault, Docker, Grafana, Linear, Supabase, Postman
	add("AGE-SECRET-KEY-1", 50, isCapital) // age
	add("eyJ", 24, isName)                 // JSON Web Token
	add("hooks.slack.com/services/ discord.com/api/webhooks/", 24, isPath)
	return &formats
})

// tokenAt returns the length of the well-known token that text starts with, or 0.
func tokenAt(formats []tokenFormat, text []byte) int {
	// Judging by the start keeps a line of near misses linear.
	const sample = 256
	for _, f := range formats {
		if prefixLen(text, 0, f.prefix) == 0 {
			continue
		}
		start := len(f.prefix)
		body := text[start:skip(text[:min(len(text), sample)], start, f.body)]
		if len(body) >= f.minBody && f.plausible(body, byteAt(text, start+len(body))) {
			end := skip(text, start, f.body)
			return skipBack(text, end, func(c byte) bool { return c == '.' })
		}
	}
	return 0
}

// plausible tells a token from a name or other data with the same prefix.
func (f tokenFormat) plausible(body []byte, next byte) bool {
	switch f.prefix {
	case "AKIA", "ASIA", "ABIA", "ACCA": // Base64 can start so.
		return len(body) == f.minBody && !ascii.IsLower(next)
	case "eyJ": // Any JSON in base64 starts so.
		return bytes.IndexByte(body, '.') > 0 || prefixLen(body, 0, "hbGci", "0eXAi", "raWQi") > 0 // {"alg", {"typ", {"kid"
	case "sk-": // A token has a long unbroken run; sk-ecdsa-sha2-nistp256 has not.
		for part := range bytes.SplitSeq(body, []byte("-")) {
			if len(part) >= 20 {
				return true
			}
		}
		return has(body, ascii.IsUpper) && generated(body, 32)
	}
	return true
}
