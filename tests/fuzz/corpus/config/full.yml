base: &on { monitors: "True" }
packs:
  <<: *on
  hooks: yes # comment
board: { projectOwnerLogin: acme, projectNumber: "1", projectOwnerType: user }
prLifecycle:
  enabled: true
  localReviewer: /code-review --fix
monitors: { interval: 90s, cooldown: 1h30m, staleAfter: 200ms, disable: [bug-triage] }
