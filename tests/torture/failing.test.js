import assert from 'node:assert/strict';
import fs from 'node:fs';
import { aid } from '../support/aids.js';
import { bug, card, failing, issue, pull, thread } from '../support/items.js';
import { BOARD, scenario } from '../support/world.js';
import { progress } from './progress.js';
import { assertWhole } from './whole.js';

// With the arguments 2 4, this process takes the second of every four calls.
const [share = 1, shares = 1] = process.argv.slice(2).map(Number);

// Runs once for each fallible call. judge sees each result, and reset undoes what the run did.
async function failEach(w, t, program, args, options, judge, reset) {
  const counts = {};
  const faults = [];

  async function run(doomed) {
    const file = w.write(
      'tally',
      Buffer.from(new Int32Array([0, doomed, 0, 0, 0, 0, 0, 0]).buffer),
    );
    const result = await w.spawn(aid(program), args, { ...options, env: { FAILING: file } }).done;
    const tally = fs.readFileSync(file);
    const call = tally.toString('latin1', 8).replace(/\0+/, '');

    try {
      assert.equal(result.signal, null);
      assert.doesNotMatch(result.err, /was ended: (?!Killed)/);
      assertWhole(w);
      await judge(result);
    } catch (error) {
      faults.push(`call ${doomed}, ${call}: ${error.message} ${JSON.stringify(result)}`);
    }
    reset();
    w.github.requests = [];
    if (call !== '') counts[call] = (counts[call] ?? 0) + 1;
    return tally.readInt32LE(0);
  }

  // The number of calls varies a little from run to run, so one short run is not the end.
  const total = await run(0);
  const show = progress(`${program}, share ${share} of ${shares}`, total);

  assert.deepEqual(faults, []);
  for (let doomed = share; (await run(doomed)) >= doomed || doomed < total; doomed += shares)
    show(doomed);
  t.diagnostic(
    `${Object.values(counts).reduce((a, b) => a + b)} calls failed: ${JSON.stringify(counts)}`,
  );
  assert.equal(faults.length, 0, faults.slice(0, 20).join('\n'));
  assert.ok((counts.malloc ?? 0) + counts.realloc > 100 / shares && counts.write > 10 / shares);
}

const options = { crashes: true, timeout: 3000000 };

scenario(
  'each fallible call of a cycle fails once: no crash, no wrong nudge, no silence, no loss',
  async (w, _, t) => {
    const findings = ({ out }) => out.match(/(?<=#)\d (has \d|is \w+|has \w+)/g) ?? [];
    const all = ['1 has 1', '2 has 1', '4 has uncommitted', '4 is being', '3 is a'];
    const args = 'run --once --stale-after 0s';

    w.config(`packs: { monitors: true }\n${BOARD}`);
    w.repo();
    w.write('home/project/new', '');
    w.watch(pull(1, failing()), pull(2, { reviewThreads: [thread('a')] }), issue(3, bug()));
    w.activate(issue(4, { projectItems: [card('Todo')] }));
    w.env.SSL_CERT_DIR = w.folder('no-more-roots');

    const judge = async (result) => {
      const told = findings(result);

      assert.ok(
        told.every((finding) => all.includes(finding)),
        'a wrong nudge',
      );
      if (told.length === all.length) return;
      assert.notEqual(result.err, '', 'silence');
      assert.deepEqual(new Set([...told, ...findings(await w.monitor(args))]), new Set(all));
    };
    const reset = () => {
      for (const told of [`${w.tmp}/gdlc-monitor-scratch`, w.ledger])
        fs.rmSync(told, { recursive: true, force: true });
    };
    await failEach(w, t, 'failing-monitor', args.split(' '), {}, judge, reset);
  },
  options,
);

scenario(
  'each fallible call of an event fails once: exit 0, and no wrong write',
  async (w, github, t) => {
    const command = 'gh issue develop 2 -R acme/app && gh pr create -f';
    const input = w.event('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command },
      tool_response: { stdout: github.url(github.put(pull(1))) },
    });
    const work = github.put(issue(2, { projectItems: [card('Todo')] }));

    w.config(BOARD);
    w.config('packs: { monitors: true, setInProgress: true }', w.home);
    w.env.SSL_CERT_DIR = w.folder('no-more-roots');

    const judge = (result) => {
      const { status } = work.projectItems[0];

      assert.equal(result.status, 0);
      assert.ok(
        result.err !== '' || (w.listed('prs').length === 1 && status === 'In progress'),
        'silence',
      );
      assert.ok(
        github.mutations.length <= 1 && ['Todo', 'In progress'].includes(status),
        'a wrong write',
      );
    };
    const reset = () => {
      work.projectItems[0].status = 'Todo';
      fs.rmSync(`${w.home}/.local`, { recursive: true, force: true });
      for (const folder of fs.readdirSync(w.tmp))
        fs.rmSync(`${w.tmp}/${folder}`, { recursive: true });
    };
    await failEach(w, t, 'failing-hook', [], { input }, judge, reset);
  },
  options,
);

scenario(
  'each fallible call in resolving an SSH alias fails once: no name goes to the wrong host',
  async (w, github, t) => {
    w.repo('git@internal:deals/secret.git');
    w.git('switch -c secret');
    w.push();
    w.write('home/.ssh/config', 'Include config.d/*\nHost *\n  HostName localhost\n');
    w.write('home/.ssh/config.d/a', 'Host internal\n  HostName gitlab.localhost\n');

    const judge = () => assert.equal(github.requests.length, 0, 'a name was sent');
    await failEach(w, t, 'failing-monitor', ['check'], {}, judge, () => {});
    w.write('home/.ssh/config.d/a', '');
    await w.monitor('check');
    assert.match(JSON.stringify(github.requests), /secret/);
  },
  options,
);
