// The ways into Claude Code: an archive, a marketplace, and an administrator's settings.
import assert from 'node:assert/strict';
import { failing, pull } from '../support/items.js';
import { MONITORS_ON } from '../support/world.js';
import { PLUGIN, claude } from './agents.js';
import { inHost } from './host.js';

inHost(
  claude,
  'the plugin is valid, and loads from the zip and from its marketplace',
  async (host) => {
    const zip = process.env.ARCHIVE.replace(/tar\.gz$/, 'zip');

    await host.run('plugin', 'validate', '--strict', host.plugin);
    assert.match(await host.run('--plugin-dir', zip, 'plugin', 'list'), /Status: . loaded/);
    await host.install();
    assert.doesNotMatch(await host.run('plugin', 'list'), /partly|error|failed/i);
    await host.headless([]);
    assert.match(host.model.heard, /configure-gdlc/);
  },
);

// The settings of docs/administrators.md, in an /etc that only the host sees.
function manage(host, more) {
  const { w } = host;
  const layers = `lowerdir=${w.folder('etc')}:/etc`;
  const settings = {
    extraKnownMarketplaces: {
      'gdlc-monitor': { source: { source: 'directory', path: host.plugin } },
    },
    enabledPlugins: { [PLUGIN]: true },
    env: { GDLC_CONFIG: 'user', GDLC_HOSTS: w.github.host },
  };

  w.write('etc/claude-code/managed-settings.json', JSON.stringify({ ...settings, ...more }));
  host.via = [
    'unshare',
    '-m',
    'sh',
    '-c',
    `mount -t overlay -o ${layers} etc /etc && exec "$@"`,
    'sh',
  ];
}

for (const more of [{}, { allowManagedHooksOnly: true }]) {
  inHost(claude, `managed settings install it, with ${JSON.stringify(more)}`, async (host, w) => {
    manage(host, more);
    // GDLC_CONFIG=user must hide the project's file.
    w.config('packs: { monitors: false }');
    w.config(MONITORS_ON, w.home);
    host.open([host.creates(pull(7, failing()))], 'Open the pull request.');
    await host.hears(/acme\/app#7 has 1 failing/, 180000);
    await host.shows('1 monitor');
  });
}

inHost(
  claude,
  'the recipe for CI in docs/agents.md needs no installing',
  async (host, w, model) => {
    w.config('');
    w.config(MONITORS_ON, w.home);
    await host.headless([host.creates(pull(7, failing()))], '--plugin-dir', host.plugin);
    assert.match(model.heard, /acme\/app#7 has 1 failing/);
    assert.equal((await w.spawn(`${host.plugin}/libexec/gdlc-monitor`, ['check']).done).status, 1);
  },
);

for (const [prompt, runs] of [
  ['/gdlc-monitor:settle-pr', true],
  ['Look at it.', false],
]) {
  inHost(
    claude,
    `show ${runs ? 'needs no' : 'needs a'} permission after "${prompt}"`,
    async (host, w, model) => {
      w.github.put(pull(7, failing()));
      host.permit({ shipped: false });
      model.steps = [`"${host.monitor}" show ${w.github.url(pull(7))}`];
      await host.run('--plugin-dir', host.plugin, '--permission-mode=default', '-p', prompt);
      assert.equal(/#7 has 1 failing|fix or re-run the checks/.test(model.heard), runs);
    },
  );
}
