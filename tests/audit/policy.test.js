import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { aid } from '../support/aids.js';
import { TOKEN } from '../support/github.js';
import { card, failing, issue, pull } from '../support/items.js';
import { root } from '../support/pki.js';
import { family } from '../support/processes.js';
import { BIN, BOARD, MONITORS_ON, scenario, until } from '../support/world.js';
import { flipOf, start } from './hostile.js';
import { NEEDS_MOUNTS, machine } from './machine.js';
import { holds } from './memory.js';

const policy = (w, text) => w.write('etc/gdlc/policy', text);
const check = async (w, env, ...inside) =>
  (await w.monitor('check acme/app#1', { env, via: machine(w, ...inside) })).out;
const under = (name, body) =>
  scenario(
    `the policy ${name}`,
    (w, github, t) => {
      w.watch(pull(1, failing()));
      return body(w, github, t);
    },
    NEEDS_MOUNTS,
  );

under('beats the environment, however it was saved', async (w, github) => {
  for (const text of [
    'GDLC_HOSTS=github.com',
    '\ufeff# Hosts\r\n\r\n  GDLC_HOSTS = "github.com, x.ghe.com"  # localhost\r\n',
  ]) {
    policy(w, text);
    assert.match(await check(w, { GDLC_HOSTS: 'localhost' }), /GDLC_HOSTS does not list/);
    assert.equal(github.connections, 0);
    policy(w, text.replace('github.com', 'localhost'));
    assert.match(await check(w, { GDLC_HOSTS: 'github.com' }), /failing/);
    github.connections = 0;
  }
  policy(w, 'GDLC_CONFIG=User');
  assert.equal((await w.once({ via: machine(w), env: { GDLC_CONFIG: '' } })).out, '');
  policy(w, '');
  assert.match((await w.once({ via: machine(w) })).out, /failing/);
  fs.rmSync(`${w.top}/etc/gdlc/policy`);
  assert.match(await check(w), /failing/);
});

under('can leave every merge to the user', async (w, github) => {
  github.put(pull(1));
  w.config('prSettlement: { merge: tell }', w.home);
  w.config('prSettlement: { merge: tell }');
  policy(w, '');
  assert.match(await check(w), /merge it/);
  for (const text of ['GDLC_MERGE=ask', 'GDLC_MERGE=Ask']) {
    policy(w, text);
    assert.match(await check(w, { GDLC_MERGE: '' }), /ask the user whether to merge/);
  }
});

under('is the strictest one where it cannot be trusted', async (w) => {
  const file = policy(w, '');
  const reminder = async () => (await w.before('gh pr create', { via: machine(w) })).text;
  const git = async () =>
    (await start(w, 'PEER_CHECK MSG_GIT_REFS', [''], { via: machine(w) }).done).err;
  const settings = ['WAKE=never', 'WRITE=never', 'LOGS=never', 'MERGE=ask'].map((s) => `GDLC_${s}`);
  const inForce = async () => {
    const monitor = w.loop('--interval 1h', { via: machine(w) });

    await until(() => monitor.out);
    return holds(family(monitor.pid).worker, ...settings);
  };

  w.repo();
  w.config(MONITORS_ON, w.home);
  w.config('prLifecycle: { enabled: true }');
  assert.match(await reminder(), /local review/);
  assert.match(await git(), /refs\/heads/);
  fs.chmodSync(file, 0o664);
  assert.doesNotMatch(await reminder(), /local review/);
  assert.doesNotMatch(await git(), /refs\/heads/);
  assert.deepEqual(await inForce(), [true, true, true, true]);
  assert.match(
    (await w.monitor('doctor', { via: machine(w) })).out,
    /project\S*config\.yml: ignored, as the policy is at fault/,
  );
});

under('forbids the write even to a hostile hook', async (w, github) => {
  const flip = () =>
    start(w, `PEER_HOOK ${flipOf(github)}`, [], { via: machine(w), env: { GDLC_WRITE: '' } }).done;

  for (const text of ['GDLC_WRITE=never', 'GDLC_WRITE=Never']) {
    policy(w, text);
    assert.match((await flip()).err, /forbids it/);
  }
  assert.equal(github.connections, 0);
  policy(w, '');
  await flip();
  assert.equal(github.mutations.length, 1);
});

under('binds the shipped hook too', async (w, github) => {
  const track = () =>
    w.spawn('gdlc-hook', ['track', github.url(issue(2))], { via: machine(w) }).done;

  github.put(issue(2, { projectItems: [card('Todo')] }));
  w.config(`packs: { setInProgress: true }\n${BOARD}`, w.home);
  policy(w, 'GDLC_WRITE=never');
  assert.deepEqual([(await track()).status, github.mutations.length], [0, 0]);
  policy(w, '');
  w.session = 's2';
  w.point();
  await track();
  assert.equal(github.mutations.length, 1);
});

under('on roots is not got round by another variable', async (w, github) => {
  const mine = {
    SSL_CERT_FILE: root.file,
    NODE_EXTRA_CA_CERTS: root.file,
    SSL_CERT_DIR: w.folder('mine'),
  };

  w.write('mine/ca.pem', root.pem);
  for (const name of Object.keys(mine)) {
    policy(w, `${name}=${name === 'SSL_CERT_DIR' ? w.folder('none') : w.write('none.pem', '')}`);
    assert.match(await check(w, mine), /certificate/);
  }
  assert.equal(github.requests.length, 0);
  policy(w, `NODE_EXTRA_CA_CERTS=${root.file}\nSSL_CERT_DIR=${w.folder('none')}`);
  assert.match(await check(w, { SSL_CERT_FILE: '' }), /failing/);
});

under(
  "on the proxy is not got round, and no proxy's password reaches the worker",
  async (w, github, t) => {
    const proxy = net.createServer((socket) => socket.on('error', () => {}));
    const secrets = ['theFleets#Password', 'theUsersPassword'];

    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    t.after(() => proxy.close());
    policy(w, `HTTPS_PROXY=http://fleet:${secrets[0]}@127.0.0.1:${proxy.address().port}\n`);

    const mine = `me:${secrets[1]}@127.0.0.1:1`;
    const monitor = w.loop('--interval 1h', {
      via: machine(w),
      env: {
        GH_HOST: `github.localhost:${github.port}`,
        NO_PROXY: '*',
        no_proxy: '*',
        HTTPS_PROXY: mine,
        https_proxy: mine,
      },
    });
    await once(proxy, 'connection');

    const { dial, worker } = family(monitor.pid);
    assert.deepEqual(
      [holds(dial, ...secrets), holds(worker, ...secrets)],
      [
        [true, false],
        [false, false],
      ],
    );
    assert.equal(github.connections, 0);
  },
);

under('can forbid a proxy', async (w, github) => {
  const env = { GH_HOST: `github.localhost:${github.port}`, https_proxy: '127.0.0.1:1' };

  policy(w, '');
  assert.match(await check(w, env), /proxy/);
  assert.equal(github.connections, 0);
  policy(w, 'HTTPS_PROXY=');
  assert.match(await check(w, env), /failing/);
});

under('can turn waking off', async (w) => {
  const env = { GDLC_WAKE: '', COPILOT_AGENT_SESSION_ID: 'none' };
  const status = async () => (await w.monitor('run --relay', { env, via: machine(w) })).status;

  policy(w, '');
  assert.equal(await status(), 0);
  policy(w, 'GDLC_WAKE=never');
  assert.equal(await status(), 3);
});

under('chooses gh and git', async (w) => {
  const script = (name, text) => w.write(name, `#!/bin/sh\n${text}\n`, 0o755);
  const wrong = script('bin/gh', 'echo wrong');

  w.repo();
  policy(
    w,
    `GH_PATH=${script('fleet/gh', `echo ${TOKEN}`)}\nGDLC_GIT_PATH=${fs.realpathSync(`${w.bin}/git`)}`,
  );
  assert.match(await check(w, { GH_ENTERPRISE_TOKEN: '', GH_PATH: wrong }), /failing/);

  const env = { PATH: '/nonexistent', GDLC_GIT_PATH: wrong };
  assert.match(
    (await start(w, 'PEER_CHECK MSG_GIT_REFS', [''], { env, via: machine(w) }).done).err,
    /refs\/heads\/main/,
  );
});

under('can require the sandbox, and Landlock', async (w, github) => {
  const without = (what) => [{ GDLC_ALLOW_NO_SANDBOX: '1' }, aid('without'), what];

  w.repo();
  policy(w, 'GDLC_ALLOW_NO_SANDBOX=0');
  assert.equal(await check(w, ...without('seccomp')), '');
  policy(w, 'GDLC_REQUIRE_LANDLOCK=1');
  assert.equal(await check(w, ...without('seccomp')), '');
  assert.match(await check(w, ...without('landlock')), /policy requires Landlock/);

  const via = machine(w, aid('without'), 'landlock');
  assert.doesNotMatch(
    (await start(w, 'PEER_CHECK MSG_GIT_REFS', [''], { via }).done).err,
    /refs\/heads/,
  );
  assert.equal(github.connections, 0);
  policy(w, 'GDLC_REQUIRE_LANDLOCK=0');
  assert.match(await check(w, ...without('landlock')), /failing/);
});

under('stops all network use where it is malformed, and names the line', async (w, github) => {
  for (const line of [
    'GDLC_HOST=x',
    'never',
    '=x',
    'GDLC_HOSTS=',
    'GH_PATH=gh',
    'GDLC_WRITE=never',
    'GH_HOST="a',
    'HTTP_PROXY=me:SECRET@x',
    '\0',
    'GDLC_CONFIG=user GDLC_HOSTS=x',
    'HTTPS_PROXY=http://me:SECRET@x GDLC_HOSTS=x',
    '# saved with CR alone\rGDLC_HOSTS=x',
  ]) {
    policy(w, `# first\nGDLC_WRITE=never\n${line}\n`);
    assert.match(await check(w), /\/etc\/gdlc\/policy, line 3: (?!.*SECRET)/, line);
  }

  w.config(MONITORS_ON, w.home);

  const monitor = w.loop(undefined, { via: machine(w) });
  await until(() => /\/etc\/gdlc\/policy, line 3/.test(monitor.out));
  await start(w, `PEER_HOOK ${flipOf(github)}`, [], { via: machine(w) }).done;
  assert.equal(github.connections, 0);
});

under(
  "stops all network use where it is not root's alone, or cannot be read",
  async (w, github) => {
    const folder = `${w.top}/etc/gdlc`;
    const file = `${folder}/policy`;
    const nobody = ['/usr/bin/setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];

    fs.copyFileSync(`${BIN}/gdlc-monitor`, `${w.top}/gdlc-monitor`);
    for (const [spoil, why] of [
      [() => fs.chmodSync(file, 0o666), /must be root's/],
      [() => fs.chmodSync(file, 0o664), /must be root's/],
      [() => fs.chownSync(file, 65534, 0), /must be root's/],
      [() => fs.chmodSync(folder, 0o777), /must be root's/],
      [
        () => {
          fs.chmodSync(folder, 0o777);
          fs.rmSync(file);
        },
        /must be root's/,
      ],
      [
        () => {
          fs.rmSync(folder, { recursive: true });
          fs.symlinkSync('unmounted', folder);
        },
        /cannot be read/,
      ],
      [() => fs.chmodSync(file, 0o600), /cannot be read/],
      [() => fs.chmodSync(folder, 0o700), /cannot be read/],
      [
        () => {
          fs.rmSync(file);
          fs.symlinkSync('gone', file);
        },
        /cannot be read/,
      ],
      [
        () => {
          fs.rmSync(file);
          fs.mkdirSync(file);
        },
        /not a regular file/,
      ],
    ]) {
      execFileSync('rm', ['-rf', folder]);
      policy(w, 'GDLC_WRITE=never');
      spoil();

      const options = { via: machine(w, ...nobody) };
      assert.match(
        (await w.spawn(`${w.top}/gdlc-monitor`, ['check', 'acme/app#1'], options).done).out,
        why,
      );
    }
    assert.equal(github.connections, 0);
  },
);
