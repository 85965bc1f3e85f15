# Starts, lists, reads and stops jobs. $1 names a function, $2 the workspace and
# $3 the job, and the rest are the function's arguments. A job's directory holds:
#
#   command     the start of its command line
#   supervisor  that process's ID, and when it started
#   log.N       its output; see supervisor.sh
#   mark        the offset that looks have reached
#   status      its exit status, and when it exited
#   drained     there once all of its output is in the log
#   stopped     there if it was told to stop
#   unrecorded  there if the log could not be written

verb=$1 workspace=$2 id=$3
shift 3
unknown_job=64 no_dir=65 rotated=66
base=1000000000000000

fail() {
	echo "$1" >&2
	exit 1
}

# The root is the first of these that is the user's own, as another user could make one first.
user=$(id -u) || exit
for parent in "$TMPDIR" /tmp "$HOME"; do
	root=
	[ -n "$parent" ] || continue
	root=$parent/sigrep-jobs-$user
	[ "$verb" != start ] || mkdir -p -m 700 "$root" 2>/dev/null
	[ -d "$root" ] && [ ! -L "$root" ] && [ -O "$root" ] && break
	root=
done
dir=$root/$workspace-$id

pause() {
	sleep 0.2 2>/dev/null || sleep 1
}

# supervised tells whether the supervisor runs. Its process ID alone may be another's by now.
supervised() {
	read -r leader started <"$dir/supervisor" || return
	if [ -d /proc/self/fd ]; then
		tr '\000' ' ' <"/proc/$leader/cmdline" | grep -qF "$dir"
	elif args=$(ps -ww -o args= -p $$) && [ -n "$args" ]; then
		ps -ww -o args= -p "$leader" | grep -qF "$dir"
	else
		kill -0 "$leader"
	fi
} 2>/dev/null

# examine sets state, code, started and ended. The supervisor writes its files
# before it exits, so asking in this order cannot mistake an end for a death.
examine() {
	code=0 ended=
	if supervised; then state=running; else state=vanished; fi
	if [ -e "$dir/status" ]; then
		read -r code ended <"$dir/status"
		if [ $state = running ] && [ ! -e "$dir/drained" ]; then state=lingering; else state=exited; fi
	fi
	[ ! -e "$dir/stopped" ] || [ $state = running ] || state=stopped
}

# report FROM TO prints what examine found, and two offsets.
report() {
	note=
	[ ! -e "$dir/unrecorded" ] || note=' unrecorded'
	echo "${dir##*-} $state $code $((now - started)) $((${ended:-$now} - started)) $1 $2$note"
}

read_mark() {
	{ read -r mark <"$dir/mark"; } 2>/dev/null || mark=0
}

# sweep removes the jobs, of any workspace, in which nothing has happened for a day since they ended.
sweep() (
	for dir in "$root"/*-*; do
		[ -d "$dir" ] && recent=$(find "$dir" -mtime -1) && [ -z "$recent" ] && ! supervised && rm -rf "$dir"
	done
)

# start CWD COMMAND SIZE SUPERVISOR takes the job's script, of that size, as its input.
start() {
	[ -n "$root" ] || fail 'no directory of $TMPDIR, /tmp and $HOME can hold its log'
	[ -z "$1" ] || cd -P "$1" || exit $no_dir
	sweep </dev/null
	mkdir -m 700 "$dir" || exit
	trap '[ -e "$dir/supervisor" ] || rm -rf "$dir"' EXIT
	(umask 077 && printf %.2000s "$2" >"$dir/command" && cat >"$dir/run") || exit
	[ $(($(wc -c <"$dir/run"))) = "$3" ] || fail 'its command did not arrive whole'
	set -- /bin/sh -c "$4" sh "$dir" "$id"
	# A session of its own keeps it from ending with this one.
	if command -v setsid >/dev/null; then
		set -- setsid "$@"
	elif command -v perl >/dev/null; then
		set -- perl -MPOSIX -e 'setsid; exec @ARGV' "$@"
	fi
	{ /bin/sh -c '"$@"; exit' sh "$@"; } </dev/null >/dev/null 2>&1
	[ -e "$dir/supervisor" ] || fail 'its supervisor did not start'
}

# list [sweep] prints for each job a report with its mark and its size, its command and a NUL.
list() {
	[ -n "$root" ] || return 0
	[ -z "$1" ] || sweep
	now=$(date +%s)
	for dir in "$root/$workspace"-*; do
		[ -s "$dir/supervisor" ] || continue
		examine
		read_mark
		size=$mark
		for segment in "$dir"/log.*; do
			[ -e "$segment" ] && set -- $(ls -ln "$segment") && size=$((${segment##*.} - base + $5))
		done
		report "$mark" "$size"
		cat "$dir/command"
		printf '\000'
	done
}

# look OFFSET ORIGIN TICKS waits that many ticks for the job to end. It then
# prints a report with the offset wanted and the first one still kept, and the
# log from there. If ORIGIN is "mark", it reads nothing before the mark.
look() {
	wanted=$1 ticks=$3
	read_mark
	[ "$2" != mark ] || [ "$mark" -le "$wanted" ] || wanted=$mark
	while [ "$ticks" -gt 0 ] && [ ! -e "$dir/status" ] && [ ! -e "$dir/stopped" ]; do
		pause
		ticks=$((ticks - 1))
	done
	examine
	# The last output may still be on its way to the log.
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		[ $state = lingering ] || break
		pause
		examine
	done
	now=$(date +%s)
	set --
	for segment in "$dir"/log.*; do
		[ -e "$segment" ] || continue
		[ $((${segment##*.} - base)) -gt "$wanted" ] || set --
		set -- "$@" "$segment"
	done
	first=$wanted
	[ $# = 0 ] || offset=$((${1##*.} - base))
	[ $# = 0 ] || [ "$offset" -le "$wanted" ] || first=$offset
	report "$wanted" "$first"
	[ $# -gt 0 ] || return 0
	# Every segment but the last is complete, so these join up.
	tail -c +$((first - offset + 1)) "$1" || exit $rotated
	shift
	for segment; do
		cat "$segment" || exit $rotated
	done
}

mark() {
	read_mark
	[ "$1" -le "$mark" ] || { echo "$1" >"$dir/mark.$$" && mv "$dir/mark.$$" "$dir/mark"; }
}

# processes prints for each its ID, state, parent, group and session.
processes() {
	if [ -d /proc/self/fd ]; then
		cat /proc/[0-9]*/stat | sed 's/ (.*) / /'
	else
		ps -A -o pid= -o state= -o ppid= -o pgid= -o pgid=
	fi
} 2>/dev/null

# gather sets members to the job's live processes: those of its session, those
# with its variable, those found before, and the descendants of them all.
gather() {
	marked=$(grep -ls "SIGREP_JOB=$id" /proc/[0-9]*/environ | tr -c '0-9' ' ')
	known=" $members $marked " members=
	table=$(processes)
	while more=$(echo "$table" | new_members) && [ -n "$more" ]; do
		members="$members $more"
	done
}

new_members() {
	while read -r pid life parent group session _; do
		case $life in Z*) continue ;; esac
		case "$members " in *" $pid "*) continue ;; esac
		case "$members " in *" $parent "*) group=$leader ;; esac
		case $known in *" $pid "*) group=$leader ;; esac
		[ "$group" != "$leader" ] && [ "$session" != "$leader" ] || printf '%s ' "$pid"
	done
}

# strays prints the members that are not in the job's process group.
strays() {
	while read -r pid _ _ group _; do
		case "$members " in *" $pid "*) [ "$group" = "$leader" ] || printf '%s ' "$pid" ;; esac
	done
}

# signal reaches each process once, as many take a second SIGTERM for an order to quit without tidying.
signal() {
	others=$(echo "$table" | strays)
	[ "$leader" = none ] || kill "-$1" "-$leader"
	[ -z "$others" ] || kill "-$1" $others
} 2>/dev/null

# all_end SECONDS waits for the job's processes to end.
all_end() {
	deadline=$(($(date +%s) + $1))
	while gather && { [ -n "$members" ] || supervised_still; }; do
		[ "$(date +%s)" -lt $deadline ] || return 1
		pause
	done
}

# supervised_still is for a machine whose processes cannot be listed.
supervised_still() {
	[ -z "$table" ] && [ "$leader" != none ] && [ ! -e "$dir/drained" ] && kill -0 "$leader" 2>/dev/null
}

# stop prints the IDs of the processes that it could not end.
stop() {
	members=
	examine
	[ $state != running ] || true >"$dir/stopped"
	[ $state = running ] || [ $state = lingering ] || leader=none
	gather
	signal TERM
	all_end 5 && return
	signal KILL
	all_end 0 && return
	signal KILL
	all_end 3 || echo $members
}

[ "$verb" = start ] || [ "$verb" = list ] || { [ -n "$root" ] && [ -s "$dir/supervisor" ]; } || exit $unknown_job
"$verb" "$@"
