complete -c gdlc-monitor -f

set -l first -c gdlc-monitor -n __fish_use_subcommand
complete $first -a run -d 'Poll GitHub, and print each next step'
complete $first -a check -d 'Show the findings now'
complete $first -a show -d 'Show one item in detail'
complete $first -a status -d 'Show what is watched, without asking GitHub'
complete $first -a sweep -d 'Check a person, a repository, a board or milestones'
complete $first -a history -d 'Show what happened, without asking GitHub'
complete $first -a track -d 'Watch a pull request or an issue'
complete $first -a untrack -d 'Stop watching it'
complete $first -a enable -d 'Turn the monitors on'
complete $first -a snooze -d 'Hold back its nudges for a while'
complete $first -a doctor -d 'Test the setup'
complete $first -a hook -d 'Answer a Stop or SessionStart event'
complete $first -l help -d 'Print the usage'
complete $first -l version -d 'Print the version'

complete -c gdlc-monitor -n '__fish_seen_subcommand_from check show status history sweep doctor' \
    -l json -d 'Print JSON'
complete -c gdlc-monitor -n '__fish_seen_subcommand_from check show history' \
    -s R -l repo -x -d 'The repository of a number alone'

set -l run -c gdlc-monitor -n '__fish_seen_subcommand_from run'
complete $run -a 'pr-settlement board-hygiene bug-triage'
complete $run -l once -d 'Run one cycle now'
complete $run -l relay -d 'End once a reader has confirmed some news'
complete $run -l interval -x -d 'Time between cycles'
complete $run -l initial-delay -x -d 'Time before the first cycle'
complete $run -l cooldown -x -d 'Time before a finding is told again'
complete $run -l idle-interval -x -d 'Time between looks while the monitors are off'
complete $run -l stale-after -x -d 'How long uncommitted work may sit untouched'

set -l check -c gdlc-monitor -n '__fish_seen_subcommand_from check'
complete $check -l wait -d 'Wait until there is a finding'
complete $check -l until -x -a 'checks merged landed' -d 'What to wait for'
complete $check -l timeout -x -d 'How long to wait'
complete $check -l interval -x -d 'Time between looks'
complete $check -l record -r -F -d 'Save what the verdict rests on'
complete $check -l anonymize -d 'Replace the names in what is saved'
complete $check -l replay -r -F -d 'Judge a saved file again'

set -l show -c gdlc-monitor -n '__fish_seen_subcommand_from show'
complete $show -l job -x -d 'Show one failed job alone'
complete $show -l lines -x -d 'Show these lines of its log'
complete $show -l replay -r -F -d 'Judge a saved file again'

set -l state -c gdlc-monitor -n '__fish_seen_subcommand_from status'
complete $state -l all -d 'Show every session'
complete $state -l line -d 'Print one line'

set -l sweep -c gdlc-monitor -n '__fish_seen_subcommand_from sweep'
complete $sweep -l mine -d 'Your open pull requests'
complete $sweep -l repo -x -d 'The open pull requests and bugs of OWNER/REPO'
complete $sweep -l board -d 'The configured board, or =OWNER/NUMBER'
complete $sweep -l milestones -x -d 'The open milestones of OWNER/REPO'
complete $sweep -l markdown -d 'Print Markdown'
complete $sweep -l watch -d 'Go on, and show each change'
complete $sweep -l interval -x -d 'Time between sweeps'

complete -c gdlc-monitor -n '__fish_seen_subcommand_from history' -l since -x -d 'How far back'
complete -c gdlc-monitor -n '__fish_seen_subcommand_from enable' -l user -d 'For all of your projects'
complete -c gdlc-monitor -n '__fish_seen_subcommand_from track' \
    -l no-start -d 'Do not make the issue the active one'
complete -c gdlc-monitor -n '__fish_seen_subcommand_from track untrack' \
    -l mine -d 'Your open pull requests in this repository'
complete -c gdlc-monitor -n '__fish_seen_subcommand_from track untrack snooze' \
    -s R -l repo -x -d 'The repository of a number alone'
