// Brings the news to an interactive Copilot CLI, idle or not. `copilot -p` loads no extension.
import { spawn, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { joinSession } from '@github/copilot-sdk/extension';

const program = fileURLToPath(new URL('../../libexec/gdlc-monitor', import.meta.url));
const TOKENS = ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const of = (id) => ({ ...process.env, COPILOT_AGENT_SESSION_ID: id });

// A relay that has no session ends at once, and its status says whether waking is on.
const wakes = spawnSync(program, ['run', '--relay'], { env: of('none') }).status === 0;
// Copilot CLI asks the user about those that are set. If they refuse, the Stop hook remains.
const session = await joinSession(wakes ? { requestedEnvironmentVariables: TOKENS } : {});
let relay = null;

// The timeline hides a message that is not the user's, so it is logged too.
async function deliver(prompt) {
  try {
    await session.send({ prompt, source: 'system', mode: 'immediate' });
  } catch {
    return 'n';
  }
  session.log(prompt).catch(() => {});
  return 'y';
}

// A relay ends once it has delivered, and with this process, which reads its stderr.
function start() {
  if (relay !== null) return;

  const env = { ...of(session.sessionId), ...(!wakes && { GDLC_WAKE: 'never' }) };
  const { stdin, stdout, stderr } = (relay = spawn(program, ['run', '--relay'], { env }));
  let news = '';

  relay.on('error', () => {}).on('close', () => (relay = null));
  stdin.on('error', () => {});
  stderr.pipe(process.stderr);
  stdout.setEncoding('utf8').on('data', async (text) => {
    news += text;
    if (news.endsWith('\n\n')) stdin.end(await deliver(news.trimEnd()));
  });
}

session.on('assistant.turn_end', start);
session.on('session.idle', start);
start();
