import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { issue } from '../support/items.js';
import { scenario, sleep, until } from '../support/world.js';

const look = (w, options) => w.monitor('run --once --stale-after 0s', options);

function dirtyRepo(w) {
  w.repo();
  w.activate(issue(1));
  return w.write('home/project/new.txt', 'x');
}

scenario(
  'uncommitted work is told with no board and no network, once for each state',
  async (w, github) => {
    const file = dirtyRepo(w);

    assert.match(
      (await look(w)).out,
      /^gdlc board-hygiene: acme\/app#1 has uncommitted work in 1 file.*commit or stash/,
    );
    assert.match(
      w.scratch('gdlc-monitor-scratch/s1-board-hygiene.json'),
      /^{"board-hygiene:git-dirty:\d{13}":\d+}$/,
    );
    assert.equal((await look(w)).out, '');
    fs.appendFileSync(file, 'y');
    assert.match((await look(w)).out, /uncommitted/);
    fs.rmSync(file);
    assert.equal((await look(w)).out, '');
    assert.equal(github.requests.length, 0);
  },
);

scenario('the wait outlives a restart, and an edit begins it again', async (w) => {
  const file = dirtyRepo(w);
  const once = async () => (await w.monitor('run --once --stale-after 300ms')).out;

  assert.equal(await once(), '');
  await sleep(350);
  fs.appendFileSync(file, 'y');
  assert.equal(await once(), '');
  await sleep(350);
  assert.match(await once(), /uncommitted/);
});

scenario('git runs again just before telling', async (w) => {
  const file = dirtyRepo(w);
  const since = () => JSON.parse(fs.readFileSync(w.ledger)).workTree?.[0].headSince;
  const monitor = w.loop('--interval 20ms --stale-after 1h');

  await until(() => fs.existsSync(w.ledger) && since());
  monitor.kill('SIGSTOP');
  fs.rmSync(file);
  w.passTime(120);
  monitor.kill('SIGCONT');
  await until(() => since() > Date.now() - 3600000);
  assert.equal(monitor.out, '');
});

scenario(
  'git takes no lock, rewrites no index, and runs nothing that the repository names',
  async (w) => {
    const trap = w.write('trap', `#!/bin/sh\n: >${w.top}/ran\n`, 0o755);
    const tracked = w.write('home/project/a.txt', 'a');
    const index = path.join(w.project, '.git/index');

    dirtyRepo(w);
    for (const key of ['core.fsmonitor', 'core.pager', 'filter.x.clean'])
      w.git(`config ${key} ${trap}`);
    w.write('home/project/.git/hooks/post-index-change', fs.readFileSync(trap), 0o755);
    fs.utimesSync(tracked, 1, 1);

    const before = fs.statSync(index);
    assert.match((await look(w)).out, /uncommitted/);
    w.write('home/project/.gitattributes', '*.txt filter=x');
    assert.equal((await look(w)).out, '');
    assert.deepEqual(
      [fs.statSync(index).ino, fs.statSync(index).mtimeMs],
      [before.ino, before.mtimeMs],
    );
    assert.ok(!fs.existsSync(`${w.top}/ran`));
  },
);

scenario('in a linked worktree, with the config of the main one', async (w) => {
  const linked = path.join(w.top, 'linked');

  w.write('home/project/.gitignore', '.config');
  w.repo();
  w.git(`worktree add ${linked}`);
  w.activate(issue(1), linked);
  assert.equal((await look(w, { cwd: linked })).out, '');
  w.write('linked/new', '');
  assert.match((await look(w, { cwd: linked })).out, /uncommitted/);
});

scenario("in a submodule, whose own dirt is not its parent's", async (w) => {
  const [library, sub] = [w.folder('library'), path.join(w.project, 'sub')];

  w.git('init', library);
  w.git('commit --allow-empty -m first', library);
  w.repo();
  w.git(`submodule add ${library} sub`);
  w.git('commit -m sub');
  w.write('home/project/sub/new', '');
  w.activate(issue(1));
  assert.deepEqual(await look(w), { status: 0, signal: null, out: '', err: '' });
  w.activate(issue(1), sub);
  assert.match((await look(w, { cwd: sub })).out, /uncommitted/);
});

scenario('with no repository, no commit, no git or no active issue', async (w) => {
  const quiet = { status: 0, signal: null, out: '', err: '' };

  w.activate(issue(1));
  assert.deepEqual(await look(w), quiet);
  w.git('init');
  assert.deepEqual(await look(w, { env: { PATH: '/nonexistent' } }), quiet);
  assert.match((await look(w)).out, /uncommitted/);
  fs.rmSync(path.join(w.tmp, w.activeFile()));
  w.write('home/project/more', '');
  assert.deepEqual(await look(w), quiet);
});

scenario('git is not taken from the work tree or a relative PATH entry', async (w) => {
  dirtyRepo(w);
  w.write('home/project/tools/git', '#!/bin/sh\nprintf "?? a\\0?? b\\0?? c\\0"', 0o755);
  assert.match(
    (await look(w, { env: { PATH: `tools:${w.project}/tools:${w.bin}` } })).out,
    /in 2 files/,
  );
});
