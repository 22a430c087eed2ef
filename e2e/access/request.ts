import type { Row } from './table';
import type { World } from './world';

/** Makes what the row's request needs, and returns that request. */
export async function prepare(world: World, route: string, row: Row) {
  const [method = '', pattern = ''] = route.split(' ');
  const params = await row.params?.(world);
  const filled = pattern.replace(/\/(\w+)\/:id|:(\w+)/g, (_, kind, name) =>
    kind ? `/${kind}/${params?.id ?? world.ids[kind]}` : encodeURIComponent(params?.[name] ?? ''),
  );
  const body = typeof row.body === 'function' ? await row.body(world) : row.body;
  return { method, path: `/api${filled}${row.query ? `?${row.query}` : ''}`, body };
}
