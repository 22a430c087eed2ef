import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { checkDraft, readRulesFile, tryCall } from './drafts';
import { listRevisions, readCatalog, readGuardrails, readPart } from './read';
import { savePart } from './save';
import { atRevisionSchema, fileSchema, historySchema, importSchema, saveSchema, trialSchema } from './schemas';

export const policyRoutes = new Hono<SignedIn>()
  .get('/guardrails', query(atRevisionSchema), async (c) =>
    c.json(await readGuardrails(c.var, c.req.valid('query').revision)),
  )
  .put('/guardrails', json(saveSchema), async (c) => c.json(await savePart(c.var, 'guardrails', c.req.valid('json'))))
  .post('/guardrails/check', json(fileSchema), async (c) =>
    c.json(await checkDraft(c.var, 'guardrails', c.req.valid('json'))),
  )
  .post('/guardrails/import', json(importSchema), async (c) =>
    c.json(await readRulesFile(c.var, c.req.valid('json').text)),
  )
  .get('/tool-approvals', query(atRevisionSchema), async (c) =>
    c.json(await readPart(c.var, 'approvals', c.req.valid('query').revision)),
  )
  .put('/tool-approvals', json(saveSchema), async (c) =>
    c.json(await savePart(c.var, 'approvals', c.req.valid('json'))),
  )
  .post('/tool-approvals/check', json(fileSchema), async (c) =>
    c.json(await checkDraft(c.var, 'approvals', c.req.valid('json'))),
  )
  .get('/network', query(atRevisionSchema), async (c) =>
    c.json(await readPart(c.var, 'network', c.req.valid('query').revision)),
  )
  .put('/network', json(saveSchema), async (c) => c.json(await savePart(c.var, 'network', c.req.valid('json'))))
  .post('/network/check', json(fileSchema), async (c) =>
    c.json(await checkDraft(c.var, 'network', c.req.valid('json'))),
  )
  .get('/policy/revisions', query(historySchema), async (c) => c.json(await listRevisions(c.var, c.req.valid('query'))))
  .get('/policy/catalog', async (c) => c.json(await readCatalog(c.var)))
  .post('/policy/try', json(trialSchema), async (c) => c.json(await tryCall(c.var, c.req.valid('json'))));
