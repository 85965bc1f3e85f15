# Runs one job and records it. $1 is the job's directory, and $2 its ID.
#
# The log is a row of segments, each named log.N after the offset of its first
# byte, to which 10^15 is added so that the names sort. The last two are kept.

dir=$1 id=$2
segment_size=4194304

record() {
	trap '' HUP INT TERM
	umask 077
	start=1000000000000000 size=0 previous=
	# With bs, dd writes what it reads at once, and loses none of it by stopping.
	while dd bs=16384 count=64 >>"$dir/log.$start"; do
		before=$size
		set -- $(ls -ln "$dir/log.$start")
		size=$5
		[ "$size" = "$before" ] && return
		[ "$size" -lt $segment_size ] && continue
		[ -z "$previous" ] || rm -f "$dir/log.$previous"
		previous=$start start=$((start + size)) size=0
	done
	# The disk is full. That is no reason for the job to die.
	true >"$dir/unrecorded"
	cat >/dev/null
}

run() {
	trap : HUP INT TERM
	(SIGREP_JOB=$id exec /bin/sh "$dir/run" 2>&1)
	echo "$? $(date +%s)" >"$dir/status.new"
	mv "$dir/status.new" "$dir/status"
}

trap : HUP INT TERM
echo "$$ $(date +%s)" >"$dir/supervisor" || exit
# Ending the parent that waits for this script tells job.sh that the job runs. Had
# that used "&" instead, the job and all its children would ignore SIGINT.
kill -KILL $PPID
run | record
true >"$dir/drained"
