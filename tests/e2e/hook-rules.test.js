import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ago, card, issue, pull, thread } from '../support/items.js';
import { ageRecord } from '../support/record.js';
import { MONITORS_ON, scenario } from '../support/world.js';

const PLANNING = 'mcp__plugin_github-sdlc-planning_github-sdlc-planning__';
const repo = { owner: 'acme', repo: 'app' };
const lifecycle = (w, more = '') => w.config(`prLifecycle: { enabled: true, ${more} }`);
const threaded = (number, more) =>
  pull(number, { reviewThreads: [thread('a'), thread('b'), thread('c', true)], ...more });

scenario(
  'the thread gate names open pull requests with open threads, in one request',
  async (w, github) => {
    w.watch(threaded(1), pull(2), threaded(3, { state: 'MERGED' }), threaded(4));
    assert.equal((await w.before('git checkout -b next')).out, '');
    lifecycle(w);
    assert.deepEqual((await w.before('git checkout -b next && git branch other')).answer, {
      hookEventName: 'PreToolUse',
      additionalContext:
        'gdlc: acme/app#1 has 2 unresolved review threads, acme/app#4 has ' +
        '2 unresolved review threads. Resolve them before starting new work.',
    });
    assert.equal(github.requests.length, 1);
    lifecycle(w, 'confirmNewWorkGate: true');
    assert.equal(
      (await w.hook('PreToolUse', { tool_name: 'EnterWorktree', tool_input: { name: 'x' } })).answer
        .permissionDecision,
      'ask',
    );
    assert.equal(
      (await w.mcp('mcp__github__create_branch', repo, {}, 'PreToolUse')).answer.permissionDecision,
      'ask',
    );
    lifecycle(w, 'gateNewWorkOnUnresolvedThreads: false');
    assert.equal((await w.before('git checkout -b next')).out, '');
  },
);

scenario(
  'an event that concerns no rule starts no net process and runs no git',
  async (w, github) => {
    w.config('packs: { monitors: true, hooks: true }\nprLifecycle: { enabled: true }');
    w.repo();
    w.watch(threaded(1));
    fs.rmSync(`${w.bin}/git`);
    w.write('bin/git', '#!/bin/sh\necho ran >&2\n', 0o755);
    for (const command of [
      'git branch -d old',
      'git worktree add ../x existing',
      'ls',
      'gh pr list',
    ]) {
      for (const { out, err } of [await w.before(command), await w.after(command)])
        assert.equal(out + err, '', command);
    }
    assert.equal(github.connections, 0);
    assert.match((await w.after('gh issue close 1')).err, /git/);
  },
);

scenario('local review reminds or asks, and several rules make one answer', async (w) => {
  lifecycle(w);
  assert.match(
    (await w.before('gh pr create -f')).answer.additionalContext,
    /"\/code-review --fix"/,
  );
  w.config(
    'prLifecycle: { confirmLocalReview: true, localReviewer: "/team:review \\" <x>" }',
    w.home,
  );
  assert.match(
    (await w.mcp('mcp__github__create_pull_request', repo, {}, 'PreToolUse')).answer
      .permissionDecisionReason,
    /"\/team:review +x"/,
  );
  w.watch(threaded(1));

  const { answer, text } = await w.before('git switch -c x && gh pr create -f');
  assert.equal(answer.permissionDecision, 'ask');
  assert.match(text, /unresolved.*\n.*local review/);
});

scenario('a Copilot review is asked for after a new pull request alone', async (w, github) => {
  const url = github.url(github.put(pull(1)));

  lifecycle(w);
  assert.match((await w.after('gh pr create -f', url)).text, /Copilot review of acme\/app#1/);
  for (const more of ['-r @copilot', '&& gh pr edit --add-reviewer @copilot'])
    assert.equal((await w.after(`gh pr create -f ${more}`, url)).out, '');
  assert.equal(
    (await w.failed('gh pr create -f', `a pull request already exists:\n${url}`)).out,
    '',
  );
  for (const [reviewers, says] of [
    [['ann', 'copilot-pull-request-reviewer[bot]'], /^$/],
    [['ann'], /Copilot review/],
  ]) {
    assert.match(
      (await w.mcp('mcp__github__create_pull_request', { ...repo, reviewers }, { url })).text,
      says,
    );
  }
  lifecycle(w, 'requireCopilotReview: false');
  assert.equal((await w.after('gh pr create -f', url)).out, '');
});

scenario("the planning server's writes are asked about, unless that is switched off", async (w) => {
  const before = (tool, input = {}) => w.mcp(tool, input, {}, 'PreToolUse');

  w.config('');
  for (const tool of (
    'create_issue update_issue add_sub_issue add_item_to_project set_field_value ' +
    'create_milestone assign_milestone create_discussion'
  ).split(' ')) {
    assert.equal((await before(PLANNING + tool)).answer.permissionDecision, 'ask');
  }
  assert.match(
    (
      await before('mcp__github-sdlc-planning__update_issue', {
        ...repo,
        number: 4,
        state: 'closed',
        body: 'long',
        labels: [],
      })
    ).text,
    /update_issue in acme\/app#4, state "closed", body, labels\.$/,
  );
  assert.equal(
    (await before(`${PLANNING}list_milestones`)).out +
      (await before('mcp__github__create_issue', repo)).out,
    '',
  );
  w.config('packs: { skipMutationConfirm: true }', w.home);
  w.config('');
  assert.equal((await before(`${PLANNING}create_issue`)).out, '');
});

scenario('In Review and the closing list share one request', async (w, github) => {
  const statuses = ['In progress', 'In review', 'Blocked', 'Done', null];
  const closingIssuesReferences = statuses.map((status, i) =>
    issue(i + 1, { projectItems: [card(status)] }),
  );
  const pr = github.put(
    pull(20, { body: 'Closes #1, #2, #8 and o/r#9.\n`Fixes #1, #10`', closingIssuesReferences }),
  );
  const { text } = await w.after('gh pr create --body-file /etc/passwd', github.url(pr));

  assert.deepEqual(text.split('\n'), [
    'gdlc: acme/app#20 closes acme/app#1, whose Status is "In progress". Set it to In Review.',
    'gdlc: Merging acme/app#20 will leave acme/app#8, "o/r"#9 open, since ' +
      'a closing keyword covers one issue. Give each its own in the body.',
  ]);
  assert.equal(github.requests.length, 1);
  github.scopes = 'repo';
  assert.match((await w.after('gh pr create -f', github.url(pr))).text, /^gdlc: Merging[^\n]*$/);
});

scenario('a move with no recent comment draws a reminder', async (w, github) => {
  const item = github.put(
    issue(1, { state: 'CLOSED', comments: [{ createdAt: ago(6) }], projectItems: [card('Done')] }),
  );
  const setState = (more) =>
    w.mcp('mcp__github__update_issue_state', {
      ...repo,
      issue_number: 1,
      state: 'closed',
      ...more,
    });
  const setField = (field, result) =>
    w.mcp(
      'mcp__github__projects_write',
      { method: 'update_project_item', item_id: 5, updated_field: field },
      { id: 5, node_id: 'CARD', ...result },
    );
  const moves = [
    () => w.after('gh issue close 1 -R acme/app'),
    () => w.after('gh issue reopen 1 -R acme/app'),
    () =>
      w.mcp('mcp__github__issue_write', {
        ...repo,
        method: 'update',
        issue_number: 1,
        state: 'closed',
      }),
    () =>
      w.after(
        'gh project item-edit --id CARD --field-id FIELD ' +
          '--project-id BOARD --single-select-option-id x',
      ),
    () => w.mcp(`${PLANNING}set_field_value`, { itemId: 'CARD', fieldId: 'FIELD' }),
    () => setState({}),
    () => setField({ id: 11, value: 'x' }),
    () => setField({ id: 12, value: 'x' }, { fields: [{ id: 12, name: 'Status' }] }),
    () =>
      w.mcp('mcp__github__projects_write', {
        method: 'update_project_items',
        updated_field: { name: 'status', value: 'Done' },
        items: [{ item_owner: 'acme', item_repo: 'app', issue_number: 1 }],
      }),
  ];

  item.projectItems[0].project.field.databaseId = 11;
  for (const other of [
    setState({ is_suggestion: true }),
    setField({ id: 12, value: 'x' }),
    setField({ id: 11, value: null }),
    setField({ name: 'Priority', value: 'x' }),
  ]) {
    assert.equal((await other).out, '');
  }
  for (const move of moves) assert.match((await move()).text, /acme\/app#1 .* no comment/);
  for (const command of [
    'gh issue close 1 -R acme/app -c why',
    'gh project item-edit --id CARD --field-id OTHER --text x',
    'gh issue reopen 1 -R acme/app || true',
  ]) {
    assert.equal((await w.after(command)).out, '', command);
  }
  item.comments.push({ createdAt: ago(4) });
  for (const move of moves) assert.equal((await move()).out, '');
});

scenario('a failure suggests a bug, once for each kind and command', async (w) => {
  const says = async (command, output) =>
    (await w.failed(command, output)).text.match(/"\w+" shows [a-z ]+/)?.[0];

  assert.equal(await says('npm test', '2 failing'), undefined);
  w.config('packs: { hooks: true }');
  assert.equal(
    await says('cd x && CI=1 npm test | tail', 'Tests: 2 failed, 3 passed'),
    '"npm" shows a failed test',
  );
  assert.equal(await says('npm run e2e', 'FAIL a.test.js'), undefined);
  assert.equal(
    await says('npm run build', 'a.ts(1,1): error TS2304'),
    '"npm" shows a compiler error',
  );
  assert.equal(
    await says('pwd && make -j$(nproc)', 'a.c:1:2: error: x'),
    '"make" shows a compiler error',
  );
  assert.equal(await says('psql', 'port 5432 failed: Connection refused'), undefined);
  assert.equal(await says('./app', 'Segmentation fault'), '"app" shows a crash');
  assert.equal(await says('grep -r FAIL log', 'FAIL x'), undefined);
  assert.equal(await says('pytest', '0 failed; no such file'), undefined);
});

scenario(
  'the tool runs when GitHub is down, refuses or hangs, and what needs no GitHub is still said',
  async (w, github) => {
    lifecycle(w, 'confirmNewWorkGate: true');
    w.watch(threaded(1));
    for (const reply of [[500, ''], [401, {}], () => {}]) {
      github.always = reply;

      const { answer, text, err } = await w.before('git checkout -b x && gh pr create -f');
      assert.equal(answer.permissionDecision, undefined);
      assert.match(text, /^gdlc: This project wants[^\n]*$/);
      assert.match(err, /localhost/);
    }
  },
);

scenario('an event is ended after 5 seconds, with its records written', async (w, github) => {
  const stuck = w.spawn('gdlc-hook', [], { input: null });

  w.config(MONITORS_ON);
  github.always = () => {};
  await w.after('gh pr create -f', github.url(pull(1)));
  assert.deepEqual(w.listed('prs'), [1]);
  assert.deepEqual([(await stuck.done).status, stuck.out], [0, '']);
  assert.match(stuck.err, /5 s/);
});

scenario('after one wait on a hung GitHub, it is left alone for 5 minutes', async (w, github) => {
  const gate = () => w.before('git checkout -b x');

  lifecycle(w);
  w.watch(threaded(1));
  github.always = () => {};
  await gate();
  github.always = undefined;

  const { connections } = github;
  const { out, err } = await gate();
  assert.deepEqual([out, github.connections], ['', connections]);
  assert.match(err, /not asked for 5 minutes/);
  ageRecord(w, 301000);
  assert.match((await gate()).text, /unresolved/);
});
