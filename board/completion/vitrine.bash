# shellcheck shell=bash
# Options and verbs are taken from the program's own help, so that they cannot fall behind it.
_vitrine() {
	local program=$1 word=$2 previous=$3 help=("$1") words=''
	[[ $COMP_CWORD = 1 || ${COMP_WORDS[1]} == *[^a-z]* ]] || help+=("${COMP_WORDS[1]}")
	case $previous in
	--backend) words='auto kms window headless' ;;
	--like) words='pi3 pi4 mali400' ;;
	--template) words='starter museum menu-board photo-frame colouring reception shader-art demo' ;;
	screen) words='on off' ;;
	ctl) words=$("$program" ctl --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') ;;
	*)
		if [[ $word == -* ]]; then
			words=$("${help[@]}" --help | grep -oE -- '--[a-z-]+')
		elif [ "$COMP_CWORD" = 1 ]; then
			words=$("$program" --help | sed -n 's/^[a-z: ]*vitrine \([a-z]\+\) .*/\1/p')
		fi
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _vitrine vitrine
