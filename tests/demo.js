// make demo: the built programs, against the stand-in, from a hook event to a merge.
import { card, check, bug, issue, pull, review, thread } from './support/items.js';
import { BOARD, MONITORS_ON, World, until } from './support/world.js';

const w = await World.start();
const work = w.github.put(issue(3, { projectItems: [card('Todo')] }));
const defect = w.github.put(issue(9, bug()));
const pr = w.github.put(
  pull(7, {
    checks: [check('lint', null), check('test', null)],
    reviewDecision: 'REVIEW_REQUIRED',
    mergeStateStatus: 'BLOCKED',
    closingIssuesReferences: [work],
  }),
);

w.config(MONITORS_ON + BOARD);
w.repo();

const monitor = w.loop('--interval 300ms');
const lines = () => monitor.out.split('\n').slice(0, -1);

async function step(story, change) {
  const seen = lines().length;

  console.log(`\n# ${story}`);
  await change();
  await until(() => lines().length > seen, `a nudge after: ${story}\n${monitor.err}`);
  console.log(lines().slice(seen).join('\n'));
}

async function command(story, args) {
  console.log(`\n# ${story}\n$ gdlc-monitor ${args}\n${(await w.monitor(args)).out.trimEnd()}`);
}

console.log(`gdlc-monitor is polling a stand-in GitHub at https://${w.github.host}`);
try {
  await step('The agent runs gh issue develop 3, and the hook sees it.', () =>
    w.after('gh issue develop 3 --checkout'),
  );
  await step('It runs gh pr create and moves on. Then a check fails.', async () => {
    work.projectItems[0].status = 'In progress';
    await w.after('git push && gh pr create --fill', w.github.url(pr));
    pr.checks = [check('lint', 'FAILURE'), check('test', 'SUCCESS')];
  });
  await step('The fix is pushed, and a review lands.', () =>
    Object.assign(pr, {
      checks: [check('lint', 'SUCCESS'), check('test', 'SUCCESS')],
      reviewDecision: 'CHANGES_REQUESTED',
      latestOpinionatedReviews: [review('reviewer', 'CHANGES_REQUESTED')],
      reviewThreads: [thread('src/parse.c'), thread('README.md')],
    }),
  );
  await command('The user looks in, with no request to GitHub.', 'status');
  await command('A status bar has room for less.', 'status --line');
  await step('It filed a bug on the way, and forgot about it.', () =>
    w.after('gh issue create -t Crash -b Details -l bug', w.github.url(defect)),
  );
  await step('The threads are resolved, and the reviewer approves.', () =>
    Object.assign(pr, { reviewDecision: 'APPROVED', mergeStateStatus: 'CLEAN', reviewThreads: [] }),
  );
  await step('It is merged.', () => {
    pr.state = 'MERGED';
  });
} finally {
  await w.stop();
}
