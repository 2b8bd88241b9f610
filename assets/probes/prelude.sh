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

# briefly PROGRAM... is limit for a Go program that prints a line and ends. Collecting garbage would add a fifth to its cost.
briefly() { GOGC=off limit "$@"; }

# show OPTIONS UNIT... is systemctl show for those of the units that have a file, or run.
# systemd searches its disk for each of the others, every time that it is asked.
show() {
	options=$1 units=
	shift
	for unit in "$@"; do
		for f in /etc/systemd/*/"$unit.service" /run/systemd/*/"$unit.service" "/run/systemd/units/invocation:$unit.service" \
			/lib/systemd/system/"$unit.service" /usr/lib/systemd/system/"$unit.service" /usr/local/lib/systemd/system/"$unit.service"; do
			if [ -e "$f" ] || [ -L "$f" ] || [ ! -d /run/systemd/units ]; then units="$units $unit"; break; fi
		done
	done
	# shellcheck disable=SC2086 # both are lists of words
	limit systemctl show $options ${units:-$1}
}

# some COMMAND... runs grep, for which finding nothing is an answer.
some() { "$@" || [ $? = 1 ]; }

# certificates FILE prints a PEM file's certificates and never its key.
certificates() { sed -n '/-----BEGIN CERTIFICATE-----/,/-----END CERTIFICATE-----/p' "$1"; }

# kubeconfig FILE prints the server, the certificates and a bootstrap token's
# public id. It lists what may leave the node, so no key or secret can.
kubeconfig() {
	some grep -oE '(server|certificate-authority-data|client-certificate-data)"?: *"?[^", ]+|token"?: *"?[a-z0-9]{6}[.]' "$1" || return
	grep -q '^[ -]*certificate-authority:' "$1" || return 0
	ca=$(sed -n 's/^[ -]*certificate-authority: *//p' "$1" | head -n 1 | tr -d "\"'")
	if [ -f "$ca" ]; then certificates "$ca"; fi
}
