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

const CHANGE = 'create|update|patch|set|deploy|stop|restart|resize|scale|import|restore|update-traffic';
const NOT_A_CHANGE = '!describe|list|read|show';
const EVERYONE = 'all(Authenticated)?Users';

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
      'apply-infrastructure': ['apply|apply-all', 'run-all|run apply', 'state push'],
      'change-service': ['import|taint|force-unlock', 'state mv !-dry-run'],
    },
  },
  pulumi: {
    does: {
      'destroy-cloud-resources': ['destroy|down !--preview-only', 'stack rm'],
      'apply-infrastructure': ['up|update'],
    },
  },
  'cdk|aws-cdk|cdktf|helmfile': {
    does: { 'destroy-cloud-resources': ['destroy'], 'apply-infrastructure': ['deploy|apply|sync !--no-execute'] },
  },
  'kamal|copilot': { does: { 'destroy-cloud-resources': ['destroy'], deploy: ['(re)?deploy|rollback', 'svc deploy'] } },
  // Their default stage is one for development.
  'serverless|sls|sst': { does: { 'destroy-cloud-resources': ['remove'], 'change-service': ['deploy|rollback'] } },
  'sam|amplify': {
    does: {
      'destroy-cloud-resources': ['delete'],
      'apply-infrastructure': ['deploy|push|publish !--no-execute-changeset'],
    },
  },
  azd: {
    does: {
      'destroy-cloud-resources': ['down'],
      'apply-infrastructure': ['up|provision !--preview'],
      deploy: ['deploy'],
    },
  },
  'ansible-playbook': {
    does: { 'change-service': ['!-C|--check|--syntax-check|--list-tasks|--list-hosts|--list-tags'] },
  },
  eb: { does: { 'destroy-cloud-resources': ['terminate'], deploy: ['deploy'] } },
  'cap|dep|mina': { does: { 'change-service': ['... deploy(:rollback)?'] } },
  vagrant: {
    subcommands: {
      ssh: { options: '-c|--command=', wraps: { script: '--command', afterDashes: true, remote: 'host' } },
    },
    ...destroys('destroy'),
  },

  aws: {
    options: '--profile= --region= --endpoint-url= --output= --query= --acl= --cidr= --values-to-add=',
    effects: uploads,
    does: {
      'destroy-cloud-resources': [
        '\\S+ terminate-\\S+|schedule-key-deletion|purge-queue|close-account',
        '\\S+ (batch-)?delete-(?!(message|object|item|tags?|alarms|.*-tagging)$)\\S+',
      ],
      'destroy-bucket-contents': ['s3 rb', 's3 rm --recursive', 's3 sync ... s3:.* --delete'],
      'apply-infrastructure': [
        'cloudformation deploy|(create|update)-stack|execute-change-set !--no-execute-changeset',
      ],
      'make-public': [
        's3|s3api --acl=public-read.*',
        's3api delete-public-access-block',
        'rds modify-db-(cluster-)?snapshot-attribute --values-to-add=all',
        'rds --publicly-accessible',
        'ec2 authorize-security-group-ingress --cidr=0.0.0.0/0',
      ],
      'change-service': [
        '\\S+ (create|update|put|modify|delete|set|stop|reboot|restore|deregister|detach|change|batch-write)-(?!query$|change-set$)\\S+',
        's3 rm|mv',
        's3 cp|sync \\S+ s3:.*',
      ],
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
    options: '--project= --account= --configuration= --format= --member=',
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
      deploy: ['... app|run|functions deploy !--no-promote|--no-traffic'],
      'make-public': [`... add-iam-policy-binding --member=${EVERYONE}`],
      'change-service': [`... ${CHANGE} !config|auth|components ${NOT_A_CHANGE}`, 'storage rm|mv'],
      'print-credential': ['... auth ... print-(access|identity)-token', 'secrets versions access !--out-file'],
      'change-account-tools': ['components install|update|remove'],
    },
  },
  az: {
    options: '--public-access=',
    does: {
      'destroy-cloud-resources': [`... delete|purge|delete-batch ${NOT_A_DELETE}`],
      deploy: ['webapp|functionapp|containerapp up|deploy'],
      'apply-infrastructure': ['deployment \\S+ create !-w|--what-if'],
      'make-public': ['storage container --public-access=blob|container'],
      'change-service': [`... ${CHANGE} !account|config|repos ${NOT_A_CHANGE}`],
      'print-credential': ['account get-access-token', 'keyvault secret show'],
      'merge-pull-request': ['repos pr update ... completed'],
      'change-account-tools': ['extension add|remove|update'],
    },
  },
  'doctl|hcloud|linode-cli|scw|openstack|oci': destroys('... delete|destroy|terminate|rm'),

  gsutil: {
    effects: uploads,
    does: {
      'destroy-bucket-contents': ['rb', 'rm -r|-R', 'rm .*\\*.*', 'rsync -d !-n'],
      'make-public': [`iam|acl ch ... ${EVERYONE}:.* !-d`, 'acl set public-read.*'],
    },
  },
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
      deploy: ['container:release|pipelines:promote|(releases:)?rollback'],
      'change-service': ['config:(un)?set|(ps:)?(scale|restart|stop)|maintenance:on'],
      'reset-database': ['pg:reset', 'pg:backups:restore'],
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
      deploy: ['deploy !--build-only'],
      'change-service': ['secrets set|unset|import', 'scale count|vm|memory', 'apps|machines? restart|stop|update'],
      'print-credential': ['auth token'],
    },
  },
  railway: {
    options: '-e|--environment= -s|--service=',
    subcommands: { run: { wraps: {} } },
    does: {
      'destroy-cloud-resources': ['delete|down', 'volumes?|environment|service|project delete|remove|rm'],
      deploy: ['up|redeploy'],
    },
  },
  vercel: {
    options: '--target= -t|--token= -S|--scope=',
    does: {
      'destroy-cloud-resources': ['remove|rm', 'projects? rm|remove'],
      deploy: ['--prod !build|pull|ls|list', '--target=production !build|pull|ls|list', 'promote|rollback !status'],
      'change-service': ['env add|rm|remove|update'],
    },
  },
  'netlify|netlify-cli|ntl': {
    does: { 'destroy-cloud-resources': ['sites:delete'], deploy: ['deploy -p|--prod|--prod-if-unlocked'] },
  },
  'firebase|firebase-tools': {
    does: {
      'destroy-cloud-resources': ['firestore:delete|database:remove|functions:delete|hosting:disable'],
      deploy: ['deploy'],
    },
  },
  wrangler: {
    options: '-e|--env= --branch=',
    subcommands: {
      d1: {
        subcommands: {
          execute: { options: '--command= --file=', sql: { dialect: 'sqlite', inline: '--command', file: '--file' } },
        },
      },
    },
    does: {
      'destroy-cloud-resources': ['delete', 'd1|r2|kv|kv:namespace ... delete'],
      deploy: [
        'deploy|publish|rollback',
        'versions deploy',
        'pages deploy !--branch',
        'pages deploy --branch=main|master|production',
      ],
      'change-service': ['secret put|delete|bulk', 'd1 migrations apply !--local'],
    },
  },
  supabase: {
    does: {
      'destroy-cloud-resources': ['projects?|databases? delete'],
      'destroy-volumes': ['stop --no-backup'],
      deploy: ['functions deploy', 'db push !--local'],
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
