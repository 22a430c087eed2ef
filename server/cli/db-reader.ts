import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '@/guard/errors';
import { readBoundedFile } from '@/guard/files';
import { DB_READER_FILE } from '@/guard/rules/packs/db-reader';
import { print } from './output';
import { removeWithEmptyFolders } from './project';

const FILE = '.claude/agents/db-reader.md';

export function addDbReader(project: string): void {
  const file = path.join(project, FILE);
  if (existsSync(file)) {
    print(`✓ ${file} is already there, and was left as it is.`);
    return;
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, DB_READER_FILE);
  print(`✓ The db-reader sub-agent is in ${file}`);
}

/** Without the guard it could write. One that the person has edited is theirs, and stays. */
export function removeDbReader(project: string): void {
  const file = path.join(project, FILE);
  if (attempt(() => readBoundedFile(file, Buffer.byteLength(DB_READER_FILE))) !== DB_READER_FILE) return;
  removeWithEmptyFolders(file);
  print(`✓ ${file} is removed.`);
}
