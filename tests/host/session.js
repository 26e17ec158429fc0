// A scripted model runs gh pr create in the real host, and must then be told of the failing check.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { failing, pull } from '../support/items.js';
import { family, isAlive } from '../support/processes.js';
import { TOP, World, until } from '../support/world.js';

const w = await World.start();
const requests = [];

function stream(response, block, delta, reason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: 'message_start',
      message: {
        id: `msg_${requests.length}`,
        type: 'message',
        role: 'assistant',
        model: 'scripted',
        content: [],
        usage,
      },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ];

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(
    events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
  );
}

const model = http.createServer(async (request, response) => {
  let body = '';

  for await (const chunk of request) body += chunk;
  requests.push(body);
  if (body.includes('"name":"Bash"') && !body.includes('toolu_1')) {
    stream(
      response,
      { type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {} },
      { type: 'input_json_delta', partial_json: '{"command":"gh pr create --fill"}' },
      'tool_use',
    );
  } else {
    stream(
      response,
      { type: 'text', text: '' },
      { type: 'text_delta', text: 'Noted.' },
      'end_turn',
    );
  }
});

await once(model.listen(0, '127.0.0.1'), 'listening');

const claude = `${TOP}/build/host/node_modules/.bin/claude`;
const env = {
  ...w.env,
  PATH: `${w.bin}:${process.env.PATH}`,
  TERM: 'xterm',
  SHELL: '/bin/bash',
  CLAUDE_CODE_TMPDIR: w.folder('host-tmp'),
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.address().port}`,
  ANTHROPIC_AUTH_TOKEN: 'dummy',
};
const run = (...args) =>
  execFileSync(args.shift(), args, { env, cwd: w.project, stdio: 'pipe' }).toString();
const tmux = (...args) => run('tmux', '-S', `${w.top}/tmux`, ...args);
const seen = (pattern) => requests.join('\n').match(pattern)?.[0];

try {
  run('tar', '-xf', `${TOP}/${process.argv[2]}`, '-C', w.top);
  w.repo();
  w.config('packs: { monitors: true }\nprLifecycle: { enabled: true }');
  w.write('bin/gh', `#!/bin/sh\necho ${w.github.url(w.github.put(pull(7, failing())))}\n`, 0o755);
  w.write(
    'home/.claude.json',
    JSON.stringify({
      hasCompletedOnboarding: true,
      projects: { [w.project]: { hasTrustDialogAccepted: true } },
    }),
  );
  console.log(
    run(claude, '--version'),
    run(claude, 'plugin', 'validate', '--strict', `${w.top}/gdlc-monitor`),
  );
  assert.match(
    run(
      claude,
      '--plugin-dir',
      `${TOP}/${process.argv[2].replace('tar.gz', 'zip')}`,
      'plugin',
      'list',
    ),
    /gdlc-monitor[^]*Status: . loaded/,
  );
  run(claude, 'plugin', 'marketplace', 'add', `${w.top}/gdlc-monitor`);
  run(claude, 'plugin', 'install', 'gdlc-monitor@gdlc-monitor');

  const list = run(claude, 'plugin', 'list');
  console.log(list);
  assert.doesNotMatch(list, /partly|error|failed/i);
  tmux(
    'new-session',
    '-d',
    '-x',
    '200',
    '-y',
    '50',
    claude,
    '--allowedTools=Bash(gh pr create:*)',
    'Open the pull request.',
  );
  try {
    await until(() => seen(/Copilot review of acme\/app#7/), "the hook's reminder", 60000);
    assert.ok(seen(/wants a local review/) && seen(/configure-gdlc/));
    console.log(
      "The skill and both of the hook's reminders reached the model. The first cycle is due in 120 s.",
    );
    await until(() => seen(/gdlc pr-settlement: acme\/app#7 has 1 failing/), 'the nudge', 180000);
    console.log(`The model was told: ${seen(/gdlc pr-settlement: acme.*?checks/)}`);
  } catch (error) {
    console.log(tmux('capture-pane', '-p'));
    throw error;
  } finally {
    const started = [Number(tmux('display-message', '-p', '#{pane_pid}'))];

    started.push(...Object.values(family(started[0])));
    tmux('kill-server');
    await until(() => !started.some(isAlive), 'the monitor ends with the host');
  }
} finally {
  model.close();
  model.closeAllConnections();
  await w.stop();
}
