import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, issue, pull } from '../support/items.js';
import { BIN, MONITORS_ON, scenario } from '../support/world.js';

const PLANNING = 'mcp__plugin_github-sdlc-planning_github-sdlc-planning__';
const repo = { owner: 'acme', repo: 'app' };
const active = (w) => JSON.parse(w.scratch(w.activeFile()));

scenario('what the hook records, the monitor watches', async (w, github) => {
  await w.after(
    'git push -u origin HEAD && gh pr create --fill',
    `remote: https://${github.host}/acme/app/pull/new/x\n` +
      `${github.url(github.put(pull(7, failing())))}\n`,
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

scenario(
  'what gh creates by other commands, or behind a wrapper, is recorded',
  async (w, github) => {
    const [pr, bug] = [(n) => github.url(pull(n)), (n) => github.url(issue(n))];
    const reply = (url, space) =>
      JSON.stringify({ body: `after ${pr(90)} and ${bug(90)}`, html_url: url }, null, space);
    const mutation = 'query=mutation { createPullRequest (input: {}) { pullRequest { url } } }';

    w.repo();
    for (const [command, output] of [
      ['gh pr revert 90 -t undo', pr(1)],
      ['gh api repos/acme/app/pulls -f title=x -f head=y', reply(pr(2))],
      ['gh api -X post "/repos/$R/pulls" --input pr.json --jq .html_url', pr(3)],
      [`gh api graphql -f '${mutation}'`, JSON.stringify({ pullRequest: { url: pr(4) } })],
      ['op run --env-file .env -- gh pr create -f', pr(5)],
      ['env -C .. gh pr create -f', pr(6)],
      ['gh stack submit --auto', `PR #6 (${pr(6)}) is up to date\nCreated PR #7 (${pr(7)})`],
      ['gh stack submit --auto', '✓ Created PR #8 for a\n✓ Created PR #9 for b'],
      ['gh stack submit', 'PR #9 for b is up to date'],
      ["gh api 'repos/{owner}/{repo}/issues' -F title=x", reply(bug(10), 2)],
      ['gh api repos/acme/app/pulls', reply(pr(91))],
      ['gh api -X GET repos/acme/app/issues -f state=open', reply(bug(91))],
      ['gh api repos/acme/app/issues/91/comments -f body=x', reply(`${bug(91)}#issuecomment-1`)],
      ['man gh pr create', pr(92)],
    ]) {
      assert.equal((await w.after(command, output)).out, '', command);
    }
    assert.deepEqual([w.listed('prs'), w.listed('issues')], [[1, 2, 3, 4, 5, 6, 7, 8, 9], [10]]);
  },
);

scenario(
  'an unknown command that may have created draws one reminder, which runs',
  async (w, github) => {
    const pr = (n) => github.url(pull(n));
    const cases = [
      ['gs branch submit --fill', `INF #1: ${pr(1)} is ready`],
      ['./scripts/open-pr.sh', `see ${pr(2)} now`],
      ['git town propose', `see ${pr(3)} now`],
      ['python3 tools/go.py', `working\n${pr(4)}\n`],
      ['make it', `Opened ${pr(5)}\ndone`],
      ['f() { gh pr create; }; f', pr(6)],
      ['curl -d @pr.json "$API/repos/acme/app/pulls"', `{"html_url":"${pr(7)}"}`],
      ['gh api graphql -F query=@m', `{"data":{"createPullRequest":{"url":"${pr(8)}"}}}`],
      ['gh my-alias', github.url(issue(9))],
      ['./scripts/open-pr.sh fix-lint', pr(10)],
      ['gs branch submit --branch fix-tests', pr(11)],
      ['source ./pr.sh', pr(12)],
    ];

    for (const [command, output] of cases) {
      const { text } = await w.after(command, output);

      assert.match(text, /^gdlc: If that command created acme\/app#\d+,[^\n]*$/, command);
      assert.equal((await w.after(command, output)).out, '', command);
      await w.spawn('/bin/sh', ['-c', text.match(/running: (.*)/)[1]]).done;
    }
    assert.deepEqual(
      [w.listed('prs'), w.listed('issues'), active(w)],
      [[1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12], [9], null],
    );
  },
);

scenario(
  'reading, a mention in passing and what is decided draw no reminder',
  async (w, github) => {
    const url = github.url(pull(1));

    await w.after('gh pr create -f', github.url(pull(2)));
    await w.spawn('gdlc-hook', ['untrack', 'acme/app#3']).done;
    for (const [command, output = `Created ${url}\n${url}`] of [
      ['gh pr list --json url | jq -r .[].url'],
      ['gh pr list --json url -q .[].url | column -t'],
      ['gh pr list --json url -q .[].url | while read u; do echo $u; done'],
      ['source .venv/bin/activate && gh pr view --json url -q .url'],
      ['npm test create'],
      ['cat NOTES.md'],
      ['git log -3 new-pr'],
      ['git diff new-pr'],
      ['git pull'],
      ['gt log short'],
      ['hub pr list'],
      ['npm test'],
      ['curl -s https://example.test/repos/acme/app/pulls'],
      [`./ship.sh ${url}`],
      ['cargo build', `warning: deprecated, see ${url}\nFinished`],
      ['gt submit', [2, 3].map((n) => github.url(pull(n))).join('\n')],
      ['gt submit', 'https://unknown.example/acme/app/pull/1'],
      ['./pr.sh', Array.from({ length: 30 }, (_, i) => github.url(pull(i + 1))).join('\n')],
    ]) {
      assert.equal((await w.after(command, output)).out, '', command);
    }
  },
);

scenario('a create in an event that is too large to read draws the reminder', async (w) => {
  const huge = 'x'.repeat(17 << 20);

  assert.match((await w.after('make && gh pr create -f', huge)).text, /gdlc-hook track URL/);
  assert.equal((await w.after('make', huge)).out, '');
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

for (const [name, spoil] of Object.entries({
  'does not parse': (w) => w.config('packs: { monitors: true'),
  'may be written by anyone': (w) => fs.chmodSync(w.config(MONITORS_ON), 0o777),
  'is misnamed': (w) =>
    fs.renameSync(w.config(MONITORS_ON), `${w.project}/.config/gdlc/config.yaml`),
})) {
  scenario(`what a new session opens while the config ${name} is watched later`, async (w) => {
    spoil(w);
    await w.hook('SessionStart', { source: 'startup' });
    await w.after('gh pr create -f', w.github.url(w.github.put(pull(1, failing()))));
    await w.once();
    assert.equal(w.github.connections, 0);
    fs.rmSync(`${w.project}/.config`, { recursive: true });
    w.config(MONITORS_ON);
    assert.match((await w.once()).out, /acme\/app#1 has 1 failing/);
  });
}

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
    'watching pull request acme/app#1\nwatching the active ' +
      'issue acme/app#2\nwatching pull request acme/app#3\n',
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

scenario('track and untrack take a number, -R and --mine, as gh does', async (w, github) => {
  const run = (args, env) => w.spawn('gdlc-hook', args.split(' '), { env }).done;
  const elsewhere = { repository: { nameWithOwner: 'acme/lib' }, headRepository: null };

  github.put(pull(1), pull(2), pull(3, { viewerDidAuthor: false }), pull(4, elsewhere));
  w.point();
  assert.match((await run('track 1')).err, /no remote on a configured host; give -R/);
  w.repo();
  for (const [args, out, env] of [
    ['track #3', 'watching pull request acme/app#3'],
    ['track 1 --mine', 'watching pull request acme/app#1\nwatching pull request acme/app#2'],
    ['track -R acme/lib 4', 'watching pull request acme/lib#4'],
    ['untrack 4', 'no longer watching acme/lib#4', { GH_REPO: 'acme/lib' }],
    ['track --mine --repo=acme/none', 'you have no open pull request in acme/none'],
    ['untrack --mine', 'no longer watching acme/app#1\nno longer watching acme/app#2'],
  ])
    assert.deepEqual(await run(args, env), { status: 0, signal: null, out: `${out}\n`, err: '' });
  assert.deepEqual(w.listed('prs'), [3]);
  for (const args of ['track -R', 'track -R acme 1', 'track 0', 'untrack --no-start 1'])
    assert.equal((await run(args)).status, 2, args);
  assert.match((await run('track 1 --mien')).err, /no flag '--mien'/);
  github.always = () => [500, ''];
  assert.equal((await run('track --mine')).status, 1);
});

scenario("track never falls to a neighbour's session", async (w, github) => {
  const url = github.url(github.put(pull(1)));
  const track = async (options) =>
    (await w.spawn('gdlc-hook', ['track', url], options).done).status;
  const env = { CLAUDE_PID: '71', CLAUDE_CODE_SESSION_ID: 's1' };

  w.repo();
  w.git('worktree add trees/other');
  await w.hook('SessionStart', { source: 'startup' }, { env });
  for (const options of [
    { env: { CODEX_SESSION_ID: 'x' } },
    { env: { CLAUDE_PID: '72' } },
    { env: { ...env, COPILOT_AGENT_SESSION_ID: 'inner' } },
    { cwd: `${w.project}/trees/other` },
    { cwd: w.home },
  ])
    assert.equal(await track(options), 1, JSON.stringify(options));
  assert.deepEqual(w.listed('prs'), []);
  assert.equal(await track({ cwd: w.folder('home/project/src') }), 0);
  w.loop(undefined, { env });
  await w.cycles(1);
  await w.hook('SessionStart', { source: 'startup', session_id: 's2' });
  assert.deepEqual([await track(), await track({ env })], [1, 0]);
});
