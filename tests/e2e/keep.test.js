// The accidents of a working day. After each, the running monitor must still tell of a failure.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, issue, pull } from '../support/items.js';
import { ageRecord, recorded, recordFile } from '../support/record.js';
import { MONITORS_ON, hash, scenario, until } from '../support/world.js';

const HOUR = 3600000;
const notRoot = process.getuid() !== 0 && 'needs root, to mount a full disk';
const state = (w, name = '') => `${w.home}/.local/state/gdlc/${name}`;
const start = (w, source, fields) => w.hook('SessionStart', { source, ...fields });
const run = (w, ...args) => w.spawn('gdlc-hook', args).done;

async function create(w, number, options) {
  const pr = w.github.put(pull(number, { isDraft: true }));

  await w.after('gh pr create -f', w.github.url(pr), options);
  return pr;
}

async function running(w, options) {
  const [monitor, before] = [w.loop(undefined, options), w.github.requests.length];

  await until(() => w.github.requests.length > before);
  return monitor;
}

async function failsAndIsTold(monitor, pr) {
  Object.assign(pr, failing());
  await until(() => monitor.out.includes(`#${pr.number} has 1 failing`));
}

function wipeTemp(w) {
  fs.renameSync(w.tmp, fs.mkdtempSync(`${w.top}/wiped-`));
  w.folder('tmp');
}

// As if the session's last event had been that long ago.
function age(w, ms, session = w.session) {
  for (const folder of [`${w.tmp}/gdlc-session-pointer`, state(w, 'sessions')]) {
    for (const file of fs.readdirSync(folder).map((name) => `${folder}/${name}`)) {
      const pointer = JSON.parse(fs.readFileSync(file));
      const then = new Date(Date.now() - ms);

      if (pointer.sessionId !== session) continue;
      fs.renameSync(w.write('aged', JSON.stringify({ ...pointer, updatedAt: +then })), file);
      fs.utimesSync(file, then, then);
    }
  }
}

for (const [name, env] of [
  ['by its process', { CLAUDE_PID: '77' }],
  ['by its folder', {}],
]) {
  scenario(`the watch outlives a wiped temp folder, found ${name}`, async (w) => {
    Object.assign(w.env, env);

    const pr = await create(w, 1);
    const monitor = await running(w);

    wipeTemp(w);
    await failsAndIsTold(monitor, pr);
  });

  scenario(`the watch outlives an idle day, found ${name}`, async (w) => {
    Object.assign(w.env, env);

    const pr = await create(w, 1);
    const monitor = await running(w);
    const seen = () => w.github.requests.length;

    age(w, 30 * HOUR);

    const before = seen();
    await until(() => seen() > before + 1);
    await failsAndIsTold(monitor, pr);
  });
}

scenario("an old pointer of a process id that is used again is not this project's", async (w) => {
  const cwd = w.folder('home/other');

  w.env.CLAUDE_PID = '77';
  w.config(MONITORS_ON, cwd);
  Object.assign(await create(w, 1), failing());
  age(w, 30 * HOUR);
  assert.equal((await w.once({ cwd })).out, '');
  assert.match((await w.once()).out, /#1 has 1 failing/);
});

scenario('a session resumed after a reboot is watched, and has its scratch again', async (w) => {
  w.env.CLAUDE_PID = '77';

  const pr = await create(w, 1);

  await w.after('gh issue create', w.github.url(w.github.put(issue(2), issue(3))));
  await w.after('gh issue develop 3 -R acme/app');
  age(w, 60 * HOUR);
  wipeTemp(w);
  w.env.CLAUDE_PID = '88';
  await start(w, 'resume');
  assert.deepEqual([w.listed('prs'), w.listed('issues')], [[1], [2]]);
  assert.equal(JSON.parse(w.scratch(w.activeFile())).number, 3);
  await failsAndIsTold(await running(w), pr);
});

scenario('what only scratch holds counts too, and is kept from the next start on', async (w) => {
  const old = w.watch(pull(1, { isDraft: true }));
  const pr = await create(w, 2);
  const monitor = await running(w);

  await failsAndIsTold(monitor, pr);
  await start(w, 'compact');
  wipeTemp(w);
  await failsAndIsTold(monitor, old);
});

scenario(
  'the watch needs no room in the temp folder',
  async (w) => {
    const mount = `mount -t tmpfs -o nr_inodes=1 full ${w.tmp} && exec "$@"`;
    const full = {
      via: ['unshare', '-m', 'sh', '-c', mount, 'sh'],
      env: { PATH: `${w.bin}:${process.env.PATH}` },
    };
    const pr = w.github.put(pull(1, { isDraft: true }));
    const { out, err } = await w.after('gh pr create -f', w.github.url(pr), full);

    assert.equal(out, '');
    assert.match(err, /No space/);
    await failsAndIsTold(await running(w, full), pr);
  },
  { skip: notRoot },
);

scenario('the watch needs no state folder', async (w) => {
  w.env.XDG_STATE_HOME = w.write('a-file', '');
  await failsAndIsTold(w.loop(), await create(w, 1));
});

scenario('a record that cannot be stored is told, with a command that mends it', async (w) => {
  const pr = w.github.put(pull(1, { isDraft: true }));
  const blocks = ['tmp/gdlc-session-prs', state(w, 'watch'), 'tmp/gdlc-hook-scratch'].map((name) =>
    w.folder(`${name}/s1.jsonl`),
  );
  const { text } = await w.after('gh pr create -f', w.github.url(pr));

  assert.match(text, /acme\/app#1 is not watched, because its record could not be stored/);
  fs.rmdirSync(blocks[1]);
  await w.spawn('/bin/sh', ['-c', text.match(/run: (.*)/)[1]]).done;
  await failsAndIsTold(w.loop(), pr);
});

scenario("a session's files are few, and each pointer is written once", async (w) => {
  const files = (top) => fs.readdirSync(top, { recursive: true }).filter((x) => /\.json/.test(x));

  w.env.CLAUDE_PID = '77';
  await start(w, 'startup');
  await create(w, 1);
  await run(w, 'untrack', 'acme/app#2');
  assert.deepEqual([...files(state(w)), ...files(w.tmp)].sort(), [
    `gdlc-session-pointer/${hash(w.project)}.json`,
    'gdlc-session-prs/s1.jsonl',
    'sessions/host-77.json',
    'sessions/s1.json',
    'watch/s1.jsonl',
  ]);
});

scenario('with no state folder, two sessions of one folder stay apart', async (w, github) => {
  w.env.XDG_STATE_HOME = w.write('a-file', '');
  for (const number of [1, 2]) {
    w.session = `s${number}`;
    await create(w, number, { env: { CLAUDE_PID: `7${number}` } });
    github.put(pull(number, failing()));
  }
  assert.deepEqual((await w.once({ env: { CLAUDE_PID: '71' } })).out.match(/#\d/g), ['#1']);
});

scenario('each /clear names the session before it, and keeps the times', async (w) => {
  w.env.CLAUDE_PID = '77';
  await create(w, 1);

  const lines = ['pull', 'push'].map((kind) => recorded(w, kind));

  for (const [before, session] of [
    ['s1', 's2'],
    ['s2', 's3'],
  ]) {
    w.session = session;
    await start(w, 'clear');
    await w.after('git switch main');
    assert.equal(JSON.parse(fs.readFileSync(state(w, `sessions/${session}.json`))).origin, before);
  }
  assert.deepEqual([recorded(w, 'pull'), recorded(w, 'push')], lines);
});

scenario('a fork in the same process keeps the watch', async (w) => {
  w.env.CLAUDE_PID = '77';

  const pr = await create(w, 1);
  const monitor = await running(w);

  w.session = 'neighbour';
  await create(w, 2, { env: { CLAUDE_PID: '78' } });
  w.session = 's2';
  await Promise.all([start(w, 'fork'), start(w, 'fork')]);
  await failsAndIsTold(monitor, pr);
  assert.ok(w.listed('prs').every((number) => number === 1));
});

scenario('a fork in a new process takes the session that fell silent at that time', async (w) => {
  const pulls = [];

  for (const number of [1, 2, 3]) {
    [w.session, w.env.CLAUDE_PID] = [`s${number}`, `7${number}`];
    pulls[number] = await create(w, number);
    age(w, (4 - number) * 20 * HOUR);
  }
  wipeTemp(w);
  for (const [session, hours, expected] of [
    ['4', 0, [3]],
    ['5', 100, []],
    ['6', 39, [2]],
  ]) {
    [w.session, w.env.CLAUDE_PID] = [`s${session}`, `7${session}`];
    await start(w, 'fork', { seconds_since_last_response: hours * 3600 });
    assert.deepEqual(w.listed('prs'), expected);
  }
  await failsAndIsTold(await running(w), pulls[2]);
});

scenario(
  "a fork takes nothing from another project's session that had its process id",
  async (w) => {
    const cwd = w.folder('home/other');

    w.env.CLAUDE_PID = '77';
    w.config(MONITORS_ON, cwd);
    await create(w, 1);
    w.session = 's2';
    await start(w, 'fork', { cwd });
    assert.deepEqual(w.listed('prs'), []);
  },
);

for (const [name, prepare] of [
  ['its start', (w) => start(w, 'startup')],
  ["the host's variable", (w) => Object.assign(w.env, { CLAUDE_PROJECT_DIR: w.project })],
]) {
  scenario(`a create after cd out of the project is watched, as known from ${name}`, async (w) => {
    const [cwd, pr] = [w.folder('elsewhere'), w.github.put(pull(1, { isDraft: true }))];

    w.env.CLAUDE_PID = '77';
    await prepare(w);

    const monitor = w.loop();
    await w.hook(
      'PostToolUse',
      {
        cwd,
        tool_name: 'Bash',
        tool_input: { command: 'gh pr create -f' },
        tool_response: { stdout: w.github.url(pr) },
      },
      { cwd },
    );
    await failsAndIsTold(monitor, pr);
  });
}

scenario('what is created while the config does not parse is watched once it does', async (w) => {
  await start(w, 'startup');
  w.config('packs: { monitors: true');

  const pr = await create(w, 1);
  w.config(MONITORS_ON);
  await failsAndIsTold(w.loop(), pr);
});

scenario('untrack outlives /clear and a reboot, until the item is tracked again', async (w) => {
  w.env.CLAUDE_PID = '77';

  const [pr, other] = [await create(w, 1), await create(w, 2)];
  const monitor = await running(w);

  assert.equal((await run(w, 'untrack', 'acme/app#1')).status, 0);
  w.session = 's2';
  await start(w, 'clear');
  wipeTemp(w);
  await w.failed('gh pr create -f', `a pull request already exists:\n${w.github.url(pr)}`);
  await failsAndIsTold(monitor, other);
  Object.assign(pr, failing());

  const before = w.github.requests.length;
  await until(() => w.github.requests.length > before + 2);
  assert.doesNotMatch(monitor.out, /#1/);
  await run(w, 'track', w.github.url(pr));
  await failsAndIsTold(monitor, pr);
});

scenario('untrack says whether it could keep an item with no record out', async (w) => {
  w.point();
  assert.match((await run(w, 'untrack', 'acme/app#1')).out, /not be watched as the branch's/);
  w.env.XDG_STATE_HOME = w.write('a-file', '');
  w.folder('tmp/gdlc-hook-scratch/s1.jsonl');

  const { status, err } = await run(w, 'untrack', 'acme/app#1');
  assert.equal(status, 1);
  assert.match(err, /acme\/app#1 may still be watched/);
});

scenario('track and untrack work in a sandbox that can write only the temp folder', async (w) => {
  const pulls = [await create(w, 1), await create(w, 2)];
  const env = { XDG_STATE_HOME: w.write('a-file', '') };
  const confined = (...args) => w.spawn('gdlc-hook', args, { env }).done;

  for (const pr of pulls) Object.assign(pr, failing());
  await run(w, 'untrack', 'acme/app#2');
  assert.equal((await confined('untrack', 'acme/app#1')).status, 0);
  assert.equal((await confined('track', w.github.url(pulls[1]))).status, 0);
  assert.deepEqual((await w.once()).out.match(/#\d/g), ['#2']);
});

scenario('a full record is shortened, and hooks that run meanwhile lose nothing', async (w) => {
  const wake = `${JSON.stringify({ at: 1, is: 'wake', key: '' })}\n`;
  const numbers = Array.from({ length: 21 }, (_, i) => i + 1);

  await create(w, 1);
  fs.appendFileSync(recordFile(w), wake.repeat(2 ** 20 / wake.length - 20) + '{"at":2,"is');
  await Promise.all(numbers.slice(1).map((number) => create(w, number)));
  assert.ok(fs.statSync(recordFile(w)).size < 32 * 1024);
  fs.rmSync(`${w.tmp}/gdlc-session-prs`, { recursive: true });
  await start(w, 'compact');
  assert.deepEqual(
    w.listed('prs').sort((a, b) => a - b),
    numbers,
  );
});

scenario('a month-old watch is swept away, unless its monitor still runs', async (w) => {
  w.env.CLAUDE_PID = '77';
  await create(w, 1);

  const monitor = await running(w);
  const files = ['watch/s1.jsonl', 'sessions/s1.json', 'sessions/host-77.json'];
  const leftAfterStart = async () => {
    await w.hook(
      'SessionStart',
      { session_id: 's2', source: 'startup' },
      { env: { CLAUDE_PID: '78' } },
    );
    return files.filter((name) => fs.existsSync(state(w, name)));
  };

  age(w, 31 * 24 * HOUR);
  fs.utimesSync(state(w, files[0]), 1, 1);
  assert.deepEqual(await leftAfterStart(), files);
  monitor.kill();
  await monitor.done;
  assert.deepEqual(await leftAfterStart(), []);
});

scenario('a holiday clears scratch, and leaves the state folder as it was', async (w) => {
  const pr = await create(w, 1);
  const then = new Date(Date.now() - 20 * 24 * HOUR);

  await w.once();
  age(w, Date.now() - then);
  for (const file of [recordFile(w), w.ledger, `${w.tmp}/gdlc-session-prs/s1.jsonl`])
    fs.utimesSync(file, then, then);
  w.session = 's2';
  await start(w, 'startup');
  await create(w, 2);
  await w.once();
  w.session = 's1';
  assert.deepEqual([w.listed('prs'), fs.existsSync(w.ledger)], [[], true]);
  await start(w, 'resume');
  await failsAndIsTold(await running(w), pr);
});

scenario('records of a later format are skipped', async (w, github) => {
  github.put(pull(1, failing()), pull(2, failing()));
  w.point();
  w.write(
    state(w, 'watch/s1-prs.jsonl'),
    [1, 2]
      .map((n) => JSON.stringify({ owner: 'acme', repo: 'app', pullNumber: n, version: n }))
      .join('\n'),
  );
  assert.deepEqual((await w.once()).out.match(/#\d/g), ['#1']);
});

scenario(
  'a push, a switch and a record are noted for the monitor, and reading is not',
  async (w) => {
    const noted = async (event) => {
      fs.rmSync(state(w, 'watch'), { recursive: true, force: true });
      await event;
      return { push: 'pushed', '': 'stirred' }[recorded(w, 'wake').at(-1)?.key];
    };

    for (const command of ['git -C . push', 'gh pr create -f &', 'gh stack submit'])
      assert.equal(await noted(w.after(command)), 'pushed', command);
    assert.equal(await noted(w.failed('git push && npm test', '')), 'pushed');
    assert.equal(await noted(w.mcp('mcp__github__push_files', {})), 'pushed');
    for (const command of ['git switch x', 'gh pr checkout 1', 'gh issue develop 1 -R acme/app'])
      assert.equal(await noted(w.after(command)), 'stirred', command);
    assert.equal(await noted(w.before('git push')), undefined);
    assert.equal(await noted(w.after('git log; echo git push')), undefined);
  },
);

scenario('a push is recorded with its branch and its work tree', async (w) => {
  w.repo();
  w.git('switch -c work');
  await w.after('cd src && git push -q');
  await w.after('git push -q && git switch main');
  await w.before('git push -q; git switch main');
  w.git('switch main');
  await w.after('git push -q; git switch main');
  await w.after('git push -q --dry-run');
  await w.failed('gh pr create -f', 'no commits between main and work');
  assert.deepEqual(
    recorded(w, 'push').map(({ key, value }) => [key, value]),
    [
      ['work', w.project],
      ['', w.project],
      ['work', w.project],
    ],
  );
});

scenario('a comment is recorded from before its call to after it', async (w) => {
  const command = 'gh pr comment 1 -b done';

  await w.before(command);
  await w.after(command, `${w.github.url(pull(1))}#issuecomment-77`);

  const [[begun], [ended]] = [recorded(w, 'posting'), recorded(w, 'posted')];
  assert.deepEqual([ended.key, ended.value], [begun.key, `${begun.at} 77`]);
  await w.after(command, '', { response: { backgroundTaskId: 'b1' } });
  assert.deepEqual([recorded(w, 'posting').length, recorded(w, 'posted').length], [2, 1]);
  ageRecord(w, 3 * HOUR);
  await w.after(command);

  const late = recorded(w, 'posted')[1];
  assert.equal(Math.round((late.at - parseInt(late.value)) / 60000), 10);
});

scenario('with its worktree removed, a session still records, and is told at Stop', async (w) => {
  const [main, tree] = [w.project, `${w.home}/tree`];

  w.repo();
  w.git(`worktree add ${tree} -b work`);
  w.project = tree;
  await start(w, 'startup');
  w.git(`worktree remove ${tree}`, main);
  w.project = w.home;

  const pr = await create(w, 1);
  Object.assign(pr, pull(1));
  assert.match(await w.stopTurn(), /#1 is settled.*ask the user/);
  w.config('packs: { monitors: false }', w.home);
  Object.assign(pr, failing());
  assert.equal(await w.stopTurn(), '');
});
