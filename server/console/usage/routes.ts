import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { readBudgets, setBudget } from './budgets';
import { listPrices, removePrice, setPrice } from './prices';
import { exportUsage, readReport, readUsage } from './read';
import { budgetSchema, priceNameSchema, priceSchema, reportQuerySchema, usageQuerySchema } from './schemas';

export const usageRoutes = new Hono<SignedIn>()
  .get('/usage', query(usageQuerySchema), async (c) => c.json(await readUsage(c.var, c.req.valid('query'))))
  .get('/usage/report', query(reportQuerySchema), async (c) => c.json(await readReport(c.var, c.req.valid('query'))))
  .get('/usage/export', query(reportQuerySchema), (c) =>
    c.body(Readable.toWeb(Readable.from(exportUsage(c.var, c.req.valid('query')))) as ReadableStream, 200, {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': 'attachment; filename="usage.csv"',
    }),
  )
  .get('/prices', async (c) => c.json(await listPrices(c.var)))
  .put('/prices', json(priceSchema), async (c) => {
    await setPrice(c.var, c.req.valid('json'));
    return c.json(await listPrices(c.var));
  })
  .delete('/prices', query(priceNameSchema), async (c) => {
    await removePrice(c.var, c.req.valid('query').model);
    return c.json(await listPrices(c.var));
  })
  .get('/budgets', async (c) => c.json(await readBudgets(c.var)))
  .put('/budgets', json(budgetSchema), async (c) => {
    await setBudget(c.var, c.req.valid('json'));
    return c.json(await readBudgets(c.var));
  });
