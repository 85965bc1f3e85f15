# File operations for any POSIX shell with GNU's, BusyBox's or BSD's programs.
# $1 names one, and the rest are its arguments. Paths are absolute. A failure
# ends its last line of standard error with ": " and the cause, as programs do.

LC_ALL=C
export LC_ALL
unset CDPATH TAR_OPTIONS

fail() {
	echo ": $1" >&2
	exit 1
}

# describe FILE prints its size, its mode in octal, its owner and its group.
describe() {
	stat -L -c '%s %a %u %g' "$1" 2>/dev/null || stat -L -f '%z %Mp%Lp %u %g' "$1"
}

# need_entry PATH fails, with the system's reason, unless something is there.
need_entry() {
	[ -e "$1" ] || ls -dL "$1" >/dev/null || exit
}

need_file() {
	need_entry "$1"
	[ -d "$1" ] && fail 'Is a directory'
	[ -f "$1" ] || fail 'Not a regular file'
}

# send FILE [N] prints a line that describes the file, and then it or its last N bytes.
send() {
	need_file "$1"
	[ -r "$1" ] || fail 'Permission denied'
	describe "$1" || exit
	[ -z "$2" ] || exec tail -c "$2" "$1"
	exec cat "$1"
}

# locate FILE [make] prints the path without links of the file that a write
# replaces. With "make", it creates the missing directories.
locate() {
	file=$1 links=0
	while [ -L "$file" ]; do
		links=$((links + 1))
		[ $links -le 40 ] || fail 'Too many levels of symbolic links'
		# The dot keeps a line break at the end of the name.
		link=$(readlink "$file" && echo .) || exit
		link=${link%?.}
		case $link in
		/*) file=$link ;;
		*) file=${file%/*}/$link ;;
		esac
	done
	dir=${file%/*} name=${file##*/}
	case $name in '' | . | ..) fail 'Is a directory' ;; esac
	[ -e "$file" ] && need_file "$file"
	[ -e "$dir" ] && [ ! -d "$dir" ] && fail 'Not a directory'
	[ -z "$2" ] || [ -d "$dir/" ] || mkdir -p "$dir" || exit
	need_entry "$dir/"
	cd -P "$dir/" 2>/dev/null || fail 'Permission denied'
	printf %s "${PWD%/}/$name"
}

# receive FILE TEMP SIZE MODE DIGEST SYNC stages its input and renames it. An
# empty MODE keeps the old file's. With a DIGEST, the old file must still have
# it. The words that it prints are: created, newOwner, inPlace.
receive() {
	file=$1 temp=$2 size=$3 mode=$4 digest=$5 sync=$6 owner= mounted=
	trap 'rm -f "$temp"' EXIT
	trap 'exit 1' HUP PIPE TERM
	if [ -e "$file" ]; then
		need_file "$file"
		[ -w "$file" ] || fail 'Permission denied'
		old=$(describe "$file") || exit
		set -- $old
		mode=${mode:-$2} owner=$3:$4
	else
		echo created
	fi
	[ -z "$mode" ] || umask 077
	set -C
	if ! true >"$temp"; then
		grep -qF " $file " /proc/self/mountinfo 2>/dev/null || exit
		temp=${TMPDIR:-/tmp}/${temp##*/} owner= mounted=yes
		true >"$temp" || exit
	fi
	cat >>"$temp" || exit
	staged=$(describe "$temp") || exit
	set -- $staged
	[ "$1" = "$size" ] || fail "$1 of $size bytes arrived"
	if [ -n "$owner" ] && [ "$owner" != "$3:$4" ] && ! chown "$owner" "$temp" 2>/dev/null; then
		echo newOwner
		chgrp "${owner#*:}" "$temp" 2>/dev/null
		mode=$(printf %o $((0$mode & 01777)))
	fi
	[ -z "$mode" ] || [ -n "$mounted" ] || chmod "$mode" "$temp" || exit
	[ -z "$sync" ] || ! command -v sync >/dev/null || sync "$temp" || exit
	[ -z "$digest" ] || need_digest
	[ -z "$mounted" ] && complaint=$(mv -f "$temp" "$file" 2>&1) && return
	case $mounted$complaint in
	yes | *[Bb]usy) ;;
	*) fail "${complaint##*: }" ;;
	esac
	true >>"$file" || exit
	echo inPlace
	cat "$temp" >|"$file"
}

need_digest() {
	[ -f "$file" ] || fail 'Changed'
	if command -v sha256sum >/dev/null; then
		now=$(sha256sum <"$file") || exit
	else
		now=$(shasum -a 256 <"$file") || exit
	fi
	[ "${now%% *}" = "$digest" ] || fail 'Changed'
}

need_tar() {
	command -v tar >/dev/null || fail 'tar is not installed there, and a directory needs it; single files do not'
}

# send_tree DIR prints it as a tar archive.
send_tree() {
	need_tar
	cd "$1" && COPYFILE_DISABLE=1 exec tar -cf - .
}

# receive_tree DIR STAGE unpacks an archive that holds "files" and then "complete",
# and moves the files into DIR. A cut archive can look whole, but lacks the second.
receive_tree() {
	dir=$1 stage=$2 made=
	need_tar
	trap 'rm -rf "$stage"; [ -z "$made" ] || rmdir "$dir" 2>/dev/null' EXIT
	trap 'exit 1' HUP PIPE TERM
	if [ ! -d "$dir" ]; then
		[ -e "$dir" ] && fail "$dir is not a directory"
		mkdir -p "$dir" || exit
		made=yes
	fi
	mkdir -m 700 "$stage" && cd "$stage" && tar -x -m -o -p -f - || exit
	[ -f complete ] || fail 'the copy was cut short'
	echo moving
	if [ -n "$made" ]; then
		set -- $(describe files)
		chmod "$2" "$dir" || exit
	fi
	made=
	merge "$stage/files" "$dir"
}

# merge FROM TO moves the entries of one directory into another, many to a process.
merge() (
	from=$1 to=$2
	set --
	for path in "$from"/* "$from"/.[!.]* "$from"/..?*; do
		if [ -d "$path" ] && [ ! -L "$path" ] && [ -d "$to/${path##*/}" ]; then
			merge "$path" "$to/${path##*/}" || exit
		elif [ -e "$path" ] || [ -L "$path" ]; then
			set -- "$@" "$path"
		fi
		if [ $# = 100 ]; then
			mv -f "$@" "$to/" || exit
			set --
		fi
	done
	[ $# = 0 ] || mv -f "$@" "$to/"
)

"$@"
