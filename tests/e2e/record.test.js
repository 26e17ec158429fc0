import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, issue, pull } from '../support/items.js';
import { BIN, scenario } from '../support/world.js';

const PLANNING = 'mcp__plugin_github-sdlc-planning_github-sdlc-planning__';
const repo = { owner: 'acme', repo: 'app' };
const active = (w) => JSON.parse(w.scratch(w.activeFile()));

scenario('what the hook records, the monitor watches', async (w, github) => {
  await w.after(
    'git push -u origin HEAD && gh pr create --fill',
    `remote: https://${github.host}/acme/app/pull/new/x\n${github.url(github.put(pull(7, failing())))}\n`,
  );
  assert.deepEqual(JSON.parse(w.scratch('gdlc-session-prs/s1.jsonl')), {
    ...repo,
    pullNumber: 7,
    host: github.host,
  });
  assert.match((await w.once()).out, /acme\/app#7 has 1 failing/);
});

scenario('a pull request is recorded from each shape of result', async (w, github) => {
  const url = (n) => github.url(pull(n));

  await w.after('gh pr create -f', 'cut…', {
    response: { gitOperation: { pr: { number: 1, url: url(1), action: 'created' } } },
  });
  await w.failed(
    'gh pr create -f',
    `a pull request for branch "x" into branch "main" already exists:\n${url(2)}`,
  );
  await w.failed('gh pr create -l nope', `${url(3)}\ncould not add label`);
  await w.mcp('mcp__github__create_pull_request', repo, { id: '1', url: url(4) });
  await w.mcp('mcp__x__create_pull_request', repo, {
    number: 5,
    url: 'https://api.example/repos/acme/app/pulls/5',
  });
  await w.hook('PostToolUse', {
    tool_name: 'mcp__x__create_pull_request',
    tool_input: repo,
    tool_response: `Created ${url(6)}.`,
  });
  await w.after('for b in a b; do gh pr create -f -H $b; done', `${url(7)}\n${url(8)}`);
  await w.after('gh pr list --json url -q .[].url; gh pr create -f', `${url(90)}\n${url(9)}`);
  await w.after('u=$(gh pr create -f) && echo "made $u"', `made ${url(10)}`);
  await w.after('gh pr create -f', url(10));
  assert.deepEqual(w.listed('prs'), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});

scenario("a create's URL is told from those that other commands print", async (w, github) => {
  const [url, pr] = [(n) => github.url(issue(n)), (n) => github.url(pull(n))];

  await w.after(
    'U=$(gh issue create -t a -b b) && echo "Created $U" && gh issue edit 90 -b x',
    `Created ${url(1)}\n${url(90)}`,
  );
  await w.after(
    'gh issue create -b "$(cat <<E\nx\nE\n)" && gh issue create -b y && gh issue edit 90 -b x',
    [2, 3, 90].map(url).join('\n'),
  );
  await w.after(
    'A=$(gh issue create); echo "A: $A"; B=$(gh issue create); echo "B: $B"',
    `A: ${url(4)}\nB: ${url(5)}`,
  );
  assert.deepEqual(w.listed('issues'), [1, 2, 3, 4, 5]);
  await w.failed('gh pr list --json url -q .[].url; gh pr create -f', `${pr(90)}\nno commits`);
  await w.failed(
    'P=$(gh pr create -f) && echo "Opened $P" && gh pr checks "$P" --watch',
    `Opened ${pr(1)}\nlint fail`,
  );
  await w.after('direnv exec . gh pr create -f', pr(2), {
    response: { gitOperation: { pr: { url: pr(2), action: 'created' } } },
  });
  await w.after('gh pr create -f && gh pr checks 3', pr(3));
  assert.deepEqual(w.listed('prs'), [1, 2, 3]);
});

scenario(
  'an issue is not active where gh issue develop failed or may not have run',
  async (w, github) => {
    const develop = (number) => `gh issue develop ${number} -R acme/app`;

    await w.after(`${develop(1)} 2>&1 | tail -5`, 'GraphQL: Resource not accessible');
    await w.after(`git switch -q x || ${develop(1)}`);
    await w.after(`if false; then ${develop(1)}; fi`);
    await w.after(`sleep 9 && ${develop(1)}`, '', { response: { interrupted: true } });
    await w.failed(`npm test && ${develop(1)}`, 'FAIL src/tree/node.test.js');
    assert.equal(active(w), null);
    await w.failed(
      `${develop(2)} && ${develop(3)}`,
      `${github.host}/acme/app/tree/2-fix\nGraphQL: not found`,
    );
    assert.equal(active(w).number, 2);
    await w.after(`${develop(4)} >/dev/null && git status`, 'On branch 4-fix');
    assert.equal(active(w).number, 4);
  },
);

scenario('a cd that has already moved the event is not taken for the start', async (w, github) => {
  const ended = (command, stdout) =>
    w.hook('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command },
      tool_response: { stdout },
    });

  w.repo();
  await ended('gh issue develop 1 && cd project', '');
  await ended('cd .. && gh issue develop 1', '');
  assert.equal(active(w), null);
  await ended('gh issue develop 1 && cd project', `https://${github.host}/acme/lib/tree/1-fix`);
  assert.deepEqual(active(w), { owner: 'acme', repo: 'lib', number: 1, host: github.host });
});

scenario('what only mentions or shows a pull request records nothing', async (w, github) => {
  const url = github.url(pull(1));

  for (const command of [
    'echo "gh pr create"',
    'gh pr view 1',
    'gh pr create --dry-run',
    'gh pr create -w',
    'cat <<EOF\ngh pr create\nEOF',
    '# gh pr create',
  ]) {
    assert.equal((await w.after(command, url)).out, '', command);
  }
  await w.failed('gh pr create -f', `see ${url} for why`);
  await w.before('gh pr create -f');
  assert.deepEqual([w.listed('prs'), github.connections], [[], 0]);
});

scenario('a create that shows no URL draws a reminder with our full path', async (w) => {
  for (const command of ['gh pr create -f &', 'gh issue create -t x -b y >/dev/null'])
    assert.ok((await w.after(command)).text.includes(`${BIN}/gdlc-hook track `));
  assert.equal((await w.mcp('mcp__tracker__create_issue', { team: 'x' }, { id: 'ENG-1' })).out, '');
});

scenario('created issues are recorded', async (w, github) => {
  await w.after(
    'gh issue create -t x -b y',
    `Creating issue in acme/app\n\n${github.url(issue(1))}`,
  );
  await w.mcp(
    'mcp__github__issue_write',
    { ...repo, method: 'create' },
    { url: github.url(issue(2)) },
  );
  await w.mcp(`${PLANNING}create_issue`, repo, { number: 3 });
  await w.mcp(
    'mcp__github__issue_write',
    { ...repo, method: 'update', issue_number: 4 },
    { url: github.url(issue(4)) },
  );
  assert.deepEqual([w.listed('issues'), active(w)], [[1, 2, 3], null]);
});

scenario('the active issue is in the repository that gh would choose', async (w, github) => {
  const other = w.folder('other');

  w.repo();
  w.git('init', other);
  w.git('remote add origin git@localhost:fork/lib.git', other);
  w.git('remote add upstream https://user:secret@localhost/up/lib', other);
  for (const [command, name] of [
    ['gh issue develop 1 -c', 'acme/app#1'],
    ['gh issue develop -n x "#2" --repo=o/r', 'o/r#2'],
    ['GH_REPO=e/v gh issue develop 3', 'e/v#3'],
    [`cd ${other} && gh issue develop 4`, 'up/lib#4'],
    [`(cd ${other}); gh issue develop 5`, 'acme/app#5'],
    [`gh issue develop ${github.url(issue(6, {}, 'u/rl'))}`, 'u/rl#6'],
    ['gh issue develop --list 7', 'u/rl#6'],
    ['cd $X && gh issue develop 8', 'u/rl#6'],
    ['gh issue develop 9 -R $R', 'u/rl#6'],
  ]) {
    await w.after(command);

    const { owner, repo: repoName, number, host } = active(w);
    assert.deepEqual([`${owner}/${repoName}#${number}`, host], [name, github.host], command);
  }
  await w.hook('PostToolUse', {
    cwd: w.folder('home/project/sub'),
    tool_name: 'Bash',
    tool_input: { command: 'gh issue develop 10' },
  });
  assert.equal(active(w).number, 10);
});

scenario('the planning server makes an issue active, unless it closes it', async (w) => {
  await w.mcp(`${PLANNING}update_issue`, { ...repo, number: 1 });
  await w.mcp(`${PLANNING}update_issue`, { ...repo, number: 2, state: 'closed' });
  await w.mcp('mcp__github__update_issue', { ...repo, issue_number: 3 });
  assert.deepEqual(active(w), { ...repo, number: 1 });
  await w.mcp(`${PLANNING}add_sub_issue`, {
    ...repo,
    parentNumber: 1,
    childNumber: 4,
    childRepo: 'lib',
  });
  assert.deepEqual(active(w), { owner: 'acme', repo: 'lib', number: 4 });
});

scenario('with nothing switched on, only the pointers are written', async (w, github) => {
  w.config('');
  assert.equal(
    (await w.after('gh pr create -f; gh issue develop 1 -R a/b', github.url(pull(1)))).out,
    '',
  );
  for (const source of ['startup', 'clear', 'fork', 'resume']) {
    const { out, err } = await w.hook('SessionStart', { session_id: source, source });
    assert.equal(out + err, '');
  }
  await w.after('git switch -c x && git push');
  assert.deepEqual([fs.readdirSync(w.tmp), github.connections], [['gdlc-session-pointer'], 0]);
  assert.deepEqual(fs.readdirSync(w.home), ['project']);
});

scenario('--track-only records and does nothing else', async (w, github) => {
  w.config('packs: { monitors: true }\nprLifecycle: { enabled: true }');
  assert.equal(
    (await w.after('gh pr create -f', github.url(pull(1)), { args: ['--track-only'] })).out,
    '',
  );
  assert.deepEqual([w.listed('prs'), github.connections], [[1], 0]);
});

scenario('bad input gets a line on stderr, exit 0, and untouched scratch', async (w) => {
  for (const input of [
    '',
    '{"session_id":',
    '[]',
    '{}',
    w.event('Stop', { session_id: '' }),
    w.event('Stop', { cwd: 'relative' }),
    w.event('Stop', { pad: 'x'.repeat(16 << 20) }),
    '['.repeat(1000),
  ]) {
    const { status, out, err } = await w.spawn('gdlc-hook', [], { input }).done;
    assert.deepEqual(
      [status, out, err.split('\n').length, fs.readdirSync(w.tmp)],
      [0, '', 2, []],
      input.slice(0, 50),
    );
  }
  assert.equal((await w.spawn('gdlc-hook', ['--typo']).done).status, 1);
});

scenario(
  'output that was cut inside an emoji, or holds a NUL, is still read',
  async (w, github) => {
    await w.after('gh pr create -f', `\0\n${github.url(pull(1))}\n\ud83d`);
    assert.deepEqual(w.listed('prs'), [1]);
  },
);

scenario('track and untrack', async (w, github) => {
  const run = (args) => w.spawn('gdlc-hook', args.split(' ')).done;

  github.put(pull(1), issue(2));
  assert.match((await run('track acme/app#1')).err, /no session/);
  w.point();
  assert.equal(
    (await run(`track acme/app#1 acme/app#2 ${github.url(pull(3))}`)).out,
    'watching pull request acme/app#1\nwatching the active issue acme/app#2\nwatching pull request acme/app#3\n',
  );
  assert.deepEqual([w.listed('prs'), w.listed('issues'), active(w).number], [[1, 3], [2], 2]);
  assert.equal(
    (await run(`track --no-start ${github.url(issue(4))}`)).out,
    'watching issue acme/app#4\n',
  );
  assert.deepEqual([w.listed('issues'), active(w).number], [[2, 4], 2]);
  assert.equal((await run('untrack acme/app#4 acme/app#1 acme/app#2 acme/app#9')).status, 0);
  assert.deepEqual([w.listed('prs'), w.listed('issues'), active(w)], [[3], [], null]);
  assert.deepEqual(
    await Promise.all(
      ['track acme/app#9', 'track nonsense', 'track'].map(async (args) => (await run(args)).status),
    ),
    [1, 2, 2],
  );
});
