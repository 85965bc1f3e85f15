package cli

import (
	"fmt"
	"slices"
	"strings"
)

// fileTypes gives the file names of each --type. A row may have several names.
var fileTypes = [][2]string{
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

func globsOfTypes(names []string) (globs []string, err error) {
	for _, name := range names {
		i := slices.IndexFunc(fileTypes, func(t [2]string) bool { return slices.Contains(strings.Fields(t[0]), name) })
		if i < 0 {
			var known []string
			for _, t := range fileTypes {
				known = append(known, t[0])
			}
			return nil, fmt.Errorf("unknown file type %q; use --glob, or one of: %s", name, strings.Join(known, " "))
		}
		globs = append(globs, strings.Fields(fileTypes[i][1])...)
	}
	return globs, nil
}
