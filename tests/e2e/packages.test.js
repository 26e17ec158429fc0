// The .deb and the .rpm, each installed in a private root, and the signature on a release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { MACHINE } from '../support/aids.js';
import { failing, pull } from '../support/items.js';
import { TOP, scenario } from '../support/world.js';

const read = (file) => fs.readFileSync(file, 'utf8');
const { version } = JSON.parse(read(`${TOP}/dist/plugin/.claude-plugin/plugin.json`));
const DEBIAN_MACHINE = { x86_64: 'amd64', aarch64: 'arm64' }[MACHINE];
const PLUGIN = `${TOP}/build/plugin/${MACHINE}/gdlc-monitor`;

function run(w, [program, ...args], { env, cwd = TOP } = {}) {
  return execFileSync(program, args, {
    cwd,
    stdio: 'pipe',
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOME: w.home, ...env },
  }).toString();
}

const formats = [
  {
    file: `gdlc-monitor_${version}_${DEBIAN_MACHINE}.deb`,
    machine: DEBIAN_MACHINE,
    zsh: 'vendor-completions',
    remove: '--purge',
    tool(w, root) {
      w.folder(`${root}/var/lib/dpkg`);
      return [
        'dpkg',
        `--root=${root}`,
        `--log=${w.top}/log`,
        '--force-not-root',
        '--path-include=*',
      ];
    },
  },
  {
    file: `gdlc-monitor-${version}-1.${MACHINE}.rpm`,
    machine: MACHINE,
    zsh: 'site-functions',
    remove: '--erase',
    tool: (_, root) => ['rpm', '--root', root, '--dbpath', '/var/lib/rpm', '--noplugins'],
    skip: process.getuid() !== 0 && 'rpm --root needs root',
  },
];

for (const { file, machine, zsh, remove, tool, skip = false } of formats) {
  scenario(
    `${file} installs, runs and is removed`,
    async (w, github) => {
      const root = w.folder('root');
      const manage = (...args) => run(w, [...tool(w, root), ...args]);
      const find = (...tests) => run(w, ['find', root, '-path', `${root}/usr/*`, ...tests]);

      manage('--install', `${TOP}/dist/${file}`);
      assert.equal(manage('--verify', 'gdlc-monitor'), '');
      run(w, ['diff', '-r', PLUGIN, `${root}/usr/lib/gdlc-monitor`]);
      assert.equal(
        find('!', '-type', 'l', '(', '-perm', '/6022', '-o', '!', '-perm', '-444', ')'),
        '',
      );
      for (const link of [
        'bin/gdlc-hook',
        'share/man/man1/gdlc-monitor.1',
        'share/bash-completion/completions/gdlc-monitor',
        'share/fish/vendor_completions.d/gdlc-hook.fish',
        `share/zsh/${zsh}/_gdlc`,
      ])
        assert.ok(fs.realpathSync(`${root}/usr/${link}`).startsWith(`${root}/usr/lib/`), link);

      github.put(pull(1, failing()));
      assert.match(
        (await w.spawn(`${root}/usr/bin/gdlc-monitor`, ['check', 'acme/app#1']).done).out,
        /failing/,
      );
      manage(remove, 'gdlc-monitor');
      assert.equal(find('!', '-type', 'd'), '');
    },
    { skip },
  );

  scenario(`${file} has the same bits when it is made again`, async (w) => {
    const again = `${w.top}/${file}`;
    const env = {
      SOURCE_DATE_EPOCH: `${Date.UTC(2026, 0) / 1000}`,
      TZ: 'Asia/Tokyo',
      TMPDIR: w.tmp,
    };
    const script = 'umask 077 && scripts/package "$@"';

    run(w, ['sh', '-c', script, '-', PLUGIN, version, machine, again], { env });
    run(w, ['cmp', again, `${TOP}/dist/${file}`]);
  });
}

scenario("the manual's commands verify a signed release, and no other", async (w) => {
  const [, commands] = read(`${TOP}/docs/releases.md`).match(/## Verifying[^]*?```sh\n([^]*?)```/);
  const archive = w.write('release/gdlc-monitor.tar.gz', 'the programs');
  const cwd = path.dirname(archive);
  const sums = (key) => run(w, ['scripts/sums', cwd, key, path.basename(archive)]);
  const verify = () => run(w, ['sh', '-c', commands], { cwd });

  for (const key of ['releaser', 'another'])
    run(w, ['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', `${w.home}/${key}`]);
  fs.copyFileSync(`${w.home}/releaser.pub`, `${cwd}/releaser.pub`);

  sums('~/releaser');
  assert.match(verify(), /Good "gdlc-monitor" signature[^]*tar.gz: OK/);
  sums(''); // as scripts/reproduce does
  assert.match(verify(), /OK/);

  fs.appendFileSync(archive, ', changed');
  assert.throws(verify, /did NOT match/);
  run(w, ['sh', '-c', 'sha256sum *.gz >SHA256SUMS'], { cwd });
  assert.throws(verify, /incorrect signature/);
  sums(`${w.home}/another`);
  assert.throws(verify, ({ stdout }) => !stdout.includes('OK'));

  fs.appendFileSync(archive, ' again');
  sums('');
  assert.ok(!fs.existsSync(`${cwd}/SHA256SUMS.sig`));
});
