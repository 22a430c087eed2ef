import { expect, test } from 'vitest';
import { guessValue } from './guess';

const guess = (line: string) => guessValue(line.slice(0, line.indexOf('=')), line.slice(line.indexOf('=') + 1));

test.each(
  `AWS_REGION=us-east-1 POSTGRES_PASSWORD=postgres NODE_ENV=production PGUSER=agents TZ=Europe/Berlin LANG=en_US.UTF-8
  S3_BUCKET=acme-assets TOKEN_TTL=3600 WORKERS=4 API_URL=https://api.example.com/v1 GEMINI_MODEL=gemini-2.5-pro
  DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop PGDATABASE=\${SESSION_NAME}_test USE_TOKENS=true
  GIT_SSL_CAINFO=/etc/ssl/ca.pem KEYCLOAK_URL=https://sso.example.com MAIL_FROM=shop@example.com`.split(/\s+/),
)('%s is plain', (line) => expect(guess(line)).toBe('plain'));

test.each(
  `DB_PASSWORD=sesame PIN=1234 PASSWORD_DB=sesame API_KEY_STAGE=sesame STRIPE_KEY_LIVE=correct-horse DB_PW=summer2024 DEPLOY_ENV=x9Kq2mZr7Lp4
  DATABASE_URL=postgres://app:swordfish@db/shop SENTRY_DSN=https://4f9a1c77d0b2@sentry.io/1 PASSWORD=1.2.3
  ALERT_URL=https://chat.example.com/hooks/abcdefgh FEED_URL=https://example.com/feed?k=abc SECRET=/not/path
  REPO_URL=https://me:pa/ss@example.com/repo SECRET_URL=https://example.com/let/me/in/4f9a1c77d0b2`.split(/\s+/),
)('%s is a secret', (line) => expect(guess(line)).toBe('secret'));

test.each(['WORD=sesame', 'CODE=493817', 'SMTP_LOGIN=correct-horse'])('%s could be either', (line) =>
  expect(guess(line)).toBe('unsure'),
);
