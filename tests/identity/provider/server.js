// npm's oidc-provider on loopback. Its one argument is a JSON file, read anew at each request so that a test can change it.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const read = () => JSON.parse(readFileSync(process.argv[2]));
const claimsOf = (sub) => read().accounts[sub];

const server = createServer();
await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  jwks: { keys: [read().key] },
  clients: read().clients,
  cookies: { keys: ["a-key-for-tests"] },
  claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
  pkce: { required: () => true },
  rotateRefreshToken: true,
  findAccount: (_, sub) => (claimsOf(sub) ? { accountId: sub, claims: () => ({ sub, ...claimsOf(sub) }) } : undefined),
  extraTokenClaims: (_, token) => claimsOf(token.accountId),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: {
      useGrantedResource: () => true,
      getResourceServerInfo: (_, audience) => ({ audience, scope: "email profile", accessTokenFormat: "jwt" }),
    },
  },
});

async function interact(request, response, account) {
  const { params } = await provider.interactionDetails(request, response);
  if (!account) {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form><input name="account" aria-label="Account"><button>Continue</button></form>');
  }
  if (!claimsOf(account)) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId: account, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  if (params.resource) grant.addResourceScope(params.resource, params.scope);
  const result = { login: { accountId: account }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const answer = provider.callback();
server.on("request", (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (read().down) return response.writeHead(503).end();
  return pathname.startsWith("/interaction/") ? interact(request, response, searchParams.get("account")) : answer(request, response);
});
console.log(issuer);
