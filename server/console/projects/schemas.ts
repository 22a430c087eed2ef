import * as z from 'zod';
import { LIMIT_RANGES } from '@/common/session-limits';
import type { SessionLimits } from '../../protocol/limits';
import { lineSchema, replacesSchema, textSchema } from '../http/schemas';
import { newVariableSchema, type StoredName } from '../vault/schemas';

export type ProjectSource = 'empty' | 'remote' | 'local';

const SCP_ADDRESS = /^\w[\w.-]*@\w[\w.-]*:[^\s:@-][^\s@]*$/;
/** Longer than people's names: hosts take a token in the place of one. */
const TOKEN_LENGTH = 20;

function repositoryFault(repository: string): string | undefined {
  if (repository.startsWith('/')) return undefined;
  const spelt = SCP_ADDRESS.test(repository) ? `ssh://${repository.replace(':', '/')}` : repository;
  const url = /^[a-z]+:\/\/[^\s\\]+$/.test(spelt) ? URL.parse(spelt) : null;
  if (
    !url?.hostname.match(/^[\w[]/) ||
    !URL.canParse(`https://${url.hostname}`) ||
    !['https:', 'http:', 'ssh:', 'git:'].includes(url.protocol)
  ) {
    return 'Must be a git URL (https://…, git@host:…) or the full path of a folder on this machine';
  }
  if (url.password || url.search || url.username.length >= TOKEN_LENGTH) {
    return 'Leave the password or token out of the URL. Each person stores their own git token';
  }
  return undefined;
}

export function isRemote(repository: string): boolean {
  return !repository.startsWith('/') && !repositoryFault(repository);
}

export const newProjectSchema = z.object({
  name: lineSchema(80),
  repository: z
    .string()
    .trim()
    .max(1000)
    .regex(/^\P{Cc}*$/u, 'Must be one line')
    .transform((repository) => repository.replace(/^file:\/\//, ''))
    .superRefine((repository, context) => {
      const fault = repository && repositoryFault(repository);
      if (fault) context.addIssue(fault);
    })
    .nullish(),
});
export type NewProject = z.infer<typeof newProjectSchema>;

export const remoteSchema = z.object({
  repository: newProjectSchema.shape.repository
    .transform((repository) => repository ?? '')
    .refine(isRemote, 'Must be a git URL (https://…, git@host:…)'),
});

/** A browser sends a text box's lines with CRLF, which bash would take as part of a word. */
export const setUpCommandSchema = z.object({
  command: textSchema(20).transform((command) => command.replaceAll('\r\n', '\n').trim()),
  replaces: replacesSchema('command'),
});
export type SetUpCommandChange = z.infer<typeof setUpCommandSchema>;

export const leaveOutSchema = z.object({
  folders: z
    .array(
      lineSchema(200)
        .regex(
          /^(?!.*(?:^|\/)\.\.(?:\/|$))[^!\\(){}[\]]+$/,
          'Must be a folder in the checkout, such as tmp or data/raw-*',
        )
        .regex(/[^*?./]/, 'Must not stand for every folder'),
    )
    .max(100, 'At most 100 folders'),
  replaces: replacesSchema('folders'),
});
export type LeaveOutChange = z.infer<typeof leaveOutSchema>;

function limitSchema({ min, max }: { min: number; max: number }): z.ZodDefault<z.ZodNullable<z.ZodInt>> {
  const message = `Must be a whole number from ${min} to ${max.toLocaleString('en')}`;
  return z.int(message).min(min, message).max(max, message).nullable().default(null);
}

/** Null stands for the machine's default. */
const projectLimitsSchema = z.strictObject({
  memoryMb: limitSchema(LIMIT_RANGES.memoryMb),
  diskMb: limitSchema(LIMIT_RANGES.diskMb),
  processes: limitSchema(LIMIT_RANGES.processes),
});
export type ProjectLimits = z.infer<typeof projectLimitsSchema>;

export const limitsChangeSchema = projectLimitsSchema.extend({ replaces: projectLimitsSchema.optional() });
export type LimitsChange = z.infer<typeof limitsChangeSchema>;

const portSchema = z.int().min(1).max(65_535);

export const servicesSchema = z.object({
  // A fault is the whole field's, since the form has one for all of them.
  ports: z.custom<number[]>(
    (ports) => z.array(portSchema).max(50).safeParse(ports).success,
    'Must be up to 50 whole numbers from 1 to 65535',
  ),
  replaces: replacesSchema('ports'),
});
export type ServicesChange = z.infer<typeof servicesSchema>;

export const filePathSchema = z
  .string()
  .max(200, 'At most 200 characters')
  .regex(/^[\w.@+-]+(\/[\w.@+-]+)*$/, 'Must be a path inside the checkout, such as .env or config/secrets.yml')
  .refine(
    (file) => !/(^|\/)(\.\.?|\.git|__proto__)(\/|$)/i.test(file),
    'Must be inside the checkout, and outside .git',
  );

export const newFileSchema = newVariableSchema.extend({ value: textSchema(100).min(1, 'Required') });

export type ProjectValueKind = 'variable' | 'file';

export interface ProjectSetUp {
  command: string;
  variables: StoredName[];
  files: StoredName[];
  /** The folders that checkpoints leave out. */
  leaveOut: string[];
  services: number[];
  limits: ProjectLimits;
  defaultLimits: SessionLimits;
}

export interface RepositoryAccess {
  /** The default comes first. Only a remote repository lists them. */
  branches: string[];
  problem?: { message: string; needsToken: boolean };
}

export interface ProjectView {
  id: string;
  name: string;
  source: ProjectSource;
  repository: string | null;
  createdAt: string;
  sessionCount: number;
}
