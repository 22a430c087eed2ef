import { baseName } from '../shell/paths';
import { AGENTS } from './agents';
import { BUILTINS } from './builtins';
import { CLOUDS } from './clouds';
import { CONTAINERS } from './containers';
import { DATABASES } from './databases';
import { DISKS } from './disks';
import { FILES } from './files';
import { FIND } from './find';
import { FORGES } from './forges';
import { FRAMEWORKS } from './frameworks';
import { GIT } from './git';
import { INTERPRETERS } from './interpreters';
import { NETWORK } from './network';
import { NODE } from './node';
import { PACKAGES } from './packages';
import { indexByName, Syntax } from './parse';
import type { Programs } from './program';
import { PYTHON } from './python';
import { TEXT } from './text';
import { WRAPPERS } from './wrappers';

export const FAMILIES: Programs[] = [
  AGENTS,
  BUILTINS,
  CLOUDS,
  CONTAINERS,
  DATABASES,
  DISKS,
  FILES,
  FIND,
  FORGES,
  FRAMEWORKS,
  GIT,
  INTERPRETERS,
  NETWORK,
  NODE,
  PACKAGES,
  PYTHON,
  TEXT,
  WRAPPERS,
];

const DECLARED = new Map(FAMILIES.flatMap(indexByName));
const indexed = new Map<string, Syntax>();

export const UNDECLARED = new Syntax({});

/** Such as `python3.12`. */
const VERSIONED = /^(python|pypy|pip|ruby|gem|perl|php|node)(?:js|[\d.]+)$/;

export function programName(program: string): string {
  const name = baseName(program);
  return VERSIONED.exec(name)?.[1] ?? name;
}

export function syntaxOf(name: string): Syntax | undefined {
  const key = name.startsWith('mkfs.') ? 'mkfs' : name;
  const program = DECLARED.get(key);
  if (program && !indexed.has(key)) indexed.set(key, new Syntax(program));
  return indexed.get(key);
}
