// Cloud providers, hosting platforms and the tools that describe infrastructure.

import type { Touch } from '../shell/effects';
import type { RawCommand } from '../shell/state';
import type { Program, Programs } from './program';
import { each } from './touches';

function destroys(...patterns: string[]): Program {
  return { does: { 'destroy-cloud-resources': patterns } };
}

/** With one of these, a later `delete` is the name of a thing. */
const NOT_A_DELETE = '!describe|list|read|show|create|configurations';

export const CLOUDS: Programs = {
  'terraform|tofu|terragrunt': {
    does: {
      'destroy-cloud-resources': [
        'destroy|destroy-all',
        'run-all|run destroy',
        'apply -destroy|--destroy|-replace|--replace',
        'workspace delete',
        'state rm !-dry-run',
      ],
      'save-destroy-plan': ['plan -destroy -out'],
      'apply-saved-plan': ['apply \\S+'],
    },
  },
  pulumi: destroys('destroy|down !--preview-only', 'stack rm'),
  'cdk|aws-cdk|cdktf|helmfile|kamal|copilot': destroys('destroy'),
  'serverless|sls|sst': destroys('remove'),
  'sam|amplify': destroys('delete'),
  azd: destroys('down'),
  vagrant: {
    subcommands: {
      ssh: { options: '-c|--command=', wraps: { script: '--command', afterDashes: true, remote: 'host' } },
    },
    ...destroys('destroy'),
  },

  aws: {
    options: '--profile= --region= --endpoint-url= --output= --query=',
    effects: uploads,
    does: {
      'destroy-cloud-resources': [
        '\\S+ terminate-\\S+|schedule-key-deletion|purge-queue|close-account',
        '\\S+ (batch-)?delete-(?!(message|object|item|tags?|alarms|.*-tagging)$)\\S+',
      ],
      'destroy-bucket-contents': ['s3 rb', 's3 rm --recursive', 's3 sync ... s3:.* --delete'],
      'print-credential': [
        'configure export-credentials',
        'configure get .*(secret_access_key|session_token)',
        'secretsmanager get-secret-value',
        'ssm get-parameters?(-by-path)? --with-decryption',
        'ecr get-login-password',
      ],
    },
  },
  gcloud: {
    options: '--project= --account= --configuration= --format=',
    subcommands: {
      compute: {
        subcommands: {
          ssh: {
            options: '--command= --zone=',
            wraps: { script: '--command', afterDashes: true, joins: true, remote: 'host' },
          },
        },
      },
    },
    effects: uploads,
    does: {
      'destroy-cloud-resources': [`... delete ${NOT_A_DELETE}`],
      'destroy-bucket-contents': [
        'storage rm -r|-R|--recursive',
        'storage rm .*\\*.*',
        'storage rsync --delete-unmatched-destination-objects',
      ],
      'print-credential': ['auth ... print-(access|identity)-token', 'secrets versions access !--out-file'],
      'change-account-tools': ['components install|update|remove'],
    },
  },
  az: {
    does: {
      'destroy-cloud-resources': [`... delete|purge|delete-batch ${NOT_A_DELETE}`],
      'print-credential': ['account get-access-token', 'keyvault secret show'],
      'merge-pull-request': ['repos pr update ... completed'],
      'change-account-tools': ['extension add|remove|update'],
    },
  },
  'doctl|hcloud|linode-cli|scw|openstack|oci': destroys('... delete|destroy|terminate|rm'),

  gsutil: { effects: uploads, does: { 'destroy-bucket-contents': ['rb', 'rm -r|-R', 'rm .*\\*.*', 'rsync -d !-n'] } },
  rclone: { effects: uploads, does: { 'destroy-bucket-contents': ['purge|delete|sync !-n'] } },
  'mc|s3cmd': { does: { 'destroy-bucket-contents': ['rb', 'rm|del -r|--recursive'] } },
  azcopy: { does: { 'destroy-bucket-contents': ['rm|remove --recursive'] } },

  heroku: {
    options: '-a|--app= -r|--remote=',
    subcommands: {
      run: { wraps: { joins: true, remote: 'host' } },
      'pg:psql': {
        options: '-c|--command= -f|--file=',
        sql: { dialect: 'postgresql', inline: '--command', file: '--file' },
      },
    },
    does: {
      'destroy-cloud-resources': ['(apps:|addons:)?destroy'],
      'reset-database': ['pg:reset'],
      'print-credential': ['auth:token|config|pg:credentials:url|redis:credentials'],
    },
  },
  'fly|flyctl': {
    options: '-a|--app=',
    subcommands: {
      ssh: {
        subcommands: {
          console: { options: '-C|--command=', wraps: { script: '--command', afterDashes: true, remote: 'host' } },
        },
      },
    },
    does: {
      'destroy-cloud-resources': ['... destroy', 'apps|volumes|volume|vol delete|rm'],
      'print-credential': ['auth token'],
    },
  },
  railway: {
    options: '-e|--environment= -s|--service=',
    subcommands: { run: { wraps: {} } },
    ...destroys('delete|down'),
  },
  vercel: destroys('remove|rm', 'projects? rm|remove'),
  netlify: destroys('sites:delete'),
  firebase: destroys('firestore:delete|database:remove|functions:delete|hosting:disable'),
  wrangler: {
    subcommands: {
      d1: {
        subcommands: {
          execute: { options: '--command= --file=', sql: { dialect: 'sqlite', inline: '--command', file: '--file' } },
        },
      },
    },
    ...destroys('delete', 'd1|r2|kv|kv:namespace ... delete'),
  },
  supabase: {
    does: {
      'destroy-cloud-resources': ['projects?|databases? delete'],
      'destroy-volumes': ['stop --no-backup'],
      'reset-database': ['db reset'],
    },
  },
  'neonctl|pscale': destroys('projects?|databases? delete'),
};

/** A copy whose target is a bucket. */
function uploads({ options: { operands } }: RawCommand): Touch[] {
  const verb = operands.findIndex((word) => /^(?:cp|sync|rsync|copy)$/.test(word));
  return verb >= 0 && operands[verb + 2]?.includes(':') ? each('send', operands.slice(verb + 1, verb + 2), true) : [];
}
