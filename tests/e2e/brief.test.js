// What gdlc-monitor hook says when a session starts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, pending, pull } from '../support/items.js';
import { scenario, until } from '../support/world.js';

const unreviewed = { reviewDecision: 'REVIEW_REQUIRED', mergeStateStatus: 'BLOCKED' };

async function leave(w, session, ...pulls) {
  w.session = session;
  if (!fs.existsSync(`${w.project}/.git`)) w.repo();
  for (const pr of pulls) await w.after('gh pr create', w.github.url(w.github.put(pr)));
  return pulls[0];
}

async function answers(w, fields, env) {
  const input = w.event('SessionStart', { session_id: 'next', source: 'startup', ...fields });
  const { status, out } = await w.spawn('gdlc-monitor', ['hook'], { input, env }).done;

  assert.equal(status, 0);
  return out.split('\n').filter(Boolean).map(JSON.parse);
}

const brief = async (...args) => (await answers(...args))[0]?.systemMessage ?? '';

scenario('it is fresh, gives no order, and survives a reboot and a holiday', async (w, github) => {
  const pr = await leave(w, 'a', pull(7, pending()), pull(12, unreviewed));

  await w.once();
  await leave(w, 'b', pull(9), pull(7, pending()), pull(5, failing(), 'acme/elsewhere'));
  github.put(Object.assign(pr, failing()));
  fs.rmSync(w.tmp, { recursive: true });
  w.folder('tmp');
  w.age(15);

  const [{ systemMessage, hookSpecificOutput, ...rest }] = await answers(w);
  const [first, second] = hookSpecificOutput.additionalContext.split('\n');

  assert.match(systemMessage, /^Left open: #7 failing, /);
  assert.match(systemMessage, /\. It is your turn on .*#9 \(.*; resume session b in /);
  assert.deepEqual(
    systemMessage
      .split('.')[0]
      .match(/#[^,]+/g)
      .sort(),
    ['#12 waiting for review', '#7 failing', '#9 ready to merge'],
  );
  assert.deepEqual(
    [first, hookSpecificOutput.hookEventName, rest],
    [systemMessage, 'SessionStart', {}],
  );
  assert.doesNotMatch(second, /next step/);
  assert.deepEqual(await answers(w, { source: 'new' }, { COPILOT_CLI: '1' }), [
    { type: 'progress', message: first },
    { additionalContext: hookSpecificOutput.additionalContext },
  ]);

  w.session = 'next';
  await w.hook('SessionStart', { source: 'startup' });
  await w.spawn('/bin/sh', ['-c', second.replace(/.*takes it up: /, '').replace('NUMBER', '7')], {
    env: { CODEX_SESSION_ID: 'next' },
  }).done;
  assert.deepEqual((await brief(w, { source: 'resume' })).split('.')[0].match(/#\d+/g).sort(), [
    '#12',
    '#9',
  ]);
});

scenario("it has the branch's pull request, which no hook recorded", async (w, github) => {
  github.put(pull(1, failing()));
  w.repo();
  w.git('switch -c branch-1');
  w.push();
  await w.after('git push');
  await w.stopTurn();
  assert.equal(await brief(w), 'Left open: #1 failing.');
});

scenario('a session that starts on a failing branch hears of it at once', async (w, github) => {
  const pr = github.put(pull(1, failing()));

  w.repo();
  w.git('switch -c branch-1');
  assert.deepEqual([await brief(w), github.connections], ['', 0]);
  w.push();

  const [{ systemMessage, hookSpecificOutput }] = await answers(w);
  const [, line] = hookSpecificOutput.additionalContext.split('\n');

  assert.match(systemMessage, /^This branch: #1 failing\./);
  assert.match(line, /acme\/app#1, has 1 failing check/);
  assert.match((await w.spawn('/bin/sh', ['-c', line.split('run: ')[1]]).done).out, /failing/);

  w.config('prSettlement: { watchBranch: false }', w.home);
  assert.equal(await brief(w), '');
  w.config('', w.home);
  await w.hook('SessionStart', { source: 'startup' });

  const monitor = w.loop();

  await until(() => monitor.out);
  assert.equal(await brief(w), '', 'a live session is on it');
  monitor.kill();
  await monitor.done;
  Object.assign(pr, pending());
  assert.doesNotMatch(JSON.stringify(await answers(w)), /his branch/);
});

for (const [name, spoil, cause] of [
  ['does not parse', (w) => w.config('packs:\n\tmonitors: true'), /config\.yml:2: .*tab/],
  [
    'is refused',
    (w) => fs.chmodSync(`${w.project}/.config/gdlc/config.yml`, 0o777),
    /yml: ignored/,
  ],
]) {
  scenario(`the user and the agent hear once of a config that ${name}`, async (w, github) => {
    await w.hook('SessionStart', { source: 'startup' });
    spoil(w);
    for (w.session of ['next', 's1']) {
      await w.hook('SessionStart', { source: 'resume' });

      const [answer] = await answers(w, { session_id: w.session });

      assert.match(answer.systemMessage, cause);
      assert.equal(answer.hookSpecificOutput.additionalContext, answer.systemMessage);
      await w.after('gh pr create', github.url(github.put(pull(1, failing()))));
      assert.deepEqual(await answers(w, { session_id: w.session, source: 'compact' }), []);
      assert.deepEqual([await w.stopTurn(), (await w.once()).out], ['', '']);
    }
    fs.rmSync(w.config(''));
    w.config('packs: { monitors: true }');
    assert.match(await w.stopTurn(), /#1 has 1 failing/);
  });
}

scenario('it asks nothing where nothing is left, or it is not the time', async (w, github) => {
  async function isSilent(fields) {
    const asked = github.requests.length;

    assert.deepEqual([await answers(w, fields), github.requests.length], [[], asked]);
  }

  await isSilent();

  const pr = await leave(w, 'a', pull(1, failing()), pull(2, failing()));
  const monitor = w.spawn('gdlc-monitor', ['run']);

  await until(async () => /a monitor is running/.test((await w.monitor('status')).out));
  await isSilent();
  monitor.kill();
  await monitor.done;
  await isSilent({ source: 'compact' });
  w.config('');
  await isSilent();
  w.config('packs: { monitors: true }');

  await leave(w, 'b', pull(2, failing()));
  await w.spawn('gdlc-hook', ['untrack', 'acme/app#2'], { env: { CODEX_SESSION_ID: 'b' } }).done;
  assert.equal(await brief(w), 'Left open: #1 failing.');
  pr.state = 'MERGED';
  assert.equal(await brief(w), '');
  await isSilent();
});

scenario('it stays short, and passes off nothing as known', async (w, github) => {
  await leave(w, 'a', ...Array.from({ length: 10 }, (_, i) => pull(i + 1, failing())));
  assert.match(await brief(w), /^Left open: (#\d failing(, )?){8} and 2 more\.$/);
  github.always = () => {};
  assert.match(await brief(w), /^Left earlier, and could not be looked up now: #1, #2, /);
});

for (const event of ['SessionStart', 'Stop']) {
  scenario(`old files go at ${event}, with no monitor`, async (w) => {
    const old = [
      w.write('home/.local/state/gdlc/ledger/old.json', '{}', 0o600),
      w.write('tmp/gdlc-monitor-scratch/old-pr-settlement.json', '{}', 0o600),
    ];

    w.age(31);
    w.watch(pull(1));
    await w.spawn('gdlc-monitor', ['hook'], { input: w.event(event) }).done;
    assert.deepEqual(old.filter(fs.existsSync), []);
  });
}
