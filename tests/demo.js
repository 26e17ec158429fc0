// make demo: the built programs, against the stand-in. The README quotes the first story.
import { ago, asked, bug, card, check, commit, issue, pull } from './support/items.js';
import { bot, remark, thread, user } from './support/items.js';
import { failedLog, serveLogs } from './support/logs.js';
import { past } from './support/past.js';
import { BOARD, MONITORS_ON, World, until } from './support/world.js';

const w = await World.start();
const checks = (lint, test) => [
  check('lint', lint, { steps: [{ name: 'Run the linter', conclusion: lint }], databaseId: 4200 }),
  check('test', test),
];
const base = (test) => {
  const tip = commit('c'.repeat(40), checks('SUCCESS', test));
  return { target: { ...tip, history: [tip] } };
};
const rabbit = (body) =>
  remark('', 0, { author: { __typename: 'Bot', login: 'coderabbitai' }, body });
const unreviewed = { reviewDecision: 'REVIEW_REQUIRED', mergeStateStatus: 'BLOCKED' };
const fresh = (number) =>
  w.github.put(pull(number, { ...unreviewed, checks: checks(null, null), updatedAt: ago(0) }));
const open = (pr) => w.after('git push && gh pr create --fill', w.github.url(pr));

past(w.github, () => ({ mergedBy: bot('mergify') }));
await serveLogs(w.github, { 4200: failedLog("src/cart.c:31:9: error: unused variable 'total'") });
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

// With a pattern, only the lines that match it are shown.
async function command(story, args, pattern = /^/) {
  await w.cycles(1); // by when the last nudge is in the ledger

  const { out, err } = await w.monitor(args);
  const all = out.trimEnd().split('\n');
  const shown = all.filter((line) => pattern.test(line));

  if (err || shown.length === 0) throw new Error(err || out);
  console.log(`\n# ${story}\n$ gdlc-monitor ${args}`);
  console.log([...(shown.length < all.length ? ['...'] : []), ...shown].join('\n'));
}

async function wholeLoop() {
  const pr = fresh(7);

  await step('The agent opens a pull request and moves on. A check fails.', async () => {
    await open(pr);
    pr.checks = checks('FAILURE', 'SUCCESS');
  });
  await command("The agent runs that command, and gets the error's own lines.", 'show 7', /^ +> /);
  await command('The monitor has learned how this team works.', 'doctor', / habits /);
  await step('So when the fix is green and approved, the agent is not told to merge.', () =>
    Object.assign(pr, {
      headRefOid: 'f'.repeat(40),
      checks: checks('SUCCESS', 'SUCCESS'),
      reviewDecision: 'APPROVED',
      mergeStateStatus: 'CLEAN',
      updatedAt: ago(15),
    }),
  );
  await command('Only now are you called.', 'status', /your turn/);
  await step('You put it in the queue, and Mergify merges it.', () => (pr.state = 'MERGED'));
}

async function hardCase() {
  const pr = fresh(8);
  const push = (digit, fields) => Object.assign(pr, { headRefOid: digit.repeat(40), ...fields });

  await step('On the next pull request a check fails, as it does on main.', async () => {
    await open(pr);
    Object.assign(pr, { checks: checks('SUCCESS', 'FAILURE'), baseRef: base('FAILURE') });
  });
  await step('Someone mends main.', () => (pr.baseRef = base('SUCCESS')));
  await step('It updates the branch. A review bot posts a summary, and one finding.', () =>
    push('1', {
      checks: checks('SUCCESS', 'SUCCESS'),
      comments: [rabbit('This adds a parser.')],
      reviewThreads: [
        thread('src/parse.c', false, { ...rabbit('This can overflow.'), fullDatabaseId: '77' }),
      ],
    }),
  );
  await command('One command gives it what a fix needs.', 'show 8');
  await step('Its fix breaks the linter.', () =>
    push('2', { checks: checks('FAILURE', 'SUCCESS'), reviewThreads: [] }),
  );
  for (const digit of '345') {
    const seen = lines().length;

    push(digit, { checks: checks('FAILURE', 'SUCCESS') });
    await until(() => lines().length > seen);
  }
  await step('Four pushes later, it still fails. Now it is your turn.', () =>
    push('6', { checks: checks('FAILURE', 'SUCCESS') }),
  );
  await command('You look in, which makes no request to GitHub.', 'status');
  await command('A status bar has room for less.', 'status --line');
}

async function issues() {
  const defect = w.github.put(issue(9, bug()));

  w.github.put(issue(3, { projectItems: [card('Todo')] }));
  await step('It takes up the next issue, and forgets the project board.', () =>
    w.after('gh issue develop 3 --checkout'),
  );
  await step('It files a bug on the way, and never triages it.', () =>
    w.after('gh issue create -t Crash -b Details -l bug', w.github.url(defect)),
  );
}

async function sweep() {
  const others = (days, time = ago(days * 24 * 60)) => ({
    author: user('teammate'),
    createdAt: time,
    updatedAt: time,
  });

  w.github.put(
    pull(4, { ...others(9), ...unreviewed, ...asked(user('reviewer')) }),
    pull(5, { ...others(2), ...unreviewed, checks: checks('SUCCESS', 'FAILURE') }),
  );
  await command('You ask what is stuck in the whole repository.', 'sweep --repo acme/app');
}

console.log(`gdlc-monitor is polling a stand-in GitHub at https://${w.github.host}`);
try {
  await wholeLoop();
  await hardCase();
  await issues();
  await sweep();
} finally {
  await w.stop();
}
