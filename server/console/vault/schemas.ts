import * as z from 'zod';
import { CLIS } from '@/common/agents';
import { textSchema } from '../http/schemas';

/** The owner of what is stored for everyone. Other owners are a person's id or a project's. */
export const TEAM = 'team';

export type StoredKind = 'variable' | 'file' | 'git_token';

export const NOUNS: Record<StoredKind, string> = { variable: 'variable', file: 'file', git_token: 'git token for' };

/** All that is ever shown of a stored value. */
export interface StoredName {
  name: string;
  updatedAt: string;
  secret: boolean;
  /** Only of a plain setting. */
  value?: string;
}

const RESERVED: [why: string, names: RegExp][] = [
  [
    'changes how programs load, which could switch the guard off',
    /^(LD_.*|GLIBC_TUNABLES|GCONV_PATH|LOCPATH|NODE_(OPTIONS|PATH|REPL_.*|COMPILE_CACHE)|BUN_(OPTIONS|BE_BUN|INSPECT.*|JSC_.*)|PERL.*|OPENSSL_(CONF|MODULES|ENGINES)|BASH.*|ENV|SHELLOPTS|SHLVL|IFS|PS4|PROMPT_COMMAND|ZDOTDIR|__proto__)$/,
  ],
  [
    'is set by Agent Guard for each session',
    /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|PWD|OLDPWD|PORT|XDG_(CONFIG|RUNTIME)_.*|SESSION_(NAME|PORT_.*)|AGENT_GUARD_.*|GUARDRAILS_.*|GUARDED_SHELL_.*)$/,
  ],
  [
    'changes which repository or settings git uses. Your git name and tokens have their own place in Settings → Account',
    /^GIT_(?!LFS_|SSL_|SSH_COMMAND$)/,
  ],
  ...CLIS.map(({ reservedVariables }): [string, RegExp] => [
    "could move an agent CLI's settings or switch its hooks off",
    reservedVariables,
  ]),
];

export const variableNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, 'Must be letters, digits and underscores, such as DATABASE_URL')
  .superRefine((name, context) => {
    const harmless = CLIS.some(({ harmlessVariables }) => harmlessVariables.test(name));
    const reserved = !harmless && RESERVED.find(([, names]) => names.test(name));
    if (reserved) context.addIssue(`${name} ${reserved[0]}`);
  });

/** The value that the caller last read, or null if they saw none. Without it, any value is replaced. */
export const replacedValueSchema = z.object({ updatedAt: z.iso.datetime() }).nullish();

export const newVariableSchema = z.object({
  /** Pasted keys often bring a line break with them. */
  value: textSchema(32).trim().min(1, 'Required'),
  /** Without it, this is guessed. */
  secret: z.boolean().optional(),
  replaces: replacedValueSchema,
});
export type NewValue = z.infer<typeof newVariableSchema>;

export const secrecySchema = z.object({ secret: z.boolean(), replaces: replacedValueSchema });
export type Secrecy = z.infer<typeof secrecySchema>;
