import { expect, test } from 'vitest';
import { shortFolder } from './folder';

test.each([
  ['/data/homes/ag-1/work/shop', '~/work/shop'],
  ['/data/homes/ag-1', '~'],
  ['/data/homes/ag-12/work/shop', '/data/homes/ag-12/work/shop'],
  ['/tmp/data/homes/ag-1/work', '/tmp/data/homes/ag-1/work'],
])('%s is shown as %s', (folder, shown) => {
  expect(shortFolder(folder, '/data/homes/ag-1')).toBe(shown);
});
