import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { GitHub, TOKEN } from '../support/github.js';
import { card, failing, issue, pending, pull } from '../support/items.js';
import { root } from '../support/pki.js';
import { BIN, BOARD, MONITORS_ON, scenario, until } from '../support/world.js';

const hosts = (w, text) => w.write('home/.config/gh/hosts.yml', text);
const gh = (w, script) => w.write('bin/gh', `#!/bin/sh\n${script}\n`, 0o755);
const sent = (github) => github.requests.at(-1)?.headers.authorization.split(' ')[1];

scenario("the token is sought in gh's order", async (w, github) => {
  w.watch(pull(1));
  Object.assign(w.env, {
    GH_TOKEN: 'cloud',
    GH_ENTERPRISE_TOKEN: 'first',
    GITHUB_ENTERPRISE_TOKEN: 'second',
  });
  hosts(w, `localhost:\n  users:\n    other:\n      oauth_token: wrong\n  oauth_token: third\n`);
  gh(w, '[ "$*" = "auth token --hostname localhost" ] && echo fourth');
  for (const [token, remove] of [
    [
      'first',
      () => {
        w.env.GH_ENTERPRISE_TOKEN = '';
      },
    ],
    ['second', () => delete w.env.GITHUB_ENTERPRISE_TOKEN],
    ['third', () => hosts(w, 'localhost:\n  user: me\n')],
    ['fourth', () => {}],
  ]) {
    await w.once();
    assert.equal(sent(github), token);
    remove();
  }
});

scenario('github.com takes GH_TOKEN, then GITHUB_TOKEN, and an api_host', async (w, github) => {
  w.watch(pull(1));
  hosts(w, `github.com:\n  api_host: ${github.host}\n  oauth_token: filed\n`);
  for (const [env, token] of [
    [{ GH_TOKEN: 'a', GITHUB_TOKEN: 'b' }, 'a'],
    [{ GITHUB_TOKEN: 'b' }, 'b'],
    [{}, 'filed'],
  ]) {
    await w.once({ env: { ...env, GH_HOST: '' } });
    assert.deepEqual([sent(github), github.requests.at(-1).path], [token, '/graphql']);
  }
});

scenario('with no token nothing is sent, and that is told once', async (w, github) => {
  w.watch(pull(1));
  delete w.env.GH_ENTERPRISE_TOKEN;

  const first = await w.once();
  assert.match(first.out, /gh.*was not found.*gh auth login --hostname localhost/);
  gh(w, 'exit 1');

  const second = await w.once();
  assert.deepEqual([first.status, second.status, second.out, github.connections], [1, 1, '', 0]);
  assert.match(second.err, /there is no GitHub token.*gh auth token gave none/);
});

scenario('a gh that hangs is ended', async (w) => {
  w.watch(pull(1));
  gh(w, 'exec /bin/sleep 600');
  assert.match((await w.once({ env: { GH_ENTERPRISE_TOKEN: '' } })).out, /timed out.*gh auth/);
});

scenario('gh inherits no secret', async (w) => {
  w.watch(pull(1));
  gh(w, `export -p >${w.top}/seen; echo ${TOKEN}`);
  assert.match(
    (
      await w.once({
        env: {
          GH_ENTERPRISE_TOKEN: '',
          GH_TOKEN: 'secret',
          ANTHROPIC_API_KEY: 'secret',
          HTTPS_PROXY: 'u:secret@localhost:1',
        },
      })
    ).out,
    /merge it/,
  );
  assert.match(fs.readFileSync(`${w.top}/seen`, 'utf8'), /^(?![^]*secret)[^]*HOME/);
});

scenario('a token that could end a header is not sent', async (w, github) => {
  w.watch(pull(1));
  assert.match(
    (await w.once({ env: { GH_ENTERPRISE_TOKEN: 'a\r\nX-Injected: 1' } })).out,
    /is not a token/,
  );
  assert.equal(github.connections, 0);
  assert.match((await w.once({ env: { GH_ENTERPRISE_TOKEN: `${TOKEN}\r\n` } })).out, /merge it/);
});

scenario(
  'a token that is switched or rotated mid-session is followed, in silence',
  async (w, github) => {
    const keyring = w.write('keyring', TOKEN);

    w.watch(pull(1, pending()));
    gh(w, `exec /bin/cat ${keyring}`);

    const monitor = w.loop('--interval 20ms', { env: { GH_ENTERPRISE_TOKEN: '' } });
    await until(() => sent(github) === TOKEN);
    github.token = 'rotated';
    w.write('keyring', 'rotated');
    await until(() => sent(github) === 'rotated');
    github.always = (_, record) =>
      github.answer({ ...record, headers: { authorization: 'token rotated' } });
    hosts(w, 'localhost:\n  oauth_token: switched\n');
    await until(() => sent(github) === 'switched');
    assert.equal(monitor.out, '');
  },
);

scenario('the board write is not sent again when its token is refused', async (w, github) => {
  w.config(`packs: { setInProgress: true }\n${BOARD}`, w.home);
  github.put(issue(1, { projectItems: [card('Todo')] }));
  github.script = [undefined, [401, { message: 'Bad credentials' }]];
  await w.after('gh issue develop 1 -R acme/app');
  assert.equal(github.mutations.length, 1);
});

scenario(
  'each host gets its own token, and one that is not configured gets nothing',
  async (w, github) => {
    const [other, stranger] = [await GitHub.start(), await GitHub.start()];

    try {
      other.token = 'other';
      other.put(pull(1));
      hosts(w, `${github.host}:\n  oauth_token: ${TOKEN}\n${other.host}:\n  oauth_token: other\n`);
      w.watch(
        pull(1, { host: other.host }),
        pull(1, { host: `github.localhost:${stranger.port}` }),
        pull(1, failing()),
      );

      const line = async () => (await w.once({ env: { GH_ENTERPRISE_TOKEN: '' } })).out;
      const out = (await line()) + (await line());
      assert.match(out, new RegExp(`${other.host}/acme/app#1 is settled`));
      assert.match(out, / acme\/app#1 has 1 failing/);
      assert.match(out, /github\.localhost:\d+ cannot be watched/);
      assert.deepEqual([sent(github), sent(other), stranger.connections], [TOKEN, 'other', 0]);
    } finally {
      other.stop();
      stranger.stop();
    }
  },
);

scenario("a variable's token goes to one host", async (w, github) => {
  const [server, cloud] = [{ GH_ENTERPRISE_TOKEN: 'variable' }, { GH_TOKEN: 'variable' }];

  // GH_HOST, the variables, the hosts that have logins, the one that is asked, and what it is sent.
  for (const [GH_HOST, variables, logins, asked, token] of [
    ['a.localhost', server, 'a.localhost b.localhost', 'a.localhost', 'variable'],
    ['a.localhost', server, 'b.localhost', 'b.localhost', 'own'],
    ['', server, 'github.com b.localhost', 'b.localhost', 'variable'],
    ['', server, 'a.localhost b.localhost', 'b.localhost', 'own'],
    ['acme.ghe.com', cloud, 'github.com', 'github.com', 'own'],
    ['acme.ghe.com', cloud, 'acme.ghe.com', 'acme.ghe.com', 'variable'],
    ['acme.ghe.com:', cloud, 'github.com', 'github.com', 'own'],
    ['', cloud, 'github.com acme.ghe.com', 'acme.ghe.com', 'own'],
    ['a.localhost', cloud, 'github.com', 'github.com', 'variable'],
    ['a.localhost', { ...server, ...cloud }, 'github.com', 'github.com', 'own'],
  ]) {
    // api_host keeps every request on the stand-in.
    const entry = (host) => `${host}: { api_host: "${github.host}", oauth_token: own }\n`;

    github.requests.length = 0;
    hosts(w, logins.split(' ').map(entry).join(''));
    await w.monitor(`check https://${asked}/acme/app/pull/1`, {
      env: { GH_ENTERPRISE_TOKEN: '', GH_HOST, ...variables },
    });
    assert.equal(sent(github), token, `${GH_HOST}, ${logins}`);
  }
  hosts(w, `${github.host}:\n  user: me\n`);

  const env = { GH_HOST: 'a.localhost' };
  const { out } = await w.monitor(`check https://${github.host}/acme/app/pull/1`, { env });
  assert.match(out, /token goes to one host/);
});

scenario("a record with no host is on the remote's", async (w, github) => {
  hosts(w, `${github.host}:\n  oauth_token: ${TOKEN}\nother.localhost:\n  user: me\n`);
  w.repo('git@localhost:acme/app.git');
  w.watch(pull(1));
  assert.match((await w.once({ env: { GH_HOST: '' } })).out, /merge it/);
});

scenario('GDLC_HOSTS fences hosts in', async (w, github) => {
  w.watch(pull(1));
  assert.match((await w.once({ env: { GDLC_HOSTS: 'github.com' } })).out, /GDLC_HOSTS/);
  assert.equal(github.connections, 0);
  assert.match((await w.once({ env: { GDLC_HOSTS: 'github.com, localhost' } })).out, /merge it/);
});

scenario('a hosts.yml that does not parse is named, not quoted', async (w) => {
  w.watch(pull(1));
  hosts(w, `localhost:\n  oauth_token: "${TOKEN}\n`);
  assert.match((await w.once({ env: { GH_ENTERPRISE_TOKEN: '' } })).out, /hosts\.yml, line \d/);
});

scenario('an echo of the token is masked, however it is spelt', async (w, github) => {
  github.put(pull(1, failing()));
  for (const spelt of ['\\u005f', '_\\u200b', '<_', '\\u0007_']) {
    github.always = (_, record) => [
      200,
      JSON.stringify(github.answer(record)[1]).replaceAll(
        '"lint"',
        `"${TOKEN.replace('_', spelt)}"`,
      ),
    ];

    const { out } = await w.monitor('check acme/app#1');
    assert.match(out, /failing check.*\*{30}/);
    assert.doesNotMatch(out, /marker/);
  }
});

const notRoot = process.getuid() !== 0 && 'needs root';
const STRANGER = 54321;

for (const [what, spoil, skip] of [
  ['anyone may write', (file) => fs.chmodSync(file, 0o666)],
  ["is another user's", (file) => fs.chownSync(file, STRANGER, STRANGER), notRoot],
  [
    'a shared group may write',
    (file) => {
      fs.chownSync(file, 0, STRANGER);
      fs.chmodSync(file, 0o664);
    },
    notRoot,
  ],
]) {
  scenario(
    `a file that ${what} is not obeyed, and is named`,
    async (w, github) => {
      const other = await GitHub.start();
      const ignoring = async (file, check) => {
        const { uid, gid, mode } = fs.statSync(file);

        spoil(file);
        await check();
        fs.chownSync(file, uid, gid);
        fs.chmodSync(file, mode);
      };

      try {
        w.watch(pull(1, failing()));
        gh(w, `: >${w.top}/ran`);
        await ignoring(w.config(MONITORS_ON), async () => {
          assert.match((await w.monitor('doctor')).out, /config\.yml: ignored/);
          assert.doesNotMatch((await w.once()).out, /failing/);
        });
        w.env.SSL_CERT_FILE = w.write('ca.pem', root.pem);
        await ignoring(w.env.SSL_CERT_FILE, async () =>
          assert.match((await w.monitor('doctor')).out, /ca\.pem \[not read/),
        );
        await ignoring(hosts(w, `localhost:\n  api_host: ${other.host}\n`), async () => {
          assert.match((await w.once()).err, /hosts\.yml: ignored/);
          assert.match(
            (await w.once({ env: { GH_ENTERPRISE_TOKEN: '' } })).out,
            /hosts\.yml is ignored/,
          );
        });
        assert.deepEqual(
          [other.connections, fs.existsSync(`${w.top}/ran`), sent(github)],
          [0, false, TOKEN],
        );
      } finally {
        other.stop();
      }
    },
    { skip },
  );
}

scenario(
  "files that the user's private group may write are used",
  async (w, github) => {
    const user = { uid: STRANGER, gid: STRANGER };

    w.watch(pull(1, failing()));
    hosts(w, `${github.host}:\n  oauth_token: ${TOKEN}\n`);
    Object.assign(w.env, { GH_ENTERPRISE_TOKEN: '', SSL_CERT_FILE: w.write('ca.pem', root.pem) });
    fs.copyFileSync(`${BIN}/gdlc-monitor`, `${w.top}/gdlc-monitor`);
    execFileSync('chown', ['-R', `${STRANGER}:${STRANGER}`, w.top]);
    execFileSync('chmod', ['-R', 'g+w', w.top]);
    assert.match(
      (await w.spawn(`${w.top}/gdlc-monitor`, ['run', '--once'], user).done).out,
      /failing/,
    );
  },
  { skip: notRoot },
);

scenario('a security setting that is not understood is strict, and says so', async (w, github) => {
  w.watch(pull(1, failing()));
  for (const [name, value] of [
    ['GDLC_CONFIG', 'User'],
    ['GDLC_CONFIG', 'user '],
    ['GDLC_HOSTS', `https://${github.host}`],
  ]) {
    assert.match((await w.once({ env: { [name]: value } })).err, new RegExp(`${name} has`));
  }
  assert.equal(github.connections, 0);
  for (const [name, strict] of [
    ['GDLC_WRITE', 'never'],
    ['GDLC_WAKE', 'never'],
    ['GDLC_LOGS', 'never'],
    ['GDLC_MERGE', 'ask'],
    ['GDLC_ALLOW_NO_SANDBOX', '0'],
  ])
    assert.match(
      (await w.once({ env: { [name]: 'no' } })).err,
      new RegExp(`${name} .* taken as ${strict}`),
    );
});

scenario("a relative folder in a variable is not the repository's to fill", async (w, github) => {
  w.watch(pull(1, failing()));
  for (const env of [{ XDG_CONFIG_HOME: '.config' }, { HOME: '.' }]) {
    const { err } = await w.once({ env: { ...env, GDLC_CONFIG: 'user' } });
    assert.match(err, /HOME is ignored, as it is not an absolute path/);
  }
  w.write('home/project/gh/hosts.yml', 'localhost:\n  oauth_token: planted\n');
  assert.match(
    (await w.once({ env: { GH_CONFIG_DIR: 'gh', GH_ENTERPRISE_TOKEN: '' } })).err,
    /GH_CONFIG_DIR is ignored/,
  );
  assert.equal(github.connections, 0);
});

scenario('gh is not taken from any repository, nor is what gh runs', async (w, github) => {
  const tool = (folder, name) =>
    w.write(`${folder}/${name}`, `#!/bin/sh\n: >${w.top}/ran\n`, 0o755);
  const [linked, sibling, inner, outside] = [
    'linked',
    'sibling',
    'home/project/inner',
    'outside',
  ].map((name) => `${w.top}/${name}`);
  const check = (cwd, env) =>
    w.monitor('check acme/app#1', { cwd, env: { GH_ENTERPRISE_TOKEN: '', ...env } });

  github.put(pull(1, failing()));
  for (const name of ['gh', 'helper']) tool('home/project/tools', name);
  w.repo();
  for (const folder of [linked, sibling]) w.git(`worktree add ${folder}`);
  w.git('init', w.folder(inner));
  fs.symlinkSync(`${w.project}/tools/gh`, `${w.folder(outside)}/gh`);
  gh(w, `helper; echo ${TOKEN}`);
  for (const cwd of [w.project, linked, inner, outside]) {
    for (const folder of [`${w.project}/tools`, `${sibling}/tools`, outside]) {
      const { out, err } = await check(cwd, { PATH: `${folder}:${w.bin}` });
      assert.match(out + err, /failing[^]*gh is not run/);
    }
    assert.match((await check(cwd, { GH_PATH: `${w.project}/tools/gh` })).out, /was not found/);
  }
  assert.ok(!fs.existsSync(`${w.top}/ran`));
});

scenario("a gh in the user's own dotfiles or version manager is run", async (w, github) => {
  github.put(pull(1, failing()));
  for (const top of [w.home, w.folder('home/.asdf')]) {
    const GH_PATH = w.write(`${top}/bin/gh`, `#!/bin/sh\necho ${TOKEN}\n`, 0o755);
    const check = (cwd) =>
      w.monitor('check acme/app#1', { cwd, env: { GH_ENTERPRISE_TOKEN: '', GH_PATH } });

    w.git('init', top);
    assert.match((await check(w.project)).out, /failing/);
    assert.match((await check(top)).out, top === w.home ? /failing/ : /was not found/);
  }
});
