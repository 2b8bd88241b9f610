# shellcheck shell=sh
# Functions that every probe script may call. Nothing here, or in a probe, writes to the node.

# absent ends the probe: what it looks for does not exist.
absent() { exit 3; }

# first PATH... sets f to the first path that exists.
first() {
	for f in "$@"; do
		if [ -e "$f" ]; then return 0; fi
	done
	absent
}

# need PROGRAM ends the probe unless the program is installed.
need() { command -v "$1" >/dev/null 2>&1 || absent; }

# limit COMMAND... keeps a hung daemon or mount from holding up the other probes.
limit() {
	if command -v timeout >/dev/null 2>&1; then timeout 4 "$@"; else "$@"; fi
}

# some COMMAND... runs grep, for which finding nothing is an answer.
some() { "$@" || [ $? = 1 ]; }

# certificates FILE prints a PEM file's certificates and never its key.
certificates() { sed -n '/-----BEGIN CERTIFICATE-----/,/-----END CERTIFICATE-----/p' "$1"; }

# kubeconfig FILE prints the server, the certificates and a bootstrap token's
# public id. It lists what may leave the node, so no key or secret can.
kubeconfig() {
	some grep -oE '(server|certificate-authority-data|client-certificate-data)"?: *"?[^", ]+|token"?: *"?[a-z0-9]{6}[.]' "$1" || return
	ca=$(sed -n 's/^[ -]*certificate-authority: *//p' "$1" | head -n 1 | tr -d "\"'")
	if [ -f "$ca" ]; then certificates "$ca"; fi
}
