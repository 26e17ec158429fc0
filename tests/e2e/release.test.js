import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import cyclonedx from '@cyclonedx/cyclonedx-library';
import { MACHINE } from '../support/aids.js';
import { failing, pull } from '../support/items.js';
import { root } from '../support/pki.js';
import { TOP, scenario } from '../support/world.js';

const read = (file) => fs.readFileSync(file, 'utf8');
const { version } = JSON.parse(read(`${TOP}/dist/plugin/.claude-plugin/plugin.json`));
const release = `${TOP}/dist/gdlc-monitor-${version}`;
const run = (...args) =>
  execFileSync(args.shift(), args, { stdio: 'pipe', env: { PATH: process.env.PATH } }).toString();
const files = (folder) => run('find', folder, '!', '-type', 'd').split('\n').filter(Boolean);

function unpack(w) {
  run('tar', '-xf', `${release}-linux-${MACHINE}.tar.gz`, '-C', w.folder('a place'));
  return `${w.top}/a place/gdlc-monitor`;
}

scenario("the archives agree, and their manifests' commands run", async (w, github) => {
  const plugin = unpack(w);
  const expand = (command) => command.replace('${CLAUDE_PLUGIN_ROOT}', plugin);
  const { hooks } = JSON.parse(read(`${plugin}/hooks/hooks.json`));
  const [monitor] = JSON.parse(read(`${plugin}/monitors/monitors.json`));
  const input = w.event('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'gh pr create' },
    tool_response: { stdout: github.url(github.put(pull(1, failing()))) },
  });

  run('unzip', `${release}-linux-${MACHINE}.zip`, '-d', w.top);
  run('diff', '-r', plugin, `${w.top}/gdlc-monitor`);
  for (const program of ['gdlc-hook', 'wake'])
    fs.accessSync(`${w.top}/gdlc-monitor/libexec/${program}`, fs.constants.X_OK);
  assert.deepEqual(
    Object.keys(hooks).filter((event) => event !== 'Stop'),
    [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'PostToolUseFailure',
      'Notification',
      'PermissionRequest',
      'StopFailure',
    ],
  );
  assert.deepEqual(Object.keys(monitor), ['name', 'command', 'description', 'when']);
  assert.equal(
    files(`${plugin}/licenses`).length,
    read(`${plugin}/THIRD-PARTY-NOTICES`).match(/\)$/gm).length,
  );
  await w.spawn('/bin/sh', ['-c', expand(hooks.PostToolUse[0].hooks[0].command)], { input }).done;
  assert.match(
    (await w.spawn('/bin/bash', ['-c', `${expand(monitor.command)} --once`]).done).out,
    /failing/,
  );
});

scenario(
  'the plugin works in an empty chroot, where the built-in roots stand in for a store',
  async (w, github) => {
    const inside = (args, env) =>
      w.spawn('/usr/sbin/chroot', [w.top, '/a place/gdlc-monitor/libexec/gdlc-monitor', ...args], {
        env,
      }).done;

    unpack(w);
    w.write('ca.pem', root.pem);
    github.put(pull(1));
    w.env.SSL_CERT_FILE = '';
    assert.match((await inside(['doctor'])).out, /^fail {2}trust +Mozilla's roots.*\(1\d\d /m);
    assert.match(
      (await inside(['check', 'acme/app#1'], { NODE_EXTRA_CA_CERTS: '/ca.pem' })).out,
      /merge it/,
    );
    for (const bundle of [
      '/etc/ssl/cert.pem',
      '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
      '/etc/pki/tls/cacert.pem',
      '/etc/ssl/ca-bundle.pem',
      '/etc/pki/tls/certs/ca-bundle.crt',
      '/etc/ssl/certs/ca-certificates.crt',
    ]) {
      w.write(w.top + bundle, root.pem);
      assert.match((await inside(['doctor'])).out, new RegExp(`^ok {4}trust +${bundle}`, 'm'));
    }
  },
  { skip: process.getuid() !== 0 && 'chroot needs root' },
);

scenario(
  'make install stages a plugin that needs no checkout, and make uninstall undoes it',
  async (w) => {
    const make = (target) =>
      run('make', '-C', TOP, target, `DESTDIR=${w.top}/a stage`, 'PREFIX=/opt/x');
    const prefix = `${w.top}/a stage/opt/x`;

    make('install');
    assert.match(make('install'), /"\/opt\/x\/bin\/gdlc-monitor" enable/);
    for (const file of files(prefix)) assert.ok(fs.realpathSync(file).startsWith(prefix));
    assert.match(
      run(`${prefix}/bin/gdlc-monitor`, '--version'),
      new RegExp(`^gdlc-monitor ${version}`),
    );
    make('uninstall');
    assert.deepEqual(files(prefix), []);
  },
);

test('the SBOM is valid, and has every pinned hash', async () => {
  const sbom = read(`${release}.cdx.json`);
  const validator = new cyclonedx.Validation.JsonStrictValidator('1.5');

  assert.equal(await validator.validate(sbom), null);
  assert.notEqual(await validator.validate(sbom.replace('SHA-256', 'SHA-0')), null);
  assert.deepEqual(
    read(`${TOP}/vendor/pins`)
      .match(/\b[0-9a-f]{64}\b/g)
      .filter((sum) => !sbom.includes(sum)),
    [],
  );
});

scenario('a program of over 1.25 MiB is not released', async (w) => {
  w.write('big/gdlc-hook', '');
  w.write('big/gdlc-monitor', Buffer.alloc((1280 << 10) + 1));
  assert.throws(
    () => run('env', '-C', TOP, 'scripts/stage', `${w.top}/big`, `${w.top}/out`),
    /1\.25 MiB/,
  );
});

scenario('a source whose hash differs is not unpacked', async (w) => {
  w.write('copy/scripts/fetch', read(`${TOP}/scripts/fetch`), 0o755);
  w.write('copy/vendor/pins', `x 1 MIT ${'0'.repeat(64)} x.tar\n`);
  run('tar', '-cf', w.write('copy/vendor/tarballs/x.tar', ''), '-C', w.top, 'home');
  assert.throws(() => run(`${w.top}/copy/scripts/fetch`, `${w.top}/out`), /pinned hash.*repin x/);
  assert.deepEqual(files(`${w.top}/out`), []);
});

test('the manual pages name every flag of --help', () => {
  for (const program of ['gdlc-monitor', 'gdlc-hook']) {
    const page = read(`${TOP}/docs/man/${program}.1`);

    for (const flag of run(`${TOP}/build/${program}`, '--help').match(/(?<=-)-[a-z-]+/g))
      assert.ok(page.includes(`Fl ${flag}`), flag);
  }
});
