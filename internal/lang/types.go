package lang

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// fileTypes gives the names of each of ripgrep's file types, and its globs. They
// follow ripgrep and not the table of languages, so that -t finds the same files.
var fileTypes = []struct{ names, globs string }{
	{"asm", "*.{asm,s,S}"},
	{"c", "*.{c,h,H,cats} *.{c,h,H}.in"},
	{"clojure", "*.{clj,cljc,cljs,cljx}"},
	{"cmake", "*.cmake CMakeLists.txt"},
	{"cpp", "*.{C,h,H,cc,cpp,cxx,hh,hpp,hxx,inl} *.{C,h,H,cc,cpp,cxx,hh,hpp,hxx}.in"},
	{"cs csharp", "*.cs"},
	{"css", "*.{css,scss}"},
	{"csv", "*.csv"},
	{"dart", "*.dart"},
	{"docker", "*Dockerfile*"},
	{"elixir", "*.{ex,exs,eex,heex,leex,livemd}"},
	{"erlang", "*.{erl,hrl}"},
	{"go", "*.go"},
	{"graphql", "*.{graphql,graphqls}"},
	{"h", "*.{h,hh,hpp}"},
	{"haskell", "*.{hs,lhs,hsc,c2hs,cpphs}"},
	{"html", "*.{htm,html,ejs}"},
	{"java", "*.{java,jsp,jspx,properties}"},
	{"js", "*.{js,jsx,cjs,mjs,vue}"},
	{"json", "*.{json,sarif} composer.lock"},
	{"kotlin", "*.{kt,kts}"},
	{"lua", "*.lua"},
	{"make", "*.{mk,mak} {[Gg][Nn][Uu],}[Mm]akefile{,.am,.in} Makefile.*"},
	{"md markdown", "*.{md,mdx,markdown,mdown,mdwn,mkd,mkdn}"},
	{"nix", "*.nix"},
	{"objc", "*.{h,m}"},
	{"ocaml", "*.{ml,mli,mll,mly}"},
	{"perl", "*.{pl,PL,pm,perl,plh,plx,t}"},
	{"php", "*.{php,php3,php4,php5,php7,php8,pht,phtml}"},
	{"protobuf", "*.proto"},
	{"py python", "*.{py,pyi}"},
	{"r", "*.{R,r,Rmd,Rnw}"},
	{"rst", "*.rst"},
	{"ruby", "*.{rb,rbw,rake,gemspec} Gemfile Rakefile config.ru .irbrc"},
	{"rust", "*.rs"},
	{"scala", "*.{scala,sbt}"},
	{"sh", "*.{sh,bash,zsh,ksh,csh,tcsh,bashrc} .{bash_profile,profile,zshrc,zshenv,zprofile}"},
	{"sql", "*.{sql,psql}"},
	{"svelte", "*.{svelte,svelte.ts}"},
	{"swift", "*.swift"},
	{"tex", "*.{tex,ltx,cls,sty,bib,dtx,ins}"},
	{"tf", "*.{tf,tfvars,tf.json}"},
	{"toml", "*.toml Cargo.lock"},
	{"ts typescript", "*.{ts,tsx,cts,mts}"},
	{"txt", "*.txt"},
	{"vue", "*.vue"},
	{"xml", "*.{xml,dtd,xsd,xsl,xslt,xhtml,rng}"},
	{"yaml", "*.{yaml,yml}"},
	{"zig", "*.zig"},
}

// TypeNames returns every name that TypeGlobs takes.
func TypeNames() []string {
	var names []string
	for _, fileType := range fileTypes {
		names = append(names, strings.Fields(fileType.names)...)
	}
	return names
}

// TypeGlobs returns the globs of some of ripgrep's file types.
func TypeGlobs(names []string) ([]string, error) {
	var globs []string
	for _, name := range names {
		found := globsOfType(name)
		if found == nil {
			known := strings.Join(TypeNames(), " ")
			return nil, message.UnknownFileType.Errorf("unknown file type %q; use --glob, or one of: %s", name, known)
		}
		globs = append(globs, found...)
	}
	return globs, nil
}

func globsOfType(name string) []string {
	for _, fileType := range fileTypes {
		if slices.Contains(strings.Fields(fileType.names), name) {
			return strings.Fields(fileType.globs)
		}
	}
	return nil
}
