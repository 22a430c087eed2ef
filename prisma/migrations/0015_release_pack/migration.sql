-- The release pack is on by default, also where Guardrails was saved before the pack existed.
INSERT INTO "PolicyRevision" ("revision", "part", "content", "summary", "authorId", "authorName", "savedAt")
SELECT (SELECT max("revision") + 1 FROM "PolicyRevision"), "part", json_insert("content", '$.extends[#]', 'release'),
    'Added the pack release', 'upgrade', 'An upgrade', strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now')
FROM "PolicyRevision"
WHERE "revision" = (SELECT max("revision") FROM "PolicyRevision" WHERE "part" = 'guardrails');
