// What holds of every pull request, tried on ones drawn by chance. SEED=N draws others.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pullsByChance } from '../support/chance.js';
import { past, teams } from '../support/past.js';
import { scenario } from '../support/world.js';

const SEED = Number(process.env.SEED ?? 1);
const COUNT = 17;
const json = async (w, command) => JSON.parse((await w.monitor(`${command} --json`)).out);
const byRef = (items, view) => Object.fromEntries(items.map((item) => [item.ref, view(item)]));
const watched = async (w) => (await json(w, 'status')).sessions[0].items;
const kinds = ({ findings }) => findings.map(({ kind }) => kind).sort();

function forTeams(names, name, body) {
  for (const [i, team] of names.entries())
    scenario(`${name} (${team})`, async (w, github) => {
      if (team in teams) past(github, teams[team], 6);
      await body(w, await pullsByChance(w, SEED * 100 + i, COUNT));
    });
}

async function hearAll(w) {
  while ((await w.once()).out !== '');
}

function pass(w, [s], minutes) {
  const file = `${w.home}/.local/state/gdlc/sessions/s1.json`;
  const older = (time) => time - minutes * 60000;

  s.pass(minutes);
  w.write(file, fs.readFileSync(file, 'utf8').replace(/\b\d{13}\b/g, older));
}

const TEAMS = ['young', 'mergeBot', 'jenkins', 'robot', 'redJob'];

forTeams(TEAMS, 'every command gives the same turn and reason', async (w, stories) => {
  const elsewhere = { cwd: w.folder('elsewhere') };
  const refs = stories.map(({ pr }) => `acme/app#${pr.number}`).join(' ');
  const reason = (item) => [item.result, kinds(item)];

  for (const minutes of [1, 130]) {
    await w.once();
    pass(w, stories, minutes);
    await w.once();

    const known = await watched(w);
    const swept = (await json(w, 'sweep --mine')).items;
    const turn = (item) => [item.turn, item.yourTurn, kinds(item)];

    assert.equal(known.length, COUNT);
    assert.deepEqual(byRef(swept, turn), byRef(known, turn));
    for (const command of ['check', 'show']) {
      const { out } = await w.monitor(`${command} --json ${refs}`, elsewhere);

      assert.deepEqual(byRef(JSON.parse(out).items, reason), byRef(known, reason), command);
    }
  }
});

// To ask or to wait changes nothing. Feedback is the same work, whether or not more is left.
const orders = (item) =>
  item.findings
    .map(({ kind, nextStep }) => (kind === 'feedback' ? kind : nextStep))
    .filter((step) => !/^(read .* then )?(ask the user|tell the user|wait|see what)/.test(step));

forTeams([TEAMS[SEED % TEAMS.length]], 'one failure gives no order of its own', async (w) => {
  const { github } = w;
  const fields = new Set();
  const look = async () => byRef((await json(w, 'check')).items, orders);

  github.fails = (field) => void fields.add(field);

  const start = github.requests.length;
  const whole = await look();
  const requests = github.requests.length - start;
  const strays = [];
  const compare = async (what) => {
    for (const [ref, steps] of Object.entries(await look()))
      strays.push(
        ...steps.filter((s) => !whole[ref].includes(s)).map((s) => `${what} ${ref} ${s}`),
      );
  };

  assert.ok(fields.size > 100 && Object.values(whole).flat().length > 3);
  for (const field of fields) {
    // For a token that may not read checks, their rollup speaks for them.
    const fault = /^(Status)?Check/.test(field) ? 'INTERNAL' : 'FORBIDDEN';

    github.fails = (asked) => asked === field && fault;
    await compare(field);
  }
  github.fails = null;
  for (let i = 0; i < requests; i++) {
    github.script = [...Array(i).fill(undefined), [200, { errors: [{ message: 'No.' }] }]];
    await compare(`request ${i}`);
  }
  assert.deepEqual(strays, []);
});

// After two idle days the agent is on nothing. A draft and a check at work are silent by design.
forTeams(TEAMS, 'none is left with nobody on it and nobody called', async (w, stories) => {
  for (const minutes of [70, 24 * 60, 24 * 60]) {
    await hearAll(w);
    pass(w, stories, minutes);
  }
  await w.once();

  const left = (await watched(w)).filter(
    ({ turn, status }) =>
      turn !== 'user' && !/^waiting for (\d+ checks?|the draft .*)$/.test(status),
  );

  assert.deepEqual(
    left.map(({ ref, turn, status }) => `${ref} ${turn} ${status}`),
    [],
  );
});
