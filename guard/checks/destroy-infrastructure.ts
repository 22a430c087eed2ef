import type { Command } from '../shell';
import { Options } from '../shell/options';
import { commandCheck } from './check';
import { recogniser } from './support/recogniser';

const TERRAFORM = 'terraform|tofu|terragrunt';
const KUBERNETES_DATA =
  '(.*,)?(ns|namespaces?|pvc?|persistentvolume(claim)?s?|sts|statefulsets?|deploy(ments?)?|crds?|customresourcedefinitions?|nodes?|secrets?|all)([,/.].*)?';

const destroys = recogniser({
  // First, as a later word may be the name of a thing.
  '': ['gcloud|az ... describe|list|read|show|create|configurations'],
  'cloud resources': [
    `${TERRAFORM} destroy`,
    `${TERRAFORM} apply -destroy|--destroy|-replace|--replace`,
    `${TERRAFORM} workspace delete`,
    `${TERRAFORM} state rm !-dry-run`,
    'terragrunt run-all|run destroy',
    'terragrunt destroy-all',
    'pulumi destroy|down !--preview-only',
    'pulumi stack rm',
    'cdk|aws-cdk|cdktf|vagrant|helmfile|kamal|copilot destroy',
    'serverless|sls|sst remove',
    'sam|amplify delete',
    'azd down',
    'eksctl|kops|kind|k3d|minikube ... delete',
    'aws \\S+ terminate-\\S+|schedule-key-deletion|purge-queue|close-account',
    'aws \\S+ (batch-)?delete-(?!(message|object|item|tags?|alarms|.*-tagging)$)\\S+',
    'gcloud ... delete',
    'az ... delete|purge|delete-batch',
    'doctl|hcloud|linode-cli|scw|openstack|oci ... delete|destroy|terminate|rm',
    'heroku (apps:|addons:)?destroy',
    'fly|flyctl ... destroy',
    'fly|flyctl apps|volumes|volume|vol delete|rm',
    'vercel remove|rm',
    'vercel projects? rm|remove',
    'netlify sites:delete',
    'railway delete|down',
    'wrangler delete',
    'wrangler d1|r2|kv|kv:namespace ... delete',
    'firebase firestore:delete|database:remove|functions:delete|hosting:disable',
    'supabase|neonctl|pscale projects?|databases? delete',
    'bq rm',
  ],
  'what runs in a cluster': [
    `kubectl|oc delete ${KUBERNETES_DATA}`,
    'kubectl|oc delete --all|-A|--all-namespaces|-f|--filename|-k|--kustomize',
    'oc delete project',
    'kubectl|oc delete \\W.*',
    'helm uninstall|delete|del|un',
    'argocd app delete',
    'docker stack rm',
    'kafka-topics|kafka-topics.sh --delete',
  ],
  'volumes and their data': [
    'docker|podman compose down -v|--volumes',
    'docker|podman compose rm -v|--volumes',
    'docker-compose|podman-compose down|rm -v|--volumes',
    'docker|podman volume rm|remove|prune',
    'docker|podman system prune --volumes',
    'podman system reset',
    'docker|podman rm \\W.* -v|--volumes',
    'supabase stop --no-backup',
  ],
  'the contents of a bucket': [
    'aws s3 rb',
    'aws s3 rm --recursive',
    'aws s3 sync ... s3:.* --delete',
    'gsutil rb',
    'gsutil rm -r|-R',
    'gsutil rm .*\\*.*',
    'gsutil rsync -d !-n',
    'gcloud storage rm -r|-R|--recursive',
    'gcloud storage rm .*\\*.*',
    'gcloud storage rsync --delete-unmatched-destination-objects',
    'rclone purge|delete|sync !-n',
    'mc|s3cmd rb',
    'mc|s3cmd rm|del -r|--recursive',
    'azcopy rm|remove --recursive',
  ],
  'every scheduled job of the account': ['crontab -r'],
  'a repository or a release': ['gh|glab repo|project|release delete', 'npm unpublish'],
});

function destroyedByApi({ name, args }: Command): string | undefined {
  if (name !== 'gh' && name !== 'curl') return undefined;
  const options = new Options(args, '-X --method --request -H');
  if (options.value('-X --method --request')?.toUpperCase() !== 'DELETE') return undefined;
  if (options.operands.some((operand) => /:9200\/[^/]+\/?$/.test(operand))) return 'a search index';
  const repository = /^(?:https:\/\/api\.github\.com)?\/?repos\/[^/]+\/[^/]+\/?$/;
  return options.operands.some((operand) => repository.test(operand)) ? 'a repository' : undefined;
}

const plans = recogniser({ destruction: [`${TERRAFORM} plan -destroy -out`], apply: [`${TERRAFORM} apply \\S+`] });

/** A saved plan is applied, and this call made one that destroys. */
function destroyedByPlan(command: Command, commands: Command[]): string | undefined {
  return plans(command) === 'apply' && commands.slice(0, 100).some((other) => plans(other) === 'destruction')
    ? 'cloud resources'
    : undefined;
}

export const destroyInfrastructure = commandCheck(
  'destroy-infrastructure',
  'Destroys infrastructure, volumes, buckets or repositories',
  (command, { commands }) => {
    const what = destroys(command) ?? destroyedByApi(command) ?? destroyedByPlan(command, commands);
    return what && `It destroys ${what}.`;
  },
);
