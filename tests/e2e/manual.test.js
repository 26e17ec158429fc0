// The examples of the README and the guide are run, and what the pages point to must be there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { MACHINE } from '../support/aids.js';
import { ago, asked, bot, check, pull, remark, thread, user } from '../support/items.js';
import { failedLog, serveLogs } from '../support/logs.js';
import { past } from '../support/past.js';
import { BIN, TOP, scenario, until } from '../support/world.js';

const read = (file) => fs.readFileSync(path.resolve(TOP, file), 'utf8');
const list = (folder) => fs.readdirSync(path.resolve(TOP, folder));
const FENCE = /^ *```(\w*)\n([^]*?)^ *```$/gm;
const blocks = (text, wanted) =>
  [...text.matchAll(FENCE)].filter(([, kind]) => kind === wanted).map(([, , body]) => body);

const PAGES = list('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const SKILLS = ['configure-gdlc', 'milestone-triage', 'settle-pr', 'triage'];
const { version } = JSON.parse(read('dist/plugin/.claude-plugin/plugin.json'));
const ARCHIVE = `${TOP}/dist/gdlc-monitor-${version}-linux-${MACHINE}.tar.gz`;

// The pages show an installed copy, github.com, and an age of 4 s.
const asInManual = (text) =>
  text
    .replaceAll(fs.realpathSync(BIN), '/home/me/.local/share/gdlc-monitor/libexec')
    .replace(/\S*gdlc-test-\w+\/home/g, '/home/me')
    .replace(/localhost(:\d+)?/g, 'github.com')
    .replace(/ \d+s$/gm, ' 4s');

function shell(w, script, { env, ...options } = {}) {
  const PATH = `${w.bin}:/usr/bin:/bin`;
  return w.spawn('/bin/sh', ['-ec', script], { env: { PATH, ...env }, ...options }).done;
}

test("the README's story is the demo's, and the demo ends with a sweep", () => {
  const demo = asInManual(execFileSync(process.execPath, [`${TOP}/tests/demo.js`]).toString());
  const steps = demo.trimEnd().split('\n\n');

  assert.equal(`${steps.slice(1, 6).join('\n\n')}\n`, blocks(read('README.md'), 'text')[0]);
  assert.match(steps.at(-1), /\n\$ gdlc-monitor sweep [^]*\n4 items: /);
});

test('the picture is what sweep --watch draws', () => {
  const drawn = execFileSync(process.execPath, [`${TOP}/tests/picture.js`]).toString();

  assert.equal(drawn, read('docs/watch.svg'), 'run node tests/picture.js >docs/watch.svg');
});

scenario("the README's three commands lead to a first nudge", async (w, github) => {
  const [start] = blocks(read('README.md'), 'sh');
  const plugin = `${w.home}/.local/share/gdlc-monitor`;

  assert.equal(blocks(read('docs/install.md'), 'sh')[0], start);
  w.repo();
  fs.rmSync(`${w.project}/.config`, { recursive: true });
  fs.symlinkSync(ARCHIVE, `${w.folder('home/Downloads')}/${path.basename(ARCHIVE)}`);
  w.write('bin/claude', '#!/bin/sh\n', 0o755); // make test-host has the real one

  const { status, out, err } = await shell(w, start);
  const market = JSON.parse(read(`${plugin}/.claude-plugin/marketplace.json`));

  assert.equal(status, 0, out + err);
  assert.ok(out.includes(`plugin marketplace add ${plugin}`), out);
  assert.ok(out.includes(`plugin install ${market.plugins[0].name}@${market.name}`), out);
  await w.after('gh pr create --fill', github.url(github.put(pull(7))));
  assert.match((await shell(w, `${plugin}/libexec/gdlc-monitor run --once`)).out, /merge it/);
});

scenario("the commands of the user's pages print what they show", async (w, github) => {
  const unreviewed = { reviewDecision: 'REVIEW_REQUIRED', mergeStateStatus: 'BLOCKED' };
  const first = github.put(pull(7, { ...unreviewed, checks: [check('lint', null)] }));
  const second = github.put(
    pull(9, { ...unreviewed, ...asked(user('reviewer')), updatedAt: ago(10) }),
  );
  const lint = { steps: [{ name: 'Run the linter', conclusion: 'FAILURE' }], databaseId: 4200 };
  // What has happened by the time that each section begins.
  const scenes = {
    'What is watched': () => w.after('gh pr create --fill', github.url(first)),
    'Reading a nudge': async () => {
      await until(async () => (await w.monitor('status')).out.includes('a review'));
      first.checks = [check('lint', 'FAILURE', lint)];
      await until(async () => monitor.out && (await w.told()).includes('ci-failed'));
    },
    'Looking wider': () => ([first.updatedAt, second.updatedAt] = [ago(5), ago(40)]),
    'Quietening a check': () =>
      second.checks.push(check('codecov/patch', 'FAILURE', { isRequired: false })),
    'Why no nudge came': () => (github.token = 'another'),
  };
  const kinds = {
    text: (shown) => assert.equal(asInManual(monitor.out), shown),
    async yaml(shown) {
      w.config(shown, w.home);
      assert.doesNotMatch((await w.monitor('doctor')).out, /^(warn|fail) +config/m);
    },
    sh: () => {}, // replay.test.js records a case
    async console(shown) {
      let printed = '';

      for (const [line, command] of shown.matchAll(/^\$ (.*)\n/gm)) {
        const { out, err } = await shell(w, command);
        printed += line + out + err;
      }
      assert.equal(asInManual(printed), shown);
    },
  };

  past(github, (at) => ({ mergedBy: bot('mergify'), comments: [remark('ci-helper', at - 1)] }));
  await serveLogs(github, { 4200: failedLog("src/cart.c:31:9: error: unused variable 'total'") });
  // The guide's reader has logged in with gh.
  w.write('home/.config/gh/hosts.yml', `"${github.host}": { oauth_token: ${github.token} }`, 0o600);
  delete w.env.GH_ENTERPRISE_TOKEN;
  w.repo();
  for (const program of ['gdlc-monitor', 'gdlc-hook'])
    fs.symlinkSync(`${BIN}/${program}`, `${w.bin}/${program}`);

  const monitor = w.loop('--interval 100ms');
  const pages = ['guide', 'teams', 'troubleshooting'].map((name) => read(`docs/${name}.md`));

  for (const section of pages.join('').split(/^##? /m)) {
    const [heading] = section.split('\n');

    await scenes[heading]?.();
    delete scenes[heading];
    for (const [, kind, shown] of section.matchAll(FENCE)) await kinds[kind](shown);
  }
  assert.deepEqual(scenes, {});
});

test('the tables of nudges have each kind and step of the table of reasons, and no other', () => {
  const expand = ['-E', '-P', '-xc', '-DREASON(id,...)=@ __VA_ARGS__', 'src/rules/reasons.inc'];
  const reasons = execFileSync('cc', expand, { cwd: TOP })
    .toString()
    .split('@')
    .slice(1)
    .map((row) => row.match(/("[^"]*"|[^,"])+/g).map((column) => column.trim()))
    .filter(([, , , , , when]) => when !== 'NEVER_TOLD')
    .map(([kind, , , , , , , , step]) => [JSON.parse(kind), step !== 'NULL' && JSON.parse(step)]);
  const pages = read('docs/gates.md') + read('docs/issues.md');
  // A step in italics is one that a gate words.
  const rows = [...pages.matchAll(/ \| `([a-z-]+)` \| (.*) \|$/gm)].map(([, kind, step]) => [
    kind,
    !step.startsWith('*') && step,
  ]);
  const lacking = (all, from) =>
    all.filter(([kind, step]) => !from.some(([k, s]) => k === kind && (!step || s === step)));

  assert.ok(reasons.length > 50);
  assert.deepEqual(lacking(reasons, rows), []);
  assert.deepEqual(lacking(rows, reasons), []);
});

test('the manual pages and the completions have no flag that --help lacks', () => {
  const help = ['gdlc-monitor', 'gdlc-hook'].map((name) =>
    execFileSync(`${BIN}/${name}`, ['--help']),
  );
  const known = help.join().match(/(?<=--)[a-z-]+/g);
  const patterns = {
    'docs/man/gdlc-monitor.1': /(?<=Fl -)[a-z-]+/g,
    'docs/man/gdlc-hook.1': /(?<=Fl -)[a-z-]+/g,
    'dist/completions/gdlc.bash': /(?<=--)[a-z][a-z-]+/g,
  };

  // completions.test.js shows that the shells agree, and release.test.js that no page lacks a flag.
  for (const [file, pattern] of Object.entries(patterns)) {
    const flags = read(file).match(pattern);

    assert.deepEqual([file, flags.filter((flag) => !known.includes(flag))], [file, []]);
  }
});

test('the page of settings has each key in its defaults', () => {
  const keys = read('src/config/config_keys.c').match(/(?<=\{ SECTION_\w+, ")\w+/g);
  const shown = blocks(read('docs/configuration.md'), 'yaml').join('');

  assert.deepEqual(shown.match(/(?<=^ {2})\w+/gm).sort(), keys.sort());
});

scenario('the page of commands names every member of their JSON', async (w) => {
  const page = read('docs/commands.md');
  const annotations = [{ path: 'a.c', message: 'Unused.', location: { start: { line: 3 } } }];
  const members = new Set();

  w.watch(
    pull(7, {
      checks: [check('lint', 'FAILURE', { annotations })],
      reviewThreads: [thread('a.c', false, remark('reviewer'))],
      latestOpinionatedReviews: [remark('reviewer', 5, { state: 'CHANGES_REQUESTED' })],
    }),
    pull(8, { mergeStateStatus: 'BEHIND' }),
  );
  await w.once();
  for (const command of ['status', 'check', 'show', 'sweep --mine', 'doctor']) {
    const { out } = await w.monitor(`${command} --json`);

    JSON.parse(out, (name, value) => members.add(name) && value);
  }

  const isNamed = (name) => /^\d*$/.test(name) || new RegExp(`[\`"]${name}[\`"]`).test(page);

  for (const name of ['told', 'level', 'resolve', 'rerequest', 'purpose', 'waitedSeconds'])
    assert.ok(members.has(name), name);
  assert.deepEqual(
    [...members].filter((name) => !isNamed(name)),
    [],
  );
});

scenario('the archive has each skill, and the commands that they give run', async (w, github) => {
  const plugin = `${w.top}/a place/gdlc-monitor`;

  execFileSync('tar', ['-xf', ARCHIVE, '-C', w.folder('a place')]);
  github.put(pull(7));
  github.milestones['acme/app'] = [];
  assert.deepEqual(list(`${plugin}/skills`), SKILLS);
  for (const name of SKILLS) {
    const skill = read(`${plugin}/skills/${name}/SKILL.md`);

    assert.match(
      skill,
      new RegExp(`^---\nname: ${name}\ndescription: (?!.*: ).+\nallowed-tools: .+\n---\n`),
    );
    for (const [, file] of skill.matchAll(/\$\{CLAUDE_PLUGIN_ROOT\}\/([\w./-]+)/g))
      fs.accessSync(`${plugin}/${file}`);
    for (const command of skill.match(/(?<!Bash\()"\$\{CLAUDE_PLUGIN_ROOT\}[^`\n]+/g)) {
      const typed = command.replace('REF', 'acme/app#7').replace('OWNER/REPO', 'acme/app');
      const { status, out, err } = await shell(w, typed, { env: { CLAUDE_PLUGIN_ROOT: plugin } });

      assert.equal(status, 0, `${typed}\n${out}${err}`);
    }
  }
});

test('the README lists every page, and every link leads to a file and a heading', () => {
  const prose = (page) => read(page).replace(FENCE, '');
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [];

  for (const page of ['README.md', 'SECURITY.md', ...PAGES]) {
    for (const [link, file, part] of prose(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = path.resolve(TOP, file ? path.dirname(page) : page, file);
      const headings = () => prose(target).match(/^#+ .*/gm);

      if (!fs.existsSync(target) || (part && !headings().map(anchor).includes(part)))
        broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
  assert.deepEqual(
    PAGES.filter((page) => !read('README.md').includes(`](${page}) |`)),
    [],
  );
});

test('the files and functions that the map of the code names are there', () => {
  const map = read('docs/code.md');
  const files = map.match(/(?<=`)\w+\/[\w./-]*(?=`)/g);
  const find = (file) => [`${TOP}/src/${file}`, `${TOP}/${file}`].find(fs.existsSync);
  const code = files
    .filter((file) => file.endsWith('.c') && find(file))
    .map((file) => read(find(file)))
    .join('');

  assert.deepEqual(
    [
      ...files.filter((file) => !find(file)),
      ...map.match(/(?<=`)\w+\((?=\)`)/g).filter((call) => !code.includes(call)),
      ...list('src').filter((folder) => !files.includes(`${folder}/`)),
    ],
    [],
  );
});
