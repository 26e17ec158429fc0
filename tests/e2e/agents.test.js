// The hook under each host, with events as the real ones send them. tests/host runs the real ones.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { card, failing, issue, pull } from '../support/items.js';
import { BIN, BOARD, MONITORS_ON, scenario } from '../support/world.js';

const nested = (answer) => answer.hookSpecificOutput.additionalContext;
const claude = {
  name: 'Claude Code',
  id: 'claude-1',
  hookEnv: { CLAUDE_PID: '77', CLAUDE_CODE_SESSION_ID: 'claude-1' },
  shellEnv: { CLAUDE_PID: '77', CLAUDE_CODE_SESSION_ID: 'claude-1' },
  start: { source: 'startup', model: 'm' },
  ran: (stdout, status) =>
    status
      ? { hook_event_name: 'PostToolUseFailure', error: `Exit code ${status}\n${stdout}` }
      : { tool_response: { stdout } },
  mcp: (server, tool, text) => ({
    tool_name: `mcp__${server}__${tool}`,
    tool_response: [{ type: 'text', text }],
  }),
  edit: 'Edit',
  prompt: ['Notification', { notification_type: 'permission_prompt' }],
  context: nested,
  asks: 'ask',
};
const codex = {
  name: 'Codex',
  id: 'codex-1',
  shellEnv: { CODEX_SESSION_ID: 'codex-1' },
  start: { source: 'startup', model: 'm', permission_mode: 'default' },
  tool: { turn_id: 't' },
  ran: (output) => ({ tool_response: output }),
  mcp: (server, tool, text) => ({
    tool_name: `mcp__${server.replaceAll('-', '_')}__${tool}`,
    tool_response: { content: [{ type: 'text', text }] },
  }),
  edit: 'apply_patch',
  prompt: ['PermissionRequest', { tool_name: 'Bash' }],
  context: nested,
};
const result = (text) => ({ tool_result: { result_type: 'success', text_result_for_llm: text } });
const copilot = {
  name: 'Copilot CLI',
  id: 'copilot-1',
  hookEnv: { COPILOT_CLI: '1' },
  shellEnv: { COPILOT_CLI: '1', COPILOT_AGENT_SESSION_ID: 'copilot-1' },
  start: { source: 'new' },
  ran: (output, status) => result(`${output}\n<shellId: 1 completed with exit code ${status}>`),
  mcp: (server, tool, text) => ({ tool_name: `${server}-${tool}`, ...result(text) }),
  edit: 'Edit',
  prompt: [
    'Notification',
    { notification_type: 'permission_prompt', session_id: undefined, sessionId: 'copilot-1' },
  ],
  context: (answer) => answer.additionalContext,
  asks: 'ask',
};

// Gives the answer, or null. outer is the agent in whose shell this one was started.
async function send(w, agent, name, fields, { outer, program = 'gdlc-hook' } = {}) {
  const common = { session_id: agent.id, ...(fields.tool_name && agent.tool) };
  const input = w.event(name, { ...common, ...fields });
  const env = { ...outer?.shellEnv, ...agent.hookEnv };
  const { status, out } = await w.spawn(program, [], { input, env }).done;

  assert.equal(status, 0);
  return JSON.parse(out || null);
}

function bash(w, agent, command, output, status = 0, options = {}) {
  const fields = { tool_name: 'Bash', tool_input: { command }, ...agent.ran(output, status) };

  return send(w, agent, 'PostToolUse', fields, options);
}

for (const agent of [claude, codex, copilot]) {
  scenario(`${agent.name}: creates are recorded, and a failed one is not`, async (w, github) => {
    const url = (n) => github.url(pull(n));
    const tool = agent.mcp('github-mcp', 'create_pull_request', JSON.stringify({ url: url(2) }));

    assert.equal(await bash(w, agent, 'gh pr create -f', url(1)), null);
    await send(w, agent, 'PostToolUse', { tool_input: { owner: 'acme', repo: 'app' }, ...tool });
    assert.equal(await bash(w, agent, 'gh pr create -f', `no commits; see ${url(9)} too`, 1), null);
    await bash(w, agent, 'gh pr create -f', `a pull request already exists:\n${url(3)}`, 1);
    await bash(w, agent, 'gh issue develop 4 -R acme/app', 'GraphQL: not found', 1);
    assert.deepEqual(w.listed('prs', agent.id), [1, 2, 3]);
    assert.ok(!fs.existsSync(`${w.tmp}/gdlc-first-edit`));
    assert.match(agent.context(await bash(w, agent, 'gh pr create -f &', '')), /track URL/);
  });

  scenario(`${agent.name}: rules remind, and ask where the host can`, async (w, github) => {
    const before = async (fields) =>
      (await send(w, agent, 'PreToolUse', { tool_input: {}, ...fields })).hookSpecificOutput;
    const { tool_name } = agent.mcp('github-sdlc-planning', 'create_issue');

    w.config(`prLifecycle: { enabled: true }\n${BOARD}`);
    w.config('packs: { hooks: true, setInProgress: true }', w.home);
    assert.match(
      (await before({ tool_name: 'Bash', tool_input: { command: 'gh pr create' } }))
        .additionalContext,
      /local review/,
    );

    const prompt = await before({ tool_name });
    assert.equal(prompt.permissionDecision, agent.asks);
    assert.match(prompt.permissionDecisionReason ?? prompt.additionalContext, /changes GitHub/);
    assert.match(agent.context(await bash(w, agent, 'npm test', '2 failing', 1)), /failed test/);
    github.put(issue(2));
    assert.equal(await bash(w, agent, 'gh issue close 2 -R acme/app', 'HTTP 403', 1), null);
    w.session = agent.id;
    w.activate(issue(1, { projectItems: [card('Todo')] }));
    assert.match(
      agent.context(await send(w, agent, 'PostToolUse', { tool_name: agent.edit })),
      /Set the Status/,
    );
  });

  scenario(`${agent.name}: a tool call and a wait at a prompt are noted at once`, async (w) => {
    const file = `${w.home}/.local/state/gdlc/sessions/${agent.id}.json`;
    const after = async (name, fields = {}) => {
      await send(w, agent, name, fields);
      return JSON.parse(fs.readFileSync(file, 'utf8'));
    };
    const read = { tool_name: 'Read' };

    await after('SessionStart', agent.start);
    assert.equal((await after('Stop')).actedAt, 0);

    const { actedAt } = await after('PostToolUse', read);

    assert.ok(actedAt > 0);
    assert.equal((await after('PostToolUse', read)).actedAt, actedAt, 'once a minute is enough');
    assert.equal((await after('Notification', { notification_type: 'idle_prompt' })).promptedAt, 0);
    if (agent !== codex) assert.equal((await after(...codex.prompt)).promptedAt, 0);
    for (const end of [['Stop'], ['SessionStart', agent.start], ['PostToolUse', read]]) {
      const waiting = await after(...agent.prompt);

      assert.deepEqual([waiting.actedAt, waiting.promptedAt > actedAt], [actedAt, true]);
      assert.equal((await after(...agent.prompt)).promptedAt, waiting.promptedAt);
      assert.equal((await after(...end)).promptedAt, 0);
    }
  });

  scenario(`${agent.name}: a start names commands that run, from any path`, async (w, github) => {
    const folder = w.folder("it's a $place");
    const url = github.url(github.put(pull(1, failing())));

    for (const name of ['gdlc-hook', 'gdlc-monitor'])
      fs.copyFileSync(`${BIN}/${name}`, `${folder}/${name}`);

    const program = `${folder}/gdlc-hook`;
    const text = agent.context(await send(w, agent, 'SessionStart', agent.start, { program }));
    const [track, status] = [...text.matchAll(/run: (.*)/g)].map((match) => match[1]);
    const sh = (command) => w.spawn('/bin/sh', ['-c', command], { env: agent.shellEnv }).done;

    assert.match(text, /^gdlc: .*current branch's pull request.*need not poll.*\n.*\n.*$/);
    assert.equal(/end your turn/.test(text), agent !== claude);
    await w.hook('SessionStart', { source: 'startup', session_id: 'a-neighbour' });
    await sh(track.replace('URL', url));
    assert.deepEqual(w.listed('prs', agent.id), [1]);
    assert.match((await sh(status)).out, /acme\/app#1/);
  });
}

for (const [outer, inner] of [
  [claude, codex],
  [claude, copilot],
  [codex, claude],
  [copilot, claude],
  [copilot, codex],
]) {
  scenario(`${inner.name} inside ${outer.name} has a watch of its own`, async (w, github) => {
    const url = (n) => github.url(pull(n));
    const track = (n, env) => w.spawn('gdlc-hook', ['track', url(n)], { env }).done;

    await send(w, outer, 'SessionStart', outer.start);
    assert.ok(inner.context(await send(w, inner, 'SessionStart', inner.start, { outer })));
    await bash(w, inner, 'gh pr create -f', url(1), 0, { outer });
    await track(2, { ...outer.shellEnv, ...inner.shellEnv });
    await track(3, outer.shellEnv);
    assert.deepEqual([w.listed('prs', inner.id), w.listed('prs', outer.id)], [[1, 2], [3]]);
  });
}

scenario('a start promises only what is watched', async (w, github) => {
  const start = async (source = 'startup') => (await w.hook('SessionStart', { source })).text;

  await w.after('gh pr create -f', github.url(pull(1)));
  w.session = 's2';
  assert.match(await start('fork'), /From before the fork it has acme\/app#1;/);
  w.config(`${MONITORS_ON}prSettlement: { watchBranch: false }`);
  assert.match(await start(), /that it creates\. You/);
  w.config('monitors: { disable: pr-settlement }', w.home);
  assert.equal(await start(), '');
  w.env.TMPDIR = w.env.XDG_CACHE_HOME = w.env.XDG_STATE_HOME = w.write('a-file', '');
  assert.match(await start(), /^gdlc: Nothing is watched, .* doctor$/);
});
