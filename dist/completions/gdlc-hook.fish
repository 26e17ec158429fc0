complete -c gdlc-hook -f

set -l first -c gdlc-hook -n __fish_use_subcommand
complete $first -a track -d 'Watch a pull request or an issue'
complete $first -a untrack -d 'Stop watching it'
complete $first -a enable -d 'Turn the monitors on'
complete $first -a snooze -d 'Hold back its nudges for a while'
complete $first -l track-only -d 'Only record what to watch'
complete $first -l help -d 'Print the usage'
complete $first -l version -d 'Print the version'

complete -c gdlc-hook -n '__fish_seen_subcommand_from enable' -l user -d 'For all of your projects'
complete -c gdlc-hook -n '__fish_seen_subcommand_from track' \
    -l no-start -d 'Do not make the issue the active one'
complete -c gdlc-hook -n '__fish_seen_subcommand_from track untrack' \
    -l mine -d 'Your open pull requests in this repository'
complete -c gdlc-hook -n '__fish_seen_subcommand_from track untrack snooze' \
    -s R -l repo -x -d 'The repository of a number alone'
