# Each weekday, lists what is stuck in this repository, as the job's summary. It changes nothing.
# It has passed actionlint, and its scripts have run against a stand-in. It has not run on GitHub.
#
# Copy it to .github/workflows/, and set two variables of the repository:
#   GDLC_ARCHIVE_URL     the https address at which you keep gdlc-monitor-VERSION-linux-x86_64.tar.gz
#   GDLC_ARCHIVE_SHA256  that file's hash, from a SHA256SUMS that you have verified (docs/releases.md)
#
# The job's own token cannot read a board. With it, a bug that has no Severity label or issue field is
# unknown, and the job fails to say so. To read boards, store a token in the secret GDLC_SWEEP_TOKEN: a
# classic one with the read:project scope, and with repo if the repository is private. To sweep a
# board's items too, add --board=OWNER/NUMBER.
name: Sweep

on:
  schedule:
    - cron: "17 6 * * 1-5"
  workflow_dispatch:

permissions:
  actions: read # the workflow that each check belongs to
  checks: read
  contents: read # a pull request's last commit
  issues: read
  pull-requests: read
  statuses: read

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - name: Download and verify gdlc-monitor
        env:
          URL: ${{ vars.GDLC_ARCHIVE_URL }}
          SHA256: ${{ vars.GDLC_ARCHIVE_SHA256 }}
        run: |
          : "${URL:?set the variable GDLC_ARCHIVE_URL}" "${SHA256:?set the variable GDLC_ARCHIVE_SHA256}"
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --proto '=https' --output gdlc.tar.gz --url "$URL"
          echo "$SHA256  gdlc.tar.gz" | sha256sum --check --strict
          tar -xf gdlc.tar.gz
          echo "$RUNNER_TEMP/gdlc-monitor/libexec" >>"$GITHUB_PATH"

      - name: Sweep
        env:
          GH_TOKEN: ${{ secrets.GDLC_SWEEP_TOKEN || github.token }}
        run: |
          export GH_HOST="${GITHUB_SERVER_URL#https://}" GH_ENTERPRISE_TOKEN="$GH_TOKEN"
          status=0
          gdlc-monitor sweep --repo "$GITHUB_REPOSITORY" --markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
          case $status in
            0 | 1 | 8) ;; # done, there is work, waiting: the summary is whole
            *) exit "$status" ;; # 3: it could not see everything
          esac
