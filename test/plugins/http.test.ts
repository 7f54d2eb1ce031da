import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { assert, describe, has, lacks } from '../support/index.ts';
import { serve } from '../support/mcp.ts';
import { startModelServer } from '../support/model-server.ts';

async function secureModel(box) {
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-keyout',
      box.at('key.pem'),
      '-out',
      box.at('cert.pem'),
      ...subject,
    ],
    { stdio: 'pipe' },
  );
  const model = await startModelServer({ key: box.read('key.pem'), cert: box.read('cert.pem') });
  box.cleanups.push(model.close);
  return model;
}

/** A proxy that tunnels to one port of this machine, and records what it was asked for. */
async function startProxy(box, port) {
  const asked = [];
  const proxy = http.createServer().on('connect', (request, client) => {
    asked.push([request.url, request.headers['proxy-authorization']]);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, net.connect(port, '127.0.0.1'), client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  box.cleanups.push(() => proxy.close());
  return { asked, host: `127.0.0.1:${proxy.address().port}` };
}

describe('proxies and certificates', (test) => {
  test('an unknown certificate is named with its cure, which works', async ({ sandbox }) => {
    const box = await sandbox();
    const env = { KODA_API_BASE: (await secureModel(box)).url };
    has((await box.koda(['-p', 'hi'], [], { env, code: 1 })).stderr, 'self-signed', 'NODE_EXTRA_CA_CERTS');
    assert.equal(
      (await box.koda(['-p', 'hi'], [], { env: { ...env, NODE_EXTRA_CA_CERTS: box.at('cert.pem') } })).stdout,
      'done\n',
    );
  });

  test('HTTPS_PROXY is used, with its password, unless NO_PROXY names the host', async ({ sandbox }) => {
    const box = await sandbox();
    const { host, port, origin } = new URL((await secureModel(box)).url);
    const proxy = await startProxy(box, port);
    const env = {
      KODA_API_BASE: origin,
      NODE_EXTRA_CA_CERTS: box.at('cert.pem'),
      HTTPS_PROXY: `http://me:pw@${proxy.host}`,
    };
    await box.koda(['-p', 'hi'], [], { env });
    await box.koda(['-p', 'hi'], [], { env: { ...env, NO_PROXY: 'example.com,127.0.0.1' } });
    assert.deepEqual(proxy.asked, [[host, `Basic ${btoa('me:pw')}`]]);
  });

  test('an unknown certificate is refused through a proxy too', async ({ sandbox }) => {
    const box = await sandbox();
    const model = await secureModel(box);
    const proxy = await startProxy(box, new URL(model.url).port);
    const env = { KODA_API_BASE: model.url, HTTPS_PROXY: `http://${proxy.host}` };
    has((await box.koda(['-p', 'hi'], [], { env, code: 1 })).stderr, 'self-signed', 'NODE_EXTRA_CA_CERTS');
    assert.deepEqual([proxy.asked.length, model.requests.length], [1, 0]);
  });

  test('HTTP_PROXY gets the whole address, and a dead one is named without its password', async ({ sandbox }) => {
    const box = await sandbox();
    const proxy = await startModelServer();
    box.cleanups.push(proxy.close);
    const env = { HTTP_PROXY: proxy.url.replace('//', '//me:hunter2@') };
    await box.koda(['-p', 'hi'], [], { env });
    assert.equal(proxy.requests[0].url, `${box.model.url}/v1/chat/completions`);
    proxy.close();
    const { stderr } = await box.koda(['-p', 'hi'], [], { env, code: 1 });
    has(stderr, 'through the proxy');
    lacks(stderr, 'hunter2');
  });

  test('a request whose connection drops is sent again only if that does no harm', async ({ agent, cleanups }) => {
    const arrivals = [];
    const { url } = await serve((request, response) => {
      const isFirstTry = !arrivals.includes(request.url);
      arrivals.push(request.url);
      if (request.url !== '/warm' && isFirstTry) request.socket.destroy();
      else response.end();
    }, cleanups);
    const client = await (await agent()).koda.services.find('http');
    async function afterAnother(path, options) {
      const send = (where) => client.request(new URL(url + where), { ...options, signal: AbortSignal.timeout(10_000) });
      await (await send('/warm')).toArray();
      await new Promise(setImmediate);
      return (await send(path)).resume().statusCode;
    }
    await assert.rejects(afterAnother('/acts', { method: 'POST' }), /ECONNRESET/);
    assert.equal(await afterAnother('/asks', { method: 'POST', repeatable: true }), 200);
    assert.deepEqual(
      arrivals.filter((path) => path !== '/warm'),
      ['/acts', '/asks', '/asks'],
    );
  });

  test("a certificate that the program trusts for all its requests counts for koda's", async ({ agent, sandbox }) => {
    const box = await sandbox();
    const { url } = await secureModel(box);
    https.globalAgent.options.ca = box.read('cert.pem');
    box.cleanups.push(() => delete https.globalAgent.options.ca);
    const client = await (await agent()).koda.services.find('http');
    const post = { method: 'POST', body: '{"messages":[]}', signal: AbortSignal.timeout(10_000) };
    const response = await client.request(new URL(`${url}/chat/completions`), post);
    assert.ok(response.socket.authorized);
    await response.toArray();
  });
});
