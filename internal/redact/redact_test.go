package redact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// noise makes the body of a made-up secret, so that none is written down here.
func noise(n int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	out := []byte("7")
	for len(out) < n {
		out = append(out, alphabet[rng.IntN(len(alphabet))])
	}
	return string(out)
}

// A sample is a text with «» around all that must be masked.
type sample struct{ path, marked string }

func (s sample) text() string { return strings.NewReplacer("«", "", "»", "").Replace(s.marked) }

func samples() []sample {
	var list []sample
	fill := strings.NewReplacer("RANDOM", noise(32), "ROW", noise(64), "BEGIN", "-----BEGIN", "END", "-----END", "PK",
		"PRIVATE"+" KEY-----")
	add := func(path string, texts ...string) {
		for _, text := range texts {
			list = append(list, sample{path, fill.Replace(text)})
		}
	}
	const prefixes = "ghp_ github_pat_ glpat- xoxb- sk_live_ AIza sk- sk-proj- sk-ant-api03- " +
		"npm_ hf_ pypi-AgE SG.RANDOM. eyJRANDOM.eyJRANDOM."
	for prefix := range strings.FieldsSeq(prefixes) {
		add("a.go", `f("«`+prefix+`RANDOM»")`, `"a\n«`+prefix+`RANDOM»"`, "// Use «"+prefix+"RANDOM».")
	}
	add("a.go", "id «AK"+"IA"+strings.ToUpper(noise(16))+"»",
		`password := "«hunter2»"`, `var dbPassword string = "«a\"b»"`, `Config{APIKey: "«abc»", Name: "x"}`,
		`secret := []byte("«abc»")`,
		`os.Setenv("DB_PASSWORD", "«abc»")`, `h.Set("Authorization", "Bearer «abc.def»")`, `token = "«RANDOM»"`,
		`stripeKey = "«RANDOM»"`,
		`"host=db password=«abc» user=me"`, `"{\"password\": \"«abc»\", \"a\": 1}"`, `Open("root:«abc»@tcp(db)/x")`,
		`if password == "«abc»" {`,
		`"https://x.test/?access_token=«abc»&a=b"`, `// password: «hunter2»`, `u.SetPassword("«abc»")`,
		"const secret =\n\t\"«abc»\"",
		`passphrase = "«correct horse battery»"`, `password = "«пароль»"`, `m["password"] = "«+abc»"`,

		`token := lexer.Next()`, `secret = os.Getenv("X")`, `max_tokens = 4096`, `password = other`, `token = "IDENT"`,
		`Password: cfg.Password,`,
		`log("password: " + p + "!")`, `q := "password=" + p + "&x"`, `Printf("password=%s\n", p)`,
		`envPassword = "DB_PASSWORD"`, `password == ""`, `userPassword: "userPassword"`,
		`errBadPassword = "wrong password given"`, `passwordFile = "a.txt"`, `"Bearer " + token`,
		`"Authorization: Bearer %s"`, `bypass = "abc12345"`,
		`case "password": return "x"`, `"sk-ecdsa-sha2-nistp256@openssh.com"`, `"http://host:8080/a@b"`,
		`"http://[::1]:80/a@b"`, `publicKey = "RANDOM"`,
		"const a = \"BEGIN PK\"\nconst b = \"END PK\"\n", "if has(s, \"BEGIN RSA PK\") {\n\treturn\n}\n",
		`accessToken = "access_token"`,
		"k := \"BEGIN EC PK«\\n\" +»\n«\"ROW\\n\" +»\n«\"»END EC PK\"")
	add("a.py", `connect(password='«abc»', user=user)`, `SECRET_KEY: str = "«abc»"`, `connect(password=password)`,
		`password: str`, `f"password={p}"`)
	add("a.ts", `password: string;`, `type = shown ? "password" : "text"`, "apiKey: `${key}`",
		`{password:"«abc»",token:t}`)
	add("a.php", `'password' => '«abc»',`, `$password = $_POST['password'];`)
	add("a.c", `#define API_KEY "«abc»"`, `char password[] = "«abc»";`, `a->password > b`, `#define TEST_PASS 0x00800000`)
	add("a.json", `{"client_secret": "«abc»", "token_type": "bearer"}`, `{"password": null, "secret": {"a": 1}}`,
		`{"name": "DB_PASSWORD", "value": "«abc»"}`,
		`{"k": "BEGIN PK«\nROW\nab==\n»END PK\n", "a": 1}`, `{"k": "BEGIN PK«\nROW\nab==»", "a": 1}`, `"auth": "«RANDOM»"`)
	add("a.yml", "password: «two words» # note", "\ufeffpassword: «abc»\r\n",
		"- name: DB_PASSWORD\n  value: «abc»\n- name: HOST\n  value: db",
		"a:\n  secret: |-\n    «one»\n\n    «two»\n  b: c\n", "- POSTGRES_PASSWORD=«abc»", "url: postgres://me:«p@ss»@db/x",
		"password: ${DB_PASSWORD}", "token: ${{ secrets.TOKEN }}", "password: string", "password:\n  type: string",
		"id-token: write", "password: # unset",
		"url: redis://:${PASSWORD}@db", "tls: |\n  BEGIN RSA PK\n  «ROW»\n«  ab==»\n  END RSA PK\n")
	add("a.ini", "password = «a;b c»", "aws_secret_access_key=«ab/cd»", "//registry.test/:_authToken=«abc»",
		"password_min_length = 8", "password =")
	add("a.toml", `api_key = '«abc»' # note`)
	add("a.xml", `<password>«a b»</password>`, `<add key="ApiKey" value="«abc»"/>`, `<db password="«abc»"/>`,
		`<password>${p}</password>`, `<input type="password">`)
	add("a.sh", "export GITHUB_TOKEN=«abc»; run", "PGPASSWORD=«abc» psql", "run --password «abc» --api-key=«def» -v",
		"run --password --verbose",
		`curl -u me:«abc» -H "Authorization: Basic «YTpi»" -H 'X-Api-Key: «abc»'`, "P=${DB_PASSWORD:-«abc»}",
		`PASSWORD="$1"`, "SECRET=$(cat f)",
		`curl -H "Authorization: Bearer $TOKEN"`, "docker run -u 1000:1000", "git clone https://«RANDOM»@host/x",
		"PASSWORD= run")
	add("", "Cookie: «session=abcdef; b=c»", "ENV DB_PASSWORD «abc»", "The password: it must be long.",
		"token := lexer.Next()", "password: string", "--- PASS: TestIPv4 (0.1s)", "ABIAAQDAR0AAAAAAACIAAAAAAAAAKAsAAB",
		`secret = os.Getenv("X")`, "max_tokens = 4096", "${DB_PASSWORD}", "password: «hunter2»", "https://me:«a/b»@host/x",
		"BEGIN OPENSSH PK\r\n«ROW»\r\n«ab==»\r\nEND OPENSSH PK\r\nafter", "BEGIN PK\n«abc»\nEND PK",
		"BEGIN PK\n«ROW»\n«ROW»\n«ab»\n\nsome prose",
		"BEGIN RSA PK\n«Proc-Type: 4,ENCRYPTED»\n«DEK-Info: AES-128-CBC,00»\n\n«ROW»\n",
		"BEGIN CERTIFICATE-----\nROW\nEND CERTIFICATE-----",
		"BEGIN PGP PRIVATE KEY"+" BLOCK-----\n\n«ROW»\n«=abcd»\nEND PGP PRIVATE KEY BLOCK-----",
		"Private-Lines: 2\n«ROW»\n«ab»\nPrivate-MAC: 00",
		"BEGIN SSH2 ENCRYPTED PRIVATE KEY"+" ----\n«ROW»\n")

	// Ordinary code in the form of an assignment, each beside the secret that it resembles.
	for _, path := range []string{"", "a.html", "a.md", "a.tsx", "a.svelte", "a.cshtml"} {
		add(path,
			`<label for="password">Password</label>`,
			`<Field.Label htmlFor="password">Your passphrase</Field.Label>`,
			`<a class="x" href="/settings#password">Forgot it?</a>`,
			`<button id="reset-password">Send</button>`,
			`/// <param name="secret">The secret.</param>`,
			`<a href="#S3_SECRET_KEY">S3_SECRET_KEY</a>`,
			`<label for="api-key">«RANDOM»</label>`,
			`<param name="password">«abc»</param>`,
			`<span id="password">«abc»</span>`,

			`setApiKey(apiKey);`,
			`  client.setPassword(value);`,
			`setApiKey(apiKey2)`,
			`setApiKey("«abc»");`,
			`this.accessToken = accessToken`,
			`password: newPassword,`,
			`if (typeof secret === 'string') {`,
			`if (secret === '«abc»') {`,
			`.forgot-password:hover {`,
		)
	}
	add("a.md", "Call setPassword(«hunter2») first.", "Password: «mySecret»", "-e POSTGRES_PASSWORD=«password» \\")
	add("package.json",
		`"next-auth": "5.0.0-beta.25",`,
		`"@scope/auth": "1.20.3-rc.1",`,
		`"registry-auth-token": "^5.0.0",`,
		`"pbkdf2-password": "1.2.1",`,
		`"password": ">=1.2 <2",`,
		`"password": "«1.2.3»",`,
		`"db-password": "«1.2.3abc»",`,
		`"db-password": "«123456»",`,
	)
	add("pnpm-lock.yaml", "  registry-auth-token: 3.3.2", "  next-auth: 5.0.0-beta.25(react@18.3.1)")
	for _, path := range []string{"src/locales/de.json", "lang/pt_BR/auth.php", "_locales/zh-Hans/messages.json"} {
		add(path, `"password": "Passwort",`, `"apiKey": "Clé API",`, `"apiKey": "«RANDOM»",`)
	}
	add("lang/config.json", `"password": "«abc»",`)
	add("lang/client/io/a.dart", `password: '«abc»'`)
	add(".env", "ROOT_PASSWORD=«RootPassword»")
	add("deploy/de/app.json", `"password": "«abc»",`)
	add("a.rb", `get "/reset_password" => "login#reset_password"`, `'password' => '--password=' + p`)
	add("a.kt", `val userAndPassword = "$user:$password"`)
	add("a.swift", `append("-u \(user):\(password)")`)
	add("a.resx", "Version=4.0.0.0, PublicKeyToken=b03f5f7f11d50a3a")
	add("tasks.rake", "password: given,")
	for _, path := range []string{"Dockerfile", "Makefile", "a.bash", "a.ps1", "a.bat", "a.fish", ".envrc"} {
		add(path, "DB_PASSWORD=«abc»")
	}
	return list
}

func marked(r *Redactor, path, text string) string {
	for _, s := range slices.Backward(r.File(path, []byte(text)).Spans(0, len(text))) {
		text = text[:s.Start] + "«" + text[s.Start:s.End] + "»" + text[s.End:]
	}
	return text
}

func TestSamples(t *testing.T) {
	for _, s := range samples() {
		got := marked(&Redactor{}, s.path, s.text())
		if got != s.marked {
			t.Errorf("%s:\n got %q\nwant %q", s.path, got, s.marked)
		}
	}
}

func TestConfiguredPatterns(t *testing.T) {
	r, err := New([]string{`^ID-\d+$`, `(?s)<<.*?>>`, `q*`})
	if err != nil {
		t.Fatal(err)
	}
	text := "a ID-1\nID-22\r\n<<b\nc>> d"
	got, want := r.File("", []byte(text)).Mask(2, len(text), "#"), "ID-1\n#\r\n#\n# d"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := New([]string{"a("}); err == nil || !strings.Contains(err.Error(), `"a("`) {
		t.Errorf("a bad pattern: %v", err)
	}
}

func TestSecretDeepInALongLine(t *testing.T) {
	padding := strings.Repeat("a=1;", 75000)
	text := padding + `password="` + noise(5000) + `";` + padding
	middle := len(text) / 2
	got := new(Redactor).File("a.js", []byte(text)).Mask(middle, middle+400, "#")
	if got != "#" {
		t.Errorf("got %q", got)
	}
}

// FuzzWindows checks that a window masks just what the whole text does.
func FuzzWindows(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, s := range samples() {
		for range 4 {
			f.Add(s.path, s.text(), uint16(rng.Uint32()), uint16(rng.Uint32()))
		}
	}
	f.Fuzz(func(t *testing.T, path, text string, a, b uint16) {
		start := int(a) % (len(text) + 1)
		end := start + int(b)%(len(text)-start+1)
		var want []Span
		previous := -1
		for _, s := range new(Redactor).File(path, []byte(text)).Spans(0, len(text)) {
			if s.Start <= previous || s.Start >= s.End || strings.Contains(text[s.Start:s.End], "\n") {
				t.Fatalf("bad span %v", s)
			}
			previous = s.End
			cut := Span{Start: max(s.Start, start), End: min(s.End, end)}
			if cut.Start < cut.End {
				want = append(want, cut)
			}
		}
		got := new(Redactor).File(path, []byte(text)).Spans(start, end)
		if !slices.Equal(got, want) {
			t.Errorf("Spans(%d, %d) = %v, want %v", start, end, got, want)
		}
	})
}
