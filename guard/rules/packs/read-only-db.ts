import type { Pack, PackRule } from './pack';

export const READS_ONLY: PackRule = {
  id: 'read-only-db',
  action: 'block',
  severity: 90,
  check: 'sql-write',
  message:
    'Only reads are allowed here. Use SELECT with the SQL written out in full, and report any change that you think is needed.',
  meta: {
    title: 'Database writes',
    why: 'This work needs only to read, so any write is a mistake.',
    added: '2027-01-02',
  },
  examples: {
    should_fire: [
      "psql shop -c 'UPDATE users SET admin = true WHERE id = 7'",
      "psql shop -c 'WITH gone AS (DELETE FROM carts RETURNING *) SELECT count(*) FROM gone'",
      "psql shop -c 'SELECT * INTO backup FROM users'",
    ],
    should_not_fire: ["psql shop -c 'SELECT count(*) FROM users'", "psql shop -c '\\dt'"],
  },
};

export const READ_ONLY_DB: Pack = {
  title: 'Read-only database',
  description: 'Blocks any SQL that is not provably a read.',
  rules: [READS_ONLY],
};
