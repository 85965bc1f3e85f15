# The functions that a batch's steps call. $mark is set by the batch. Status 66
# means that a path is not, or is no longer, the kind of thing that was asked for.
exec 3>&1

# step runs a command and closes its output with the mark, its status and what
# it wrote on standard error.
step() {
	said=$("$@" 2>&1 >&3 3>&- </dev/null)
	printf '%s%d %s\000' "$mark" $? "$said"
}

# direct fails if any part of an absolute path is a symlink.
direct() {
	while [ -n "$1" ]; do
		[ ! -L "$1" ] || return 66
		set -- "${1%/*}"
	done
}

# follow prints up to $1 bytes of the regular file that $2 leads to.
follow() {
	[ -f "$2" ] || [ ! -e "$2" ] || return 66
	exec head -c "$1" "$2"
}

show() { direct "$2" && follow "$@"; }

# kind prints a letter for an entry's type, and where a symlink leads.
kind() {
	if [ -L "$1" ]; then printf l && readlink "$1"
	elif [ -d "$1" ]; then printf d
	elif [ -f "$1" ]; then printf f
	else ls -d "$1" >/dev/null && printf s
	fi
}

# list prints what lies under the directories that follow its first two
# arguments: the size of the largest file, and a pattern for where to stop.
list() {
	size=$1 edge=$2
	shift 2
	find "$@" -type d \( -name .git -o -name node_modules -o -path "$edge" \) -prune -exec printf 'p%s\000' {} + \
		-o -type d -exec sh -c 'for d do k=x; [ -r "$d" ] && [ -x "$d" ] && k=d; printf "$k%s\000" "$d"; done' sh {} + \
		-o -type f -size "+${size}c" -exec printf 'F%s\000' {} + \
		-o -type f -exec printf 'f%s\000' {} + \
		-o -type l -exec printf 'l%s\000' {} + \
		-o -exec printf 's%s\000' {} +
}

# peek lists the first three levels under $2.
peek() {
	direct "$2" && [ -d "$2" ] || return 66
	if [ -r "$2" ] && [ -x "$2" ]; then cd "$2" && list "$1" './*/*/*' .
	else printf 'x.\000'
	fi
}

# within runs a command in the directory $1, after changing the variables that
# come before -- as a workspace.Command does.
within() {
	cd "$1" || return
	while shift && [ "$1" != -- ]; do
		case $1 in *=*) export "$1" ;; *) unset "$1" ;; esac
	done
	shift
	command -v "$1" >/dev/null || return 127
	exec "$@"
}

# describe prints the root, the user's directories, and the tools that work.
describe() {
	cd -P . && printf '%s\000' "$PWD" "$HOME" "$XDG_CONFIG_HOME" || return
	for tool in find grep head readlink; do
		command -v $tool >/dev/null || printf 'no-%s ' $tool
	done
	rg --no-config --version >/dev/null && printf 'rg '
	[ "$(printf 'a\000b\n' | grep -a -c -e "$1")" = 1 ] && printf 'grep-nul '
	if stat -c %s . >/dev/null; then printf stat-c
	elif stat -f %z . >/dev/null; then printf stat-f
	fi
	return 0
}
