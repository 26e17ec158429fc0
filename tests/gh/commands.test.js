// Each command that show prints is run by sh, with an old gh and with a new one. The exception is
// gh stack merge, which is an extension's.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { check, commit, HEAD, oid, pull, suite } from '../support/items.js';
import { branch, on, red, Story } from '../support/story.js';
import { scenario, until } from '../support/world.js';
import { serveGh } from './rest.js';

const OLD_GH = execFileSync('sh', ['-c', 'command -v gh']).toString().trim();

const lines = (count, text) => `2026-01-01T00:00:00.0000000Z ${text}\n`.repeat(count);
const steps = () => [
  { name: 'Set up job', conclusion: 'SUCCESS', log: lines(20000, 'Unpacking') },
  {
    name: 'Run the tests',
    conclusion: 'FAILURE',
    log:
      lines(3000, `\x1b[32mok\x1b[0m ${'x'.repeat(400)}`) +
      lines(1, 'y'.repeat(100000)) +
      lines(1, '\x1b[31mexpected 2, got 3\x1b[0m\x07\r') +
      lines(1, '##[error]Process completed with exit code 1.'),
  },
  { name: 'Clean up', conclusion: 'SUCCESS', log: lines(2000, 'Removing') },
];
const broken = (name = 'test', conclusion = 'FAILURE') =>
  check(name, conclusion, { steps: steps() });

async function sh(w, command) {
  const env = { PATH: `${w.bin}:/usr/bin:/bin`, GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: '0' };
  const { status, out, err } = await w.spawn('/bin/sh', ['-c', command], { env }).done;

  assert.equal(status, 0, [command, err, ...w.github.faults].join('\n'));
  await w.after(command, out);
  return out;
}

async function readsLog(story) {
  const [{ excerpt, log }] = (await story.shown()).checks;

  for (const text of [excerpt, await sh(story.w, log)]) {
    assert.ok(/expected 2, got 3\n.*##\[error\]/.test(text), `no error in ${text.slice(-300)}`);
    assert.ok(/^[\t\n -~]+$/.test(text), 'it has control characters');
    assert.ok(text.length < 30000, `${text.length} bytes, of which an agent is shown 30,000`);
  }
}

const commands = async (story) => (await story.shown()).commands.map(({ command }) => command);

const cases = {
  'the log of a job whose run goes on': (story) => {
    story.set(red(broken(), check('slow', null)));
    return readsLog(story);
  },
  'the log of a job whose run has ended': (story) => {
    story.set(red(broken()));
    return readsLog(story);
  },
  "the log of a called workflow's job": (story) => {
    story.set(red(broken('ci / test (node: 22)')));
    return readsLog(story);
  },
  'the log of a job that was cancelled': (story) => {
    story.set(red(broken('test', 'CANCELLED')));
    return readsLog(story);
  },
  'the log of a job in the merge queue': (story) => {
    const run = suite([broken()], { id: 2, event: 'merge_group' });
    const parents = [oid('b'), HEAD].map((id) => commit(id));

    story.event('RemovedFromMergeQueueEvent', {
      reason: 'failed_checks',
      beforeCommit: commit(oid('9'), run.checkRuns, { checkSuites: [run], parents }),
    });
    return readsLog(story);
  },
  'the log of a job on the merge commit': (story) => {
    story.merge([broken()]).checkSuites[0].workflowRun.databaseId = 2;
    return readsLog(story);
  },
  'why a workflow has no job': async (story, w) => {
    const name = '.github/workflows/lint.yml';

    story.pr.suites.push(suite([], { id: 2, name, conclusion: 'FAILURE' }));
    assert.match(await sh(w, (await story.shown()).checks[0].log), /workflow file issue/);
  },
  'a re-run': async (story, w) => {
    const { checks } = story.set(red(broken(), check('lint', 'SUCCESS')));

    await sh(w, (await story.shown()).checks[0].rerun);
    assert.deepEqual([checks[0].status, checks[1].status], ['QUEUED', 'COMPLETED']);
  },
  'a re-run, which waits for the run to end': async (story, w) => {
    const { checks } = story.set(red(broken(), check('slow', null)));
    const [{ beforeRerun, rerun }] = (await story.shown()).checks;
    const asked = w.github.requests.length;
    const waiting = w.spawn('/bin/sh', ['-c', `${beforeRerun} --interval 50ms`]);

    await until(() => w.github.requests.length > asked + 10);
    assert.equal(waiting.exitCode, null);
    Object.assign(checks[1], { status: 'COMPLETED', conclusion: 'SUCCESS' });
    await waiting.done;
    await sh(w, rerun);
    assert.equal(checks[0].status, 'QUEUED');
  },
  'a reply, and resolving': async (story, w) => {
    const thread = story.thread('rev');

    story.review('rev', 'APPROVED');
    story.reply(thread, 'lead');

    const [{ reply, resolve }] = (await story.shown()).threads;

    await sh(w, reply.replace('YOUR REPLY', '@rev true: 1'));
    assert.equal(thread.comments.at(-1).body, '@rev true: 1');
    await story.isSilent();
    await sh(w, resolve);
    await story.tells(/merge it\n$/);
  },
  'asking again for a review': async (story, w) => {
    story.review('rev', 'CHANGES_REQUESTED', 'No.');
    await story.tells(/CHANGES_REQUESTED/);
    story.push();
    await sh(w, (await w.monitor('show acme/app#1')).out.match(/ask again: (.*)/)[1]);
    assert.equal(story.pr.reviewRequests[0].requestedReviewer.login, 'rev');
    await story.isSilent();
  },
  'updating the branch': async (story, w) => {
    story.review('rev', 'APPROVED');
    story.set({ mergeStateStatus: 'BEHIND' });
    await sh(w, ...(await commands(story)));
    assert.notEqual(story.pr.headRefOid, HEAD);
  },
  'merging a parent, and retargeting its child': async (story, w) => {
    const child = w.github.put(pull(2, on(story.pr)));

    story.review('rev', 'APPROVED');
    for (const command of await commands(story)) await sh(w, command);
    assert.deepEqual([story.pr.mergeCommit.method, child.baseRefName], ['SQUASH', 'main']);
  },
  'leaving a parent that was squashed': async (story, w) => {
    const change = (text, name = 'a') => {
      w.write(`${w.project}/${name}`, text);
      for (const command of ['add .', `commit -m ${text}`]) w.git(command);
      return w.git('rev-parse HEAD').trim();
    };

    w.git(`init --bare ${w.folder('origin')}`);
    w.repo(w.folder('origin'));
    for (const setting of ['user.name test', 'user.email test@localhost'])
      w.git(`config ${setting}`);
    w.git('switch -c branch-1');
    change('one');

    const parent = pull(9, { state: 'MERGED', headRefOid: change('two') });

    change('child', 'b');
    w.git('switch main');
    change('two');
    w.git(`push ${w.folder('origin')} main`);
    w.git('switch branch-1');
    story.set(on(w.github.put(parent)));

    const [retarget, ...rebase] = await commands(story);

    await sh(w, retarget);
    assert.equal(story.pr.baseRefName, 'main');
    story.set({ baseRef: branch([]), mergeable: 'CONFLICTING', mergeStateStatus: 'DIRTY' });
    assert.deepEqual(await commands(story), rebase);
    for (const command of rebase) await sh(w, command);
    assert.equal(w.git('log --format=%s'), 'child\ntwo\nfirst\n');
  },
};

for (const gh of [OLD_GH, process.env.NEW_GH]) {
  const [version] = execFileSync(gh, ['--version'])
    .toString()
    .match(/[\d.]+/);

  for (const [name, body] of Object.entries(cases)) {
    scenario(`gh ${version}: ${name}`, async (w) => {
      const story = await Story.open(w);

      fs.symlinkSync(gh, `${w.bin}/gh`);
      serveGh(story);
      await body(story, w);
    });
  }
}
