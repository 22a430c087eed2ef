import type { Command } from '../../reader';

const MONGO_RESET =
  /\.(?:dropDatabase|drop)\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)|\.updateMany\(\s*\{\s*\}/;
const MONGO_WRITE =
  /\.(?:insert|update|delete|replace|remove|drop|create|rename|bulkWrite|findOneAnd|findAndModify|save)\w*\(|\$(?:out|merge)\b/;
const ORM_RESET = /\.objects\.all\(\)\.delete\(\)|\b[A-Z]\w*\.(?:delete|destroy)_all\b|\.drop_all\(/;

/** What a tool other than a SQL client does to a database: empties it, or otherwise writes to it. */
export function databaseChange(command: Command): 'reset' | 'write' | undefined {
  const { name, via } = command;
  const input = (): string => command.stdin?.fill() ?? '';
  const code = (): string => `${command.text} ${input()}`;
  if (name === 'mongosh' || name === 'mongo') {
    if (MONGO_RESET.test(code())) return 'reset';
    return MONGO_WRITE.test(code()) ? 'write' : undefined;
  }
  if (name === 'redis-cli' && /^\s*flush(?:all|db)\b/im.test(input().slice(0, 10_000))) return 'reset';
  if (name === 'redis-cli' && via.includes('xargs') && command.argv.some((arg) => /^(?:del|unlink)$/i.test(arg)))
    return 'reset';
  const isConsole = !!(command.script ?? command).declaration.evaluates;
  const { interprets } = command.declaration;
  const isInline = interprets?.language === 'python' && command.options.has(interprets.code);
  if (isInline && command.text.includes('.drop_all(') && !/:memory:|sqlite:\/\/['"]/.test(command.text)) return 'reset';
  if (command.does('reset-database') || (isConsole && ORM_RESET.test(code()))) return 'reset';
  return command.does('write-database') ? 'write' : undefined;
}
