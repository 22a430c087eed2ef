import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type * as z from 'zod';
import { invalid, Refusal } from '../../errors';
import { requireCaller } from '../access/identify';
import type { Context } from '../app';
import { PLAIN_WORDS } from './schemas';

/** Routes behind sign-in: `c.var` is the context that services take. */
export interface SignedIn {
  Variables: Context;
}
export interface Anonymous {
  Variables: Pick<Context, 'app'> & Partial<Context>;
}

const MAX_JSON_MB = 4;

const limitBody = bodyLimit({
  maxSize: MAX_JSON_MB * 1024 * 1024,
  onError: () => {
    throw new Refusal('too_large', `A request may hold at most ${MAX_JSON_MB} MB.`);
  },
});

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, PLAIN_WORDS);
  if (result.success) return result.data;
  throw invalid(...result.error.issues.slice(0, 100).map(({ path, message }) => ({ path: path.join('.'), message })));
}

type Validator<Target extends string, In, Out> = MiddlewareHandler<
  Anonymous,
  string,
  { in: Record<Target, In>; out: Record<Target, Out> }
>;

/** Makes the body available as `c.req.valid('json')`, and its type known to the pages' client. */
export function json<Schema extends z.ZodType<object>>(
  schema: Schema,
): Validator<'json', z.input<Schema>, z.output<Schema>> {
  return (c, next) =>
    limitBody(c, async () => {
      const body = parseBody(await c.req.text());
      // A body takes as long as its sender likes, and their access may have ended meanwhile.
      if (c.var.actor) c.set('actor', (await requireCaller(c.var.app, c.req.raw.headers, true)).actor);
      c.req.addValidatedData('json', parseInput(schema, body));
      await next();
    });
}

/** A route whose fields are all optional needs no body. */
function parseBody(text: string): unknown {
  try {
    return JSON.parse(text || '{}');
  } catch {
    throw new Refusal('invalid', 'The body must be JSON.');
  }
}

/** An empty parameter, such as the first `cursor=` of a script's loop, is no parameter. */
export function query<Schema extends z.ZodType<object>>(
  schema: Schema,
): Validator<'query', { [Key in keyof z.input<Schema>]?: string }, z.output<Schema>> {
  return async (c, next) => {
    const given = Object.entries(c.req.query()).filter(([, value]) => value !== '');
    c.req.addValidatedData('query', parseInput(schema, Object.fromEntries(given)));
    await next();
  };
}
