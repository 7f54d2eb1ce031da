// The least that any agent on Node must do: post the history, read the file that the answer names, and save both.
const fs = require('node:fs');
const http = require('node:http');

const messages = [{ role: 'system', content: 'x'.repeat(5800) }];
const log = fs.openSync(`${process.env.HOME}/bare.jsonl`, 'w');

function remember(message) {
  messages.push(message);
  fs.writeSync(log, `${JSON.stringify(message)}\n`);
}

function step(events) {
  const { delta } = JSON.parse(events.slice('data: '.length, events.indexOf('\n'))).choices[0];
  remember(delta);
  if (!delta.tool_calls) return process.stdout.write(delta.content, () => process.exit());
  const { file_path } = JSON.parse(delta.tool_calls[0].function.arguments);
  remember({ role: 'tool', content: fs.readFileSync(file_path, 'utf8') });
  ask();
}

function ask() {
  const request = http.request(`${process.env.KODA_API_BASE}/chat/completions`, { method: 'POST' }, (response) => {
    let events = '';
    response.on('data', (piece) => (events += piece)).on('end', () => setImmediate(step, events));
  });
  request.end(JSON.stringify({ messages }));
}

ask();
