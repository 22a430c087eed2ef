// What sessions reach with no configuration. No general storage or hosting service is here, such as S3 or
// storage.googleapis.com: anyone can receive data on those. An entry of the team's own list outranks these.

export interface HostGroup {
  title: string;
  /** `{region}` stands for a cloud's region, and a leading `*.` for any name below. */
  hosts: string[];
  ports: number[];
}

const TLS = [443];
const WEB = [80, 443];

export const DEFAULT_HOSTS: HostGroup[] = [
  {
    title: 'Claude Code',
    ports: TLS,
    hosts: [
      'api.anthropic.com',
      'console.anthropic.com',
      'claude.ai',
      'claude.com',
      'platform.claude.com',
      'code.claude.com',
      'downloads.claude.ai',
      'mcp-proxy.anthropic.com',
    ],
  },
  { title: 'Codex', ports: TLS, hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'] },
  {
    title: 'Gemini CLI',
    ports: TLS,
    hosts: [
      'generativelanguage.googleapis.com',
      'cloudcode-pa.googleapis.com',
      'oauth2.googleapis.com',
      'accounts.google.com',
      // Signing in reads the account's name from it.
      'www.googleapis.com',
    ],
  },
  {
    title: 'Amazon Bedrock',
    ports: TLS,
    hosts: [
      'bedrock-runtime.{region}.amazonaws.com',
      'bedrock.{region}.amazonaws.com',
      'bedrock-mantle.{region}.api.aws',
      'aws-external-anthropic.{region}.api.aws',
      'sts.amazonaws.com',
      'sts.{region}.amazonaws.com',
      'oidc.{region}.amazonaws.com',
      'portal.sso.{region}.amazonaws.com',
    ],
  },
  {
    title: 'Vertex AI',
    ports: TLS,
    hosts: [
      'aiplatform.googleapis.com',
      '{region}-aiplatform.googleapis.com',
      'aiplatform.us.rep.googleapis.com',
      'aiplatform.eu.rep.googleapis.com',
      'sts.googleapis.com',
      'iamcredentials.googleapis.com',
    ],
  },
  {
    title: 'npm, pnpm and Yarn',
    ports: WEB,
    hosts: [
      'registry.npmjs.org',
      'registry.npmjs.com',
      'registry.yarnpkg.com',
      'repo.yarnpkg.com',
      'get.pnpm.io',
      'npm.jsr.io',
      'nodejs.org',
    ],
  },
  {
    title: 'pip and uv',
    ports: WEB,
    hosts: ['pypi.org', 'pypi.python.org', 'files.pythonhosted.org', 'releases.astral.sh'],
  },
  { title: 'Cargo', ports: WEB, hosts: ['crates.io', 'index.crates.io', 'static.crates.io', 'static.rust-lang.org'] },
  { title: 'Go', ports: WEB, hosts: ['proxy.golang.org', 'sum.golang.org', 'go.dev', 'golang.org', 'vuln.go.dev'] },
  {
    title: 'Maven and Gradle',
    ports: WEB,
    hosts: [
      'repo.maven.apache.org',
      'repo1.maven.org',
      'services.gradle.org',
      'downloads.gradle.org',
      'plugins.gradle.org',
      'plugins-artifacts.gradle.org',
      'repo.gradle.org',
      'maven.google.com',
      'dl.google.com',
    ],
  },
  { title: 'Bundler', ports: WEB, hosts: ['rubygems.org', 'index.rubygems.org', 'api.rubygems.org'] },
  { title: 'Composer', ports: WEB, hosts: ['packagist.org', 'repo.packagist.org', 'getcomposer.org'] },
  {
    title: 'NuGet',
    ports: WEB,
    hosts: [
      'api.nuget.org',
      'www.nuget.org',
      'globalcdn.nuget.org',
      'azuresearch-usnc.nuget.org',
      'azuresearch-ussc.nuget.org',
    ],
  },
  {
    title: 'git and gh',
    ports: [22, ...WEB],
    hosts: [
      'github.com',
      'ssh.github.com',
      'api.github.com',
      'codeload.github.com',
      'raw.githubusercontent.com',
      'objects.githubusercontent.com',
      'release-assets.githubusercontent.com',
      'github-releases.githubusercontent.com',
      'media.githubusercontent.com',
      'github-cloud.githubusercontent.com',
      'lfs.github.com',
      // GitHub's own bucket, for Git LFS.
      'github-cloud.s3.amazonaws.com',
    ],
  },
];

/** Tools report to these in the background, and work without them. */
export const TELEMETRY_HOSTS: string[] = [
  'statsig.anthropic.com',
  'api.statsig.com',
  'statsigapi.net',
  'cdn.growthbook.io',
  '*.ingest.sentry.io',
  '*.ingest.us.sentry.io',
  '*.ingest.de.sentry.io',
  'http-intake.logs.datadoghq.com',
  'http-intake.logs.us5.datadoghq.com',
  'browser-intake-us5-datadoghq.com',
  'ab.chatgpt.com',
  'play.googleapis.com',
  'telemetry.nextjs.org',
  'telemetry.vercel.com',
  'telemetry.nuxt.com',
  'telemetry.astro.build',
  'analytics.gatsbyjs.com',
  'checkpoint.prisma.io',
  'checkpoint-api.hashicorp.com',
  'telemetry.go.dev',
  'cafe.github.com',
  'scarf.sh',
  '*.scarf.sh',
  'dc.services.visualstudio.com',
  '*.in.applicationinsights.azure.com',
  '*.events.data.microsoft.com',
  'www.google-analytics.com',
  'api.segment.io',
  'us.i.posthog.com',
  'eu.i.posthog.com',
];
