# shellcheck shell=bash
# Completes gdlc-monitor and gdlc-hook in bash.

_gdlc() {
	local command=${COMP_WORDS[1]} words

	((COMP_CWORD > 1)) || command=
	case ${1##*/}:$command in
	gdlc-monitor:) words='enable run check show status history sweep track untrack snooze doctor hook
		--help --version' ;;
	gdlc-monitor:run)
		words='pr-settlement board-hygiene bug-triage --once --relay --interval --initial-delay
			--cooldown --idle-interval --stale-after'
		;;
	gdlc-monitor:check) words='--repo --json --wait --until --timeout --interval --record --anonymize --replay' ;;
	gdlc-monitor:show) words='--repo --json --job --lines --replay' ;;
	gdlc-monitor:doctor) words=--json ;;
	gdlc-monitor:status) words='--json --all --line' ;;
	gdlc-monitor:history) words='--repo --json --since' ;;
	gdlc-monitor:sweep) words='--mine --repo --board --milestones --json --markdown --watch --interval' ;;
	gdlc-hook:) words='enable track untrack snooze --track-only --help --version' ;;
	*:enable) words=--user ;;
	*:snooze) words=--repo ;;
	*:track) words='--mine --repo --no-start' ;;
	*:untrack) words='--mine --repo' ;;
	*) words= ;;
	esac
	case $3 in
	--record | --replay)
		mapfile -t COMPREPLY < <(compgen -f -- "$2")
		return
		;;
	--until) words='checks merged landed' ;;
	= | --*interval | --initial-delay | --cooldown | --stale-after | --timeout | --since | -R | --repo | --milestones | --job | --lines)
		words=
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -F _gdlc gdlc-monitor gdlc-hook
