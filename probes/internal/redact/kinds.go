package redact

import (
	"regexp"
	"strings"
)

// kind is a secret that one pattern finds, by its own shape or by the command around it.
type kind struct {
	// One of hints is in every text that the pattern matches, or else shape returns true for it. They keep the pattern off most lines.
	hints []string
	shape func(string) bool
	// pattern's first group that matches is the secret.
	pattern func() *regexp.Regexp
	// accept, if set, tells a secret from ordinary words in its place.
	accept func(secret string) bool
}

func (sc *scanner) match(k *kind) {
	for _, m := range k.pattern().FindAllStringSubmatchIndex(sc.text, -1) {
		group := 2
		for m[group] < 0 {
			group += 2
		}
		if k.accept == nil || k.accept(sc.text[m[group]:m[group+1]]) {
			sc.hide(m[group], m[group+1])
		}
	}
}

const (
	// quote is a quotation mark, escaped to any depth.
	quote = `(?:\\*["']|&quot;|&#3[49];)`
	// lineBreak is a line's end, also as JSON or rsyslog escapes it.
	lineBreak = `(?:\r?\n|(?:\\+r)?\\+n|#012)`
	// assign stands between a name and its value in YAML, JSON, logfmt, flags and the environment.
	assign = quote + `?[ \t]*[:=][ \t]*` + quote + `?`
	// gap stands between two arguments, also in a list of them or a continued command.
	gap = `(?:` + quote + `, ?` + quote + `|(?:[ \t]|\\+` + lineBreak + `)+)`
	// argument captures one, with or without quotes.
	argument = `(?:'((?:'\\''|'"'"'|[^'\n])+)'|"((?:\\.|[^"\\\n])+)"|\\*'([^'\n]*[^'\n\\])\\*'|\\*"([^"\n]*[^"\n\\])\\*"|([^\s"'\\;|<>]+))`
	// plainArgument is one that is no flag, and options are any flags without a value.
	plainArgument = `[^\s"'\\|;&-][^\s"'\\|;&]*`
	options       = `(?:` + gap + `-[\w=/.:-]+)*`
	// edge starts a word, also right after a literal \n or \t.
	edge = `(?:\b|\\[nt]|_)`

	// readsSecret is a command that takes a secret on its input.
	readsSecret = `(?:--(?:password|token|passphrase)-(?:stdin|fd|file)|--with-token|passwd|sudo -S|cryptsetup|kinit|(?:realm|adcli) join|base64 (?:-d|--decode)|\blogin\b)`
	printed     = `(?:echo|printf)` + options + `(?: ` + quote + `?(?:[\w.-]+:)?%s(?:\\+n)?` + quote + `?)?` + gap
	hostAndPort = `(?:[\w.-]+|\[[[:xdigit:]:]+\])(?::\d{1,5})?`
)

// tokenPrefixes start the tokens of clouds, forges and registries.
var tokenPrefixes = strings.Fields(`k8s-aws-v1. ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glsa_ glc_ dop_v1_ doo_v1_
	dckr_pat_ dckr_oat_ hvs. hvb. hvr. ya29. xoxb- xoxp- xoxa- xapp- sk_live_ rk_live_ sk-ant- sk-proj- npm_ pypi-AgE tskey- hf_ sha256~
	AGE-SECRET-KEY- GOCSPX- AIza 1//0`)

func anyOf(words []string) string {
	return `(?:` + strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", "|") + `)`
}

func lowered(words []string) []string {
	return strings.Fields(strings.ToLower(strings.Join(words, " ")))
}

// anyCase matches an ASCII word in any case. (?i) would also match letters that no hint does.
func anyCase(word string) string {
	var b strings.Builder
	for _, letter := range strings.Split(word, "") {
		b.WriteString("[" + letter + strings.ToUpper(letter) + "]")
	}
	return b.String()
}

// apiPath is a port, and then a path of the Kubernetes API or of a registry's. An object's name may hold an @.
var apiPath = pattern(`^\d+/(?:apis?|k8s|v2)/`)

// parameter is a command's NAME=VALUE.
var parameter = pattern(`^[a-z_]{3,}=.`)

var kinds = []kind{
	// Tokens and keys with a shape of their own.

	{ // k3s and RKE2: the hash of the CA, then credentials.
		hints:   []string{"k10"},
		pattern: pattern(`(K10(?:[0-9a-f]{16,})?::[^\s"'\\,;&<>(){}]+)`),
	},
	{ // k0s, whose token is a kubeconfig in gzip and base64. So is much user data.
		hints:   []string{"h4si"},
		pattern: pattern(`(H4sI[A-Za-z0-9+/]{12,}=*)`),
	},
	{ // MicroK8s: HOST:PORT/TOKEN/CHECK.
		hints:   []string{":25000/", "microk8s"},
		pattern: pattern(`(?::25000|microk8s[. ]join` + options + gap + hostAndPort + `)/([\w-]{16,})`),
	},
	{ // Canonical Kubernetes.
		hints:   []string{"join-cluster"},
		pattern: pattern(`join-cluster` + gap + argument),
		accept:  isGenerated,
	},
	{ // Rancher's API and registration tokens.
		hints:   []string{"token-", "kubeconfig-u", "/v3/import/"},
		pattern: pattern(`(?:(?:token-|kubeconfig-u)[a-z0-9-]{5,}:|/v3/import/)([a-z0-9]{40,})`),
	},
	{ // A line of the API server's token file.
		hints:   []string{`,"system:`, `,\"system:`, `\\"system:`},
		pattern: pattern(`([\w-]{16,}),[\w:-]+,[\w-]+,\\*"system:`),
	},
	{ // A JSON web token, or other JSON in base64.
		hints:   []string{"eyj"},
		pattern: pattern(`(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*|eyJ[\w+/-]{40,}=*)`),
	},
	{
		hints:   lowered(tokenPrefixes),
		pattern: pattern(edge + `(` + anyOf(tokenPrefixes) + `[\w-]{16,}(?:\.[\w-]{6,})*)`),
		accept:  func(s string) bool { return strings.ContainsFunc(s[len(s)-16:], isUpperOrDigit) },
	},
	{ // An AWS access key's id, and an Entra client secret.
		hints:   []string{"akia", "asia", "7q~", "8q~"},
		pattern: pattern(edge + `((?:AKIA|ASIA)[A-Z0-9]{16})\b|([\w~.]{3}[78]Q~[\w~.-]{31,34})`),
	},
	{ // A chat's webhook.
		hints:   []string{"hooks.slack.com", "/api/webhooks/", "telegram.org"},
		pattern: pattern(`(?:hooks\.slack\.com/\w+/|/api/webhooks/\d+/|telegram\.org/bot\d+:)([\w/-]{16,})`),
	},
	{ // A password's hash.
		hints:   strings.Fields("$1$ $2a$ $2b$ $2y$ $5$ $6$ $7$ $y$ $apr1$ $argon2"),
		pattern: pattern(`(\$(?:[1567y]|2[aby]|apr1|argon2i?d?)\$[\w./=,+$]{12,})`),
	},
	{ // A private key in base64: "-----BEGIN " and its label.
		hints:   []string{"ls0tls1crudjti"},
		pattern: pattern(`(LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BFQyBQUklW|BQUklWQVRF|BPUEVOU1NI|BFTkNSWVBU)[A-Za-z0-9+/=]*)`),
	},
	{ // The last line of a key's body, which may be so short that it must be the whole message.
		shape:   func(s string) bool { return endsALine(s, isKeyEnd) },
		pattern: pattern(`(?m)(?:^|\]:? |\dZ |std(?:out|err) F |:\d\d \S+ \S+: )[ \t]*([A-Za-z0-9+/]+={0,2})\r?$|[ \t]([A-Za-z0-9+/]{20,}==?)\r?$`),
		accept:  isKeyEnd,
	},
	{ // kubeadm's certificate key, after "Using certificate key:".
		hints:   []string{"certificate key"},
		pattern: pattern(`[cC]ertificate key(?:[\s"':=,]|\\+[nt]?)+([0-9a-f]{32,})`),
	},
	{ // The same key on the line of its own that kubeadm prints.
		shape:   func(s string) bool { return endsALine(s, func(end string) bool { return len(end) == 64 }) },
		pattern: pattern(`(?m)(?:^|\]: )[ \t]*([0-9a-f]{64})\r?$`),
	},
	{ // Credentials of a kubeconfig and a registry.
		hints:   []string{"certificate-data", "dockerconfigjson", "dockercfg"},
		pattern: pattern(`(?:client-certificate-data|\.dockerconfigjson|\.dockercfg)` + assign + `([A-Za-z0-9+/]{12,}=*)`),
		accept:  isGenerated,
	},
	{ // A variable's value whose name comes after it, or was not copied.
		hints:   []string{"  value: ", "- value: "},
		pattern: pattern(`[ -] value: ` + argument),
		accept:  isPasswordLike,
	},
	{ // A random value under a name that says nothing.
		hints:   []string{"export ", "code="},
		pattern: pattern(`(?:export \w+|[?&]code)=` + quote + `?([^\s"'\\&;]+)`),
		accept:  isRandom,
	},
	{ // Cilium's IPsec key.
		hints:   []string{"(aes)"},
		pattern: pattern(`\(aes\)\)? +((?:0x)?[0-9a-f]{32,})`),
	},

	// Headers.

	{
		hints: []string{"authorization"},
		pattern: pattern(anyCase("authorization") + assign + `\[?` + quote + `?(?i:bearer|basic|token|negotiate|ntlm|apikey|api-key|ssws|oauth) +` +
			`([^\s"'\\,;\]}]+\]?)`),
		accept: isValue,
	},
	{
		hints:   []string{"bearer ", "basic "},
		pattern: pattern(`(?:` + anyCase("bearer") + `|Basic) +([\w.~+/=-]{8,})`),
		accept:  isGenerated,
	},
	{ // How a WebSocket's client gives its token to the API server.
		hints:   []string{"bearer.authorization"},
		pattern: pattern(`bearer\.authorization\.k8s\.io\.([\w-]+)`),
	},
	{
		hints:   []string{"cookie"},
		pattern: pattern(anyCase("cookie") + quote + `?: ?\[?` + quote + `?[\w.-]+=([^\s"'\\;]+(?:; [\w.-]+=[^\s"'\\;]+)*)`),
	},

	// URLs.

	{ // A password ends at the last @, since people do not escape it.
		shape:   hasUserInfo,
		pattern: pattern(`://[^\s:/"'\[]*:([^\s/"]+)@`),
	},
	{ // The same with a slash in it, after anything but digits alone.
		shape:   hasUserInfo,
		pattern: pattern(`://[^\s:/"'\[@]*(?:@[\w.-]*[a-zA-Z])?:((?:\d*[^\d\s"'\\@/,;?)][^\s"@/]*)?/[^\s"@]*(?:@[^\s/"]*)?)@`),
	},
	{ // Digits and a slash may as well be a port and a path. They are a password if a host follows the @, which a digest is not.
		shape: hasUserInfo,
		pattern: pattern(`://(?:[^\s\d:/"'\[@][^\s:/"'\[@]*)?:(\d+/[^\s"@,;?]*(?:@[^\s/"]*)?)@` +
			hostAndPort + `(?:[\s/"'\\,;?)\]}>]|: |$)`),
		accept: func(s string) bool { return !apiPath().MatchString(s) },
	},
	{ // A token in the user's place.
		shape:   hasUserInfo,
		pattern: pattern(`://([\w%~+=-]{16,})(?::|:x-oauth-basic)?@`),
		accept:  func(s string) bool { return isGenerated(s) && !isObjectName(s) },
	},
	{ // With no scheme, only a port, a setting's name or a user with a domain tells USER:PASSWORD@HOST from an image or a mail address.
		shape: hasBareUserInfo,
		pattern: pattern(`(?:^|[\s"'=(,{\[]|\\/)[\w.%+\\@-]+:([^\s"/][^\s"]*|/[^\s"/][^\s"]*)@(?:[\w.-]+|\[[[:xdigit:]:]+\]):\d{2,5}\b|` +
			`(?:(?i:(?:proxy|url|uri|dsn)` + assign + `|(?:proxy|-x) ` + quote + `?)[\w.%+\\@-]+|\w@[\w.-]+\.[a-z]+):([^\s"/][^\s"]*)@`),
		accept: func(s string) bool { return !strings.Contains(s, "://") },
	},
	{ // Failing that, a password that cannot be a name.
		shape:   hasBareUserInfo,
		pattern: pattern(`(?:^|[\s"'=(,])[\w.%+-]+:([^\s"/:@]+)@(?:[a-zA-Z][\w-]*\.[\w.-]+|[a-zA-Z][\w-]*(?:[\s/"']|$)|(?:\d+\.){3}\d+)`),
		accept:  func(s string) bool { return isGenerated(s) && !isObjectName(s) },
	},
	{ // A URL within a URL.
		hints:   []string{"%3a%2f%2f"},
		pattern: pattern(`%3[aA]%2[fF]%2[fF][\w.-]*%3[aA]([^\s"'&]+)%40`),
	},
	{ // An Oracle address.
		hints:   []string{"sqlplus", "jdbc:oracle"},
		pattern: pattern(`(?:sqlplus(?: -\w+)* |jdbc:oracle:\w+:)\w+/(\S+)@`),
	},
	{ // A MySQL address.
		hints:   []string{"@tcp", "@unix("},
		pattern: pattern(`(?:\w+://)?[\w.%-]+:([^\s"]+)@(?:tcp[46]?|unix)\(`),
		accept:  func(s string) bool { return !strings.HasPrefix(s, "//") },
	},
	{ // The signature of a pre-signed URL.
		hints: []string{"sig=", "signature="},
		pattern: pattern(`(?:[?&;]|\\u0026)(?:(?i:x-amz-|x-goog-))?(?:` + anyCase("sig") + `|` + anyCase("signature") + `)=` +
			`([\w%+/=-]+)`),
	},

	// Commands that take a secret in a fixed place, or on their input.

	{
		hints:   []string{"echo", "printf"},
		pattern: pattern(printed + argument + ` *\|[^|;&\n]*` + readsSecret),
		accept:  isValue,
	},
	{
		hints:   []string{"<<<"},
		pattern: pattern(readsSecret + `[^|;&\n<]*<<< *` + argument),
		accept:  isValue,
	},
	{ // set -x prints each command of a pipeline alone: here, chpasswd's input.
		hints:   []string{"+ echo", "+ printf"},
		pattern: pattern(`(?m)\+ ` + printed + quote + `?(?:root|admin|ubuntu|debian|core|ec2-user|centos|rocky):([^\s"'/][^\n]*?)'?$`),
		accept:  isValue,
	},
	{ // And here the input of a login.
		hints:   []string{"+ echo", "+ printf"},
		pattern: pattern(`(?m)\+ ` + printed + `'?(?:[a-z][\w.-]*:)?([^\s'/][^\s']*)'?$`),
		accept:  isPasswordLike,
	},
	{ // The accounts in cloud-config's chpasswd list or in a here-document, and those that cloud-init has made passwords for.
		hints: []string{"chpasswd", "' passwords"},
		pattern: pattern(`(?:chpasswd(?:` + quote + `?:| *<<)|'random' passwords)(?s:.{0,200}?)(?:` + lineBreak + `|` + quote + `)[ \t-]*[\w.-]+:` +
			`([^\s\\"']+(?:(?:` + lineBreak + `[ \t-]*|` + quote + `, ?` + quote + `)[\w.-]+:[^\s\\"']+)*)`),
	},
	{
		hints: []string{"htpasswd"},
		pattern: pattern(`htpasswd` + options + gap + `-[a-zA-Z]*b[a-zA-Z]*(?:` + gap + `(?:-[a-zA-Z]+|\d+))*(?:` + gap + plainArgument + `){1,2}` +
			gap + argument),
		accept: isValue,
	},
	{
		hints: []string{"openssl passwd", "mkpasswd", "vault login", "operator unseal", "pro attach", "ua attach", "livepatch enable", "-securestring"},
		pattern: pattern(`(?:openssl passwd|mkpasswd|vault login|operator unseal|\bpro attach|\bua attach|livepatch enable|ConvertTo-SecureString)` +
			`(?:` + gap + `(?:-(?:salt|m|S|R) \S+|-[\w=/.:-]+))*` + gap + argument),
		accept: func(s string) bool {
			return isValue(s) && !isOption(s) && !parameter().MatchString(s) && !proseWords[s]
		},
	},
	{
		hints: []string{"add_user", "change_password", "wpa_passphrase", "alias set", "mysqladmin", "net user", "neighbor ", " login ", "set password", "password password", "server community", "--secret "},
		pattern: pattern(`(?:(?:add_user|change_password|wpa_passphrase|\bnet user)` + gap + plainArgument + `|\bmc alias set(?:` + gap + plainArgument + `){3}|` +
			`user set password \d+|password password|snmp-server community|config set --secret \S+|` +
			`(?:mysqladmin [^|;\n]*?\b|neighbor \S+ |machine \S+ login \S+ )password)` + gap + argument),
		accept: isValue,
	},
	{ // etcdctl, HAProxy's statistics, lftp and FreeRDP.
		hints:   []string{"user add", "etcdctl_user", "stats auth", "lftp", "freerdp"},
		pattern: pattern(`(?:(?:user add +|ETCDCTL_USER=|stats auth +)` + quote + `?[\w.-]+:|lftp -u [\w.-]+,|freerdp [^\n]*?/p:)([^\s"'\\]+)`),
	},
	{ // SQL.
		hints: []string{"identified ", "password '", `password \`},
		pattern: pattern(`(?:` + anyCase("identified") + ` (?i:with \w+ )?(?i:by|as)|(?i:(?:user|role) \S+ (?:(?:with|login|encrypted) )*)` + anyCase("password") + `) ` +
			`(?:'\\'|\\*)'((?:''|[^'\n])*(?:''|[^'\n\\]))`),
	},
}

// hasUserInfo reports whether a word has "://", and then an @.
func hasUserInfo(s string) bool { return hasBeforeAt(s, "://") }

func hasBareUserInfo(s string) bool { return hasBeforeAt(s, ":") }

// hasBeforeAt passes over the @ of an image's digest.
func hasBeforeAt(s, part string) bool {
	for inWord := false; ; {
		before, after, found := strings.Cut(s, "@")
		if !found {
			return false
		}
		space := strings.LastIndexByte(before, ' ')
		if inWord = inWord && space < 0 || strings.Contains(before[space+1:], part); inWord && !strings.HasPrefix(after, "sha256:") {
			return true
		}
		s = after
	}
}
