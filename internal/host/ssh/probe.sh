# Reports the exported variables twice: as they are, and after the login shell's
# start-up files. $1 says how to start that shell. $2 is a command that sends its
# own $1 as a message. A list is NAME=value messages, and then one without "=".

# Only the names are read from "export -p", since shells quote its values differently.
SIGREP_PROBE='send() { '$2'; }
export -p | while read -r sigrep_word sigrep_name; do
	sigrep_name=${sigrep_name%%=*}
	case $sigrep_word:$sigrep_name in
	export:*[!A-Za-z0-9_]* | export:[0-9]* | export:) ;;
	export:*) eval "[ -z \"\${$sigrep_name+set}\" ] || send \"$sigrep_name=\$$sigrep_name\"" ;;
	esac
done
send end'
eval "$SIGREP_PROBE"

# This command means the same in fish as in a POSIX shell.
report='exec /bin/sh -c "$SIGREP_PROBE"'

# This asks whichever shell runs it to start again as an interactive one.
SIGREP_PROBE_PARENT='parent=$(ps -o comm= -p $PPID) && "${parent#-}" -i -c '"'$report'"' </dev/null
eval "$SIGREP_PROBE"'
export SIGREP_PROBE SIGREP_PROBE_PARENT

# A container seldom names a login shell.
shell=$SHELL
[ -x "$shell" ] || shell=$(command -v bash) || shell=/bin/sh
cd
case $1 in
interactive)
	# A prompt in a start-up file reads the end of its input, and goes on.
	"$shell" -l -i -c "$report" ;;
replaced)
	# A start-up file ran "exec zsh" or the like, and that shell reads its input.
	echo '/bin/sh -c "$SIGREP_PROBE_PARENT"; exit' | "$shell" -l -i -c "$report" ;;
plain)
	"$shell" -l -c "$report" ;;
esac 2>/dev/null
