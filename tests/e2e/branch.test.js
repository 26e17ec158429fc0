import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, pending, pull } from '../support/items.js';
import { ageRecord } from '../support/record.js';
import { MONITORS_ON, scenario, until } from '../support/world.js';

const lookups = (github) =>
  github.requests.filter(({ query }) => query.includes('headRefName:')).length;

function onBranch(w, name = 'branch-1') {
  w.repo();
  w.point();
  w.git(`switch -c ${name}`);
}

scenario(
  "the branch's pull request is watched, and is not the agent's to merge",
  async (w, github) => {
    const pr = github.put(pull(1, failing()), pull(2, failing()));

    onBranch(w);
    w.push();
    assert.match((await w.once()).out, /^gdlc pr-settlement: acme\/app#1 has 1 failing[^|]*$/);
    Object.assign(pr, pull(1));
    assert.match(
      (await w.once()).out,
      /is settled.* -- next step: ask the user whether to merge\n$/,
    );
    assert.match(
      (await w.monitor('doctor')).out,
      /watched +acme\/app#1, since it is the pull request of a branch/,
    );
    pr.state = 'MERGED';
    assert.match((await w.once()).out, /is merged/);
    assert.equal(lookups(github), 1);
  },
);

scenario('one that the session created is still its to merge', async (w) => {
  onBranch(w);
  w.push();
  w.watch(pull(1));
  assert.match((await w.once()).out, /^[^|]*merge it\n$/);
});

scenario("another person's, or one from another fork, is not watched", async (w, github) => {
  github.put(
    pull(1, { ...failing(), viewerDidAuthor: false }),
    pull(2, {
      ...failing(),
      headRefName: 'branch-1',
      headRepository: { nameWithOwner: 'other/app' },
    }),
  );
  onBranch(w);
  w.push();
  assert.deepEqual([(await w.once()).out, lookups(github)], ['', 1]);
});

for (const how of ['remote', 'parent']) {
  scenario(`a fork's is found in its ${how}`, async (w, github) => {
    github.put(pull(1, { ...failing(), headRepository: { nameWithOwner: 'me/app' } }));
    w.repo(`git@localhost:me/app.git`);
    w.point();
    if (how === 'remote') w.git(`remote add upstream https://${github.host}/acme/app`);
    else github.parents['me/app'] = 'acme/app';
    w.git('switch -c branch-1');
    w.push();
    assert.match((await w.once()).out, /acme\/app#1 has 1 failing/);
  });
}

scenario(
  'a branch that was pushed under another name is found by its upstream',
  async (w, github) => {
    github.put(pull(1, failing()));
    onBranch(w, 'local');
    w.git('update-ref refs/remotes/origin/branch-1 HEAD');
    w.git('branch -u origin/branch-1');
    assert.match((await w.once()).out, /#1 has 1 failing/);
  },
);

scenario(
  'a default branch, a detached head and a branch never pushed cost no request',
  async (w, github) => {
    w.repo();
    w.point();
    w.push();
    await w.once();
    w.git('switch -c trunk');
    w.push();
    w.git('symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk');
    for (const command of [
      'switch trunk',
      'switch --detach',
      'switch -c new --track origin/trunk',
    ]) {
      w.git(command);
      assert.deepEqual(await w.once(), { status: 0, signal: null, out: '', err: '' });
    }
    assert.equal(github.connections, 0);
  },
);

scenario('a branch with none is asked about rarely, and again after a push', async (w, github) => {
  onBranch(w);
  w.push();
  await w.once();
  await w.once();
  assert.equal(lookups(github), 1);
  w.git('commit --allow-empty -m more');
  w.push();
  await w.once();
  assert.equal(lookups(github), 2);
  github.put(pull(1, failing()));
  w.passTime(15);
  assert.match((await w.once()).out, /#1 has 1 failing/);
});

scenario(
  'a switch or a push in mid-session is picked up, and the earlier one stays',
  async (w, github) => {
    const first = github.put(pull(1, pending()), pull(2, failing()));

    onBranch(w);

    const monitor = w.loop();
    w.push();
    await w.cycles(3);
    w.git('switch -c branch-2');
    w.push();
    await until(() => monitor.out.includes('#2 has 1 failing'));
    Object.assign(first, failing());
    await until(() => monitor.out.includes('#1 has 1 failing'));
  },
);

scenario('untrack sticks, and watchBranch turns it off', async (w, github) => {
  github.put(pull(1, failing()));
  onBranch(w);
  w.push();
  w.config(`${MONITORS_ON}prSettlement: { watchBranch: false }`);
  assert.deepEqual([(await w.once()).out, github.connections], ['', 0]);
  w.config(MONITORS_ON);
  assert.match((await w.once()).out, /failing/);
  await w.spawn('gdlc-hook', ['untrack', 'acme/app#1']).done;
  w.git('commit --allow-empty -m more');
  w.push();
  assert.equal((await w.monitor('run --once --cooldown 0s')).out, '');
  assert.equal((await w.monitor('status --line')).out, '');
});

scenario(
  'of several live sessions one is told: its creator, else the first, and then the next',
  async (w, github) => {
    const pr = github.put(pull(1, pending()));
    const start = async (pid, command = 'ls') => {
      const options = { env: { CLAUDE_PID: String(pid) } };

      w.session = `s${pid}`;
      await w.after(command, command === 'ls' ? '' : github.url(pr), options);

      const monitor = w.loop(undefined, options);
      await until(async () =>
        /waiting|another session/.test((await w.monitor('status', options)).out),
      );
      return monitor;
    };

    onBranch(w);
    w.push();

    const monitors = [await start(1), await start(2), await start(3, 'gh pr create')];
    const told = () => monitors.map(({ out }) => out.includes('failing'));
    await w.cycles(6);
    Object.assign(pr, failing());
    await until(() => monitors[2].out);
    await w.cycles(6);
    assert.deepEqual(told(), [false, false, true]);
    monitors[2].kill();
    await until(() => monitors[0].out);
    await w.cycles(6);
    assert.deepEqual(told(), [true, false, true]);
  },
);

scenario('a lookup that needs a person says so once, and is tried again', async (w, github) => {
  github.put(pull(1, failing()));
  onBranch(w);
  w.push();
  github.always = [401, {}];
  assert.match((await w.once()).out, /cannot be watched.*was refused/);
  assert.equal((await w.once()).out, '');
  github.always = null;
  assert.match((await w.once()).out, /#1 has 1 failing/);
});

scenario('a bare number is of this repository, and no ref is the branch', async (w, github) => {
  const refs = async (args, options) =>
    JSON.parse((await w.monitor(`check --json${args}`, options)).out).items.map(({ ref }) => ref);

  github.put(pull(1, { viewerDidAuthor: false }), pull(7), pull(7, {}, 'acme/lib'));
  assert.equal((await w.monitor('check 7')).status, 2);
  assert.deepEqual(await refs(' 7', { env: { GH_REPO: 'acme/lib' } }), ['acme/lib#7']);
  w.repo();
  assert.deepEqual(await refs(' 7 #1 acme/app#7'), ['acme/app#7', 'acme/app#1']);
  assert.deepEqual(await refs(''), []);
  w.git('switch -c branch-1');
  assert.deepEqual(await refs(''), ['acme/app#1']);
});

scenario(
  'a process that resumes another session gives up what the first one watched',
  async (w, github) => {
    const pr = github.put(pull(1, pending()));
    const [first, second] = ['71', '72'].map((CLAUDE_PID) => ({ env: { CLAUDE_PID } }));
    const start = (session, source, host) => {
      w.session = session;
      return w.hook('SessionStart', { source }, host);
    };

    w.repo();
    await start('old', 'startup', first);
    await w.once(first);
    await start('creator', 'startup', first);
    await w.after('gh pr create -f', github.url(pr), first);
    w.loop(undefined, first);
    await w.cycles(2);
    await start('old', 'resume', first);
    w.git(`worktree add ${w.home}/other -b branch-1`);
    w.git('update-ref refs/remotes/origin/branch-1 HEAD');
    w.project = `${w.home}/other`;
    await start('finder', 'startup', second);

    const monitor = w.loop(undefined, second);
    Object.assign(pr, failing());
    await until(() => monitor.out.includes('#1 has 1 failing'));
  },
);

for (const [name, remote, head] of [
  ['a clone of one branch', () => 'origin', 'acme/app'],
  ['a fork that is no remote', (github) => `https://${github.host}/me/app.git`, 'me/app'],
]) {
  scenario(`a branch is found by its settings alone, in ${name}`, async (w, github) => {
    github.put(pull(1, { ...failing(), headRepository: { nameWithOwner: head } }));
    onBranch(w);
    w.git('remote set-branches origin main');
    w.git(`config branch.branch-1.remote ${remote(github)}`);
    w.git('config branch.branch-1.merge refs/heads/branch-1');
    assert.match((await w.once()).out, /acme\/app#1 has 1 failing/);
  });
}

scenario(
  'a push that left no trace in the clone is asked about more than once',
  async (w, github) => {
    onBranch(w);
    await w.after('git push -q');
    ageRecord(w, 3600000);
    await w.once();
    await w.once();
    assert.equal(lookups(github), 1);
    github.put(pull(1, failing()));
    w.passTime(15);
    assert.match((await w.once()).out, /#1 has 1 failing/);
  },
);

for (const url of ['ssh://git@Work:22/acme/app.git', 'git@Work:acme/app.git']) {
  scenario(`an SSH alias is resolved, and nothing that it names is run: ${url}`, async (w) => {
    const run = `touch ${w.top}/ran`;

    onBranch(w);
    w.git(`remote set-url origin ${url}`);
    w.push();
    w.write('home/.ssh/config', `Match exec "${run}"\n  User me\nHost *\nInclude config.d/*\n`);
    w.write('home/.ssh/config.d/a', 'Host other\n  HostName other.localhost\n  Include ~/nested');
    w.write('home/nested', 'Host Work\n  HostName other.localhost\n');
    w.folder('home/.ssh/config.d/b');
    w.write('home/.ssh/config.d/c', `Host Work\n  ProxyCommand ${run}\n  HostName localhost\n`);
    w.github.put(pull(1, failing()));
    assert.match((await w.once()).out, /acme\/app#1 has 1 failing/);
    assert.ok(!fs.existsSync(`${w.top}/ran`));
  });
}

for (const [name, config, mode] of [
  ['is not given', ''],
  ["is another server's", 'Host internal\nHostName gitlab.localhost'],
  ['depends on a command', 'Match exec true\nHostName localhost'],
  ['is in a file that others may write', 'Host internal\nHostName localhost', 0o666],
  ['follows an Include of itself', 'Include config config\nHost internal\nHostName localhost'],
]) {
  scenario(`no name is sent where an SSH alias ${name}`, async (w, github) => {
    onBranch(w, 'secret-branch');
    w.git('remote set-url origin git@internal:deals/secret.git');
    w.push();
    w.config(`${MONITORS_ON}prSettlement: { holdLabels: a }`);
    fs.chmodSync(w.write('home/.ssh/config', config), mode ?? 0o600);
    await w.after('git push');
    await w.after('gh issue develop 1');
    assert.equal((await w.once()).out, '');
    for (const command of ['check', 'check 1', 'show 1', 'sweep', 'doctor'])
      await w.monitor(command);
    await w.spawn('gdlc-hook', ['track', '--mine']).done;
    assert.doesNotMatch(JSON.stringify(github.requests), /deals|secret/);
  });
}

for (const [how, command, output] of [
  ['from another folder', 'git -C ../other push -q'],
  ['after a cd that did not last', '(cd ../other && git push -qu origin "$B")'],
  ['before a switch', 'git push && git switch main', 'To h:acme/app\n   1..2  local -> branch-1'],
]) {
  scenario(`a branch that was pushed ${how} is followed`, async (w, github) => {
    const other = w.folder('home/other');

    if (output) w.repo();
    for (const step of ['init -b branch-1', 'commit --allow-empty -m first']) w.git(step, other);
    w.git(`remote add origin https://${github.host}/acme/app`, other);
    github.put(pull(1, failing()));
    await w.after(command, output);
    assert.match(await w.stopTurn(), /acme\/app#1 has 1 failing/);
    await w.once();
    assert.equal(lookups(github), 1);
  });
}

scenario('a branch that was left is asked about ever more seldom', async (w, github) => {
  const asksAfter = async (minutes) => {
    const before = lookups(github);

    ageRecord(w, minutes * 60000);
    w.passTime(minutes);
    await w.once();
    return lookups(github) - before;
  };
  const asked = [];

  w.repo();
  await w.after('git push -q origin a main b');
  await w.after('gh pr create -f -H b', github.url(github.put(pull(2))));
  await w.once();
  assert.equal(lookups(github), 1);
  for (const minutes of [1, 2, 0, 2, 2, 2000, 2000]) asked.push(await asksAfter(minutes));
  assert.deepEqual(asked, [0, 1, 0, 1, 0, 1, 0]);
});

scenario(
  'work trees that git may not read do not spoil its list of branches',
  async (w, github) => {
    onBranch(w, 'first');
    for (const name of ['branch-1', 'sibling']) w.git(`worktree add ../${name}`);
    w.project = `${w.home}/branch-1`;
    w.point();
    w.push();
    github.put(pull(1, failing()));

    const { out, err } = await w.once();
    assert.deepEqual([out.match(/#\d/g), err], [['#1'], '']);
  },
);

scenario(
  "strangers' pull requests from a branch of the same name hide nothing",
  async (w, github) => {
    const strangers = (from, count) =>
      Array.from({ length: count }, (_, i) =>
        pull(from + i, {
          headRefName: 'branch-1',
          headRepository: { nameWithOwner: `stranger${i}/app` },
          viewerDidAuthor: false,
        }),
      );

    onBranch(w);
    w.push();
    github.put(...strangers(1000, 150), pull(1, failing()), ...strangers(2000, 150));
    assert.match((await w.monitor('check')).out, /acme\/app#1 .*failing/);
    github.items.clear();
    github.put(...strangers(1000, 3200), pull(1, failing()));
    assert.match((await w.monitor('check')).err, /could not be looked for: not every pull request/);
  },
);
