package imports

import (
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/glob"
)

// conventions lists the files that a framework loads because of where they are.
var conventions = []struct {
	framework string
	// marks is the file that marks the top of a project, and loads a glob from there.
	marks, loads string
}{
	{"Next.js", "next.config.*", "{,src/}{pages/**,middleware.*,proxy.*,instrumentation.*}"},
	{"Next.js", "next.config.*", "{,src/}app/**/{page,layout,route,loading,error,not-found,template,default}.*"},
	{"Nuxt", "nuxt.config.*", "{,app/,src/}{{pages,layouts,middleware,plugins,modules,server}/**,app.vue,error.vue}"},
	{"Nitro", "nitro.config.*", "{,server/}{routes,api,middleware,plugins}/**"},
	{"SvelteKit", "svelte.config.*", "src/{routes/**/+*,params/*,hooks.*,service-worker.*}"},
	{"Astro", "astro.config.*", "src/{pages/**,middleware.*}"},
	{"Remix", "{remix,react-router}.config.*", "app/{routes/**,root.*,entry.*}"},
	{"Rails", "config.ru", "{app/{controllers,helpers,views,channels,mailboxes}/**,config/**,db/**,lib/tasks/**}"},
	{"Django", "manage.py", "**/{{migrations,management/commands,templatetags}/*,admin.py,apps.py,models.py}"},
	{"Laravel", "artisan", "{config,routes,lang,bootstrap,database,resources/views,app/{Console,Policies}}/**"},
	{"pytest", "conftest.py", "conftest.py"},
}

// LoadedBy names the framework or tool that loads a file although nothing imports it, or returns "".
func (r *Resolver) LoadedBy(file string) string {
	for dir := range upFrom(path.Dir(file)) {
		manifest := path.Join(dir, "composer.json")
		if r.has(manifest) && slices.Contains(r.composer(manifest).eager, file) {
			return "Composer"
		}
		for _, c := range conventions {
			marked := slices.ContainsFunc(r.byDir[dir], func(f string) bool { return r.globMatches(c.marks, path.Base(f)) })
			if marked && r.globMatches(c.loads, rebase(file, dir, ".")) {
				return c.framework
			}
		}
	}
	return ""
}

func (r *Resolver) globMatches(pattern, name string) bool {
	compiled := *remember(r, "glob", pattern, func(compiled **glob.Glob) { *compiled, _ = glob.Compile(pattern) })
	return compiled != nil && compiled.Match(name)
}
