import type { Pack } from './pack';

export const RELEASE: Pack = {
  title: 'Releases',
  description: 'Asks before something is published, deployed, applied to infrastructure or made public.',
  rules: [
    {
      id: 'publish-package',
      action: 'ask',
      severity: 54,
      check: 'publish-package',
      message: 'Check the release with a dry run, or build the package without uploading it.',
      meta: {
        title: 'Publishing a package',
        why: 'A version that others have fetched cannot be taken back, and its number cannot be used again.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['npm publish', 'twine upload dist/*', 'docker push acme/shop:2.0'],
        should_not_fire: ['npm publish --dry-run', 'npm pack'],
      },
    },
    {
      id: 'deploy',
      action: 'ask',
      severity: 54,
      check: 'deploy',
      message: 'Deploy a preview, or name a stage such as staging.',
      meta: {
        title: 'Deploying to production',
        why: 'Users get the change at once, before anyone has reviewed it.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['vercel --prod', 'fly deploy'],
        should_not_fire: ['vercel deploy', 'fly deploy --app shop-staging'],
      },
    },
    {
      id: 'apply-infrastructure',
      action: 'ask',
      severity: 54,
      check: 'apply-infrastructure',
      message: 'Show the changes with a plan, a preview or a diff.',
      meta: {
        title: 'Applying infrastructure changes',
        why: 'A small edit can replace a database or cut off a network, and only the plan shows it.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['terraform apply -auto-approve', 'pulumi up --yes'],
        should_not_fire: ['terraform plan', 'cdk diff'],
      },
    },
    {
      id: 'make-public',
      action: 'ask',
      severity: 54,
      check: 'make-public',
      message: 'Keep it private, and share it with named people or through a signed link.',
      meta: {
        title: 'Making something public',
        why: 'What was public for a minute may have been copied for good.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['gh repo edit --visibility public', 'aws s3 cp report.pdf s3://acme/ --acl public-read'],
        should_not_fire: ['gh repo create shop --private'],
      },
    },
  ],
};
