// A scripted model on loopback, in each host's wire format. It runs a command or ends its turn.
import { once } from 'node:events';
import http from 'node:http';

const END = 'Noted.';

function messages(id, command) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, role: 'assistant', model: 'scripted', content: [], usage };
  const [name, input] = command?.skill ? ['Skill', command] : ['Bash', { command }];
  const [block, delta] = command
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: END },
      ];

  return [
    { type: 'message_start', message: { type: 'message', ...message } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: command ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responses(id, cmd) {
  const call = { call_id: `call_${id}`, name: 'exec_command', arguments: JSON.stringify({ cmd }) };
  const item = cmd
    ? { type: 'function_call', ...call }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: END }] };

  return [
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${id}` } },
  ];
}

function completions(id, command) {
  const call = { name: 'bash', arguments: JSON.stringify({ command, description: 'A step' }) };
  const delta = command
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] }
    : { content: END };
  const chunk = (choice) => ({
    id: `chat_${id}`,
    object: 'chat.completion.chunk',
    model: 'scripted',
    choices: [{ index: 0, ...choice }],
  });

  return [
    chunk({ delta: { role: 'assistant', ...delta } }),
    chunk({ delta: {}, finish_reason: command ? 'tool_calls' : 'stop' }),
  ];
}

// All the text in a part of a request, without JSON's escapes.
const textOf = (node) =>
  typeof node === 'object'
    ? Object.values(node ?? {})
        .map(textOf)
        .join('\n')
    : String(node);

export class Model {
  // The conversation as the model last saw it.
  heard = '';
  // Each is a command, or null to end the turn, or a function of `heard` that gives either. With
  // none left, the turn ends. Claude Code can also be given a { skill } or a { refusal }.
  steps = [];
  turns = 0;

  static async start() {
    const model = new Model();

    model.server = http.createServer(async (request, response) => {
      let body = '';

      for await (const chunk of request) body += chunk;
      await model.answer(request.url, JSON.parse(body || '{}'), response);
    });
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    model.url = `http://127.0.0.1:${model.server.address().port}`;
    return model;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  // A request with no shell tool is the host's own, as for a title, and takes no step.
  async answer(url, body, response) {
    const format = [messages, responses, completions].find(({ name }) => url.includes(name));
    let command = null;

    if (format === undefined) return void response.writeHead(404).end();
    if (/"name":"(Bash|bash|exec_command)"/.test(JSON.stringify(body.tools ?? []))) {
      const step = this.steps.shift();

      this.heard = textOf(body.messages ?? body.input);
      this.turns++;
      command = typeof step === 'function' ? await step(this.heard) : step;
    }
    if (command?.refusal) {
      const error = { type: 'invalid_request_error', message: command.refusal };

      return void response.writeHead(400).end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of format(this.turns, command))
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
    response.end(format === completions ? 'data: [DONE]\n\n' : '');
  }
}
