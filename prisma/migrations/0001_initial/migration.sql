-- CreateTable
CREATE TABLE "StoredValue" (
    "ownerId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("ownerId", "kind", "name")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "action" TEXT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actorId" TEXT,
    "actorName" TEXT NOT NULL,
    "sessionId" TEXT,
    "summary" TEXT NOT NULL,
    "details" TEXT NOT NULL,
    "prev" TEXT NOT NULL,
    "hash" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "InboxItem" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "rank" INTEGER NOT NULL,
    "sessionId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL DEFAULT 1,
    "data" JSONB NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'open',
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "announced" BOOLEAN NOT NULL DEFAULT false,
    "decidedBy" TEXT,
    "expiresAt" DATETIME,
    "closedAt" DATETIME,
    "closedBy" TEXT,
    "note" TEXT,
    "remember" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "InboxItem_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "sealedUrl" TEXT NOT NULL,
    "setBy" TEXT NOT NULL,
    "triedAt" DATETIME,
    "error" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "RollUp" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "eventId" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "awaited" JSONB NOT NULL
);

-- CreateTable
CREATE TABLE "TrafficDay" (
    "day" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "calls" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "RuleDay" (
    "day" INTEGER NOT NULL,
    "ruleId" TEXT NOT NULL,
    "hits" INTEGER NOT NULL,
    "ran" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "nudged" INTEGER NOT NULL,
    "repeated" INTEGER NOT NULL,
    "tokens" INTEGER NOT NULL,
    "approved" INTEGER NOT NULL,
    "rejected" INTEGER NOT NULL,
    "overruled" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,

    PRIMARY KEY ("day", "ruleId")
);

-- CreateTable
CREATE TABLE "RuleRecord" (
    "ruleId" TEXT NOT NULL PRIMARY KEY,
    "inForceSince" DATETIME,
    "lastHitAt" DATETIME
);

-- CreateTable
CREATE TABLE "NudgeGiven" (
    "sessionId" TEXT NOT NULL,
    "ruleId" TEXT NOT NULL,
    "repeated" BOOLEAN NOT NULL,

    PRIMARY KEY ("sessionId", "ruleId"),
    CONSTRAINT "NudgeGiven_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "LibrarySize" (
    "revision" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "own" INTEGER NOT NULL,
    "builtIn" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "ImportedCall" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT NOT NULL,
    "importedAt" DATETIME NOT NULL,
    "call" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "DismissedSuggestion" (
    "ruleId" TEXT NOT NULL PRIMARY KEY
);

-- CreateTable
CREATE TABLE "Person" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" TEXT NOT NULL DEFAULT 'member',
    "gitName" TEXT,
    "gitEmail" TEXT,
    "removedAt" DATETIME,
    "retiredAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SignIn" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" DATETIME NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL,
    CONSTRAINT "SignIn_userId_fkey" FOREIGN KEY ("userId") REFERENCES "Person" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Credential" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" DATETIME,
    "refreshTokenExpiresAt" DATETIME,
    "scope" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL,
    CONSTRAINT "Credential_userId_fkey" FOREIGN KEY ("userId") REFERENCES "Person" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" DATETIME,
    CONSTRAINT "ApiToken_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Invite" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "note" TEXT,
    "createdById" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Invite_createdById_fkey" FOREIGN KEY ("createdById") REFERENCES "Person" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "PolicyRevision" (
    "revision" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "part" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "savedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "repository" TEXT,
    "setUpCommand" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "projectId" TEXT,
    "state" TEXT NOT NULL DEFAULT 'starting',
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "agent" TEXT NOT NULL,
    "model" TEXT,
    "permissionMode" TEXT NOT NULL,
    "readOnlyDb" BOOLEAN NOT NULL DEFAULT false,
    "dryRun" BOOLEAN NOT NULL DEFAULT false,
    "baseBranch" TEXT,
    "branch" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "firstPort" INTEGER,
    "unsentPrompt" TEXT,
    "revision" INTEGER NOT NULL,
    "snapshotHash" TEXT NOT NULL,
    "account" TEXT,
    "namespaces" BOOLEAN NOT NULL DEFAULT false,
    "baseCommit" TEXT,
    "conversationId" TEXT,
    "keeperSecretHash" TEXT NOT NULL,
    "lastSeq" INTEGER NOT NULL DEFAULT 0,
    "ending" JSONB,
    "guardSilent" BOOLEAN NOT NULL DEFAULT false,
    "step" TEXT,
    "stepAt" DATETIME,
    "blockText" TEXT,
    "blockedAt" DATETIME,
    "blockCount" INTEGER NOT NULL DEFAULT 0,
    CONSTRAINT "Session_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Session_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Session_snapshotHash_fkey" FOREIGN KEY ("snapshotHash") REFERENCES "Snapshot" ("hash") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "content" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "LastScreen" (
    "sessionId" TEXT NOT NULL PRIMARY KEY,
    "ansi" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "cols" INTEGER NOT NULL,
    "rows" INTEGER NOT NULL,
    CONSTRAINT "LastScreen_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Event" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sessionId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "callId" TEXT,
    "data" JSONB NOT NULL,
    CONSTRAINT "Event_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "AuditEntry_action_id_idx" ON "AuditEntry"("action", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_actorId_id_idx" ON "AuditEntry"("actorId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_sessionId_id_idx" ON "AuditEntry"("sessionId", "id");

-- CreateIndex
CREATE INDEX "InboxItem_status_rank_updatedAt_id_idx" ON "InboxItem"("status", "rank", "updatedAt" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "InboxItem_personId_status_idx" ON "InboxItem"("personId", "status");

-- CreateIndex
CREATE INDEX "InboxItem_decidedBy_status_idx" ON "InboxItem"("decidedBy", "status");

-- CreateIndex
CREATE INDEX "InboxItem_sessionId_status_idx" ON "InboxItem"("sessionId", "status");

-- CreateIndex
CREATE INDEX "InboxItem_closedAt_id_idx" ON "InboxItem"("closedAt", "id");

-- CreateIndex
CREATE INDEX "InboxItem_personId_closedAt_id_idx" ON "InboxItem"("personId", "closedAt", "id");

-- CreateIndex
CREATE INDEX "InboxItem_decidedBy_closedAt_id_idx" ON "InboxItem"("decidedBy", "closedAt", "id");

-- CreateIndex
CREATE INDEX "InboxItem_sessionId_kind_key_idx" ON "InboxItem"("sessionId", "kind", "key");

-- CreateIndex
CREATE UNIQUE INDEX "ImportedCall_key_key" ON "ImportedCall"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Person_email_key" ON "Person"("email");

-- CreateIndex
CREATE UNIQUE INDEX "SignIn_token_key" ON "SignIn"("token");

-- CreateIndex
CREATE INDEX "SignIn_userId_idx" ON "SignIn"("userId");

-- CreateIndex
CREATE INDEX "Credential_userId_idx" ON "Credential"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

-- CreateIndex
CREATE INDEX "ApiToken_personId_idx" ON "ApiToken"("personId");

-- CreateIndex
CREATE UNIQUE INDEX "Invite_hash_key" ON "Invite"("hash");

-- CreateIndex
CREATE INDEX "PolicyRevision_part_revision_idx" ON "PolicyRevision"("part", "revision");

-- CreateIndex
CREATE UNIQUE INDEX "Project_name_key" ON "Project"("name");

-- CreateIndex
CREATE INDEX "Session_state_createdAt_idx" ON "Session"("state", "createdAt");

-- CreateIndex
CREATE INDEX "Session_personId_createdAt_idx" ON "Session"("personId", "createdAt");

-- CreateIndex
CREATE INDEX "Session_projectId_createdAt_idx" ON "Session"("projectId", "createdAt");

-- CreateIndex
CREATE INDEX "Session_createdAt_id_idx" ON "Session"("createdAt", "id");

-- CreateIndex
CREATE INDEX "Session_endedAt_createdAt_idx" ON "Session"("endedAt", "createdAt");

-- CreateIndex
CREATE INDEX "Session_personId_endedAt_createdAt_idx" ON "Session"("personId", "endedAt", "createdAt");

-- CreateIndex
CREATE INDEX "Session_projectId_endedAt_createdAt_idx" ON "Session"("projectId", "endedAt", "createdAt");

-- CreateIndex
CREATE INDEX "Session_state_endedAt_createdAt_idx" ON "Session"("state", "endedAt", "createdAt");

-- CreateIndex
CREATE INDEX "Session_blockCount_idx" ON "Session"("blockCount");

-- CreateIndex
CREATE INDEX "Event_sessionId_id_idx" ON "Event"("sessionId", "id");

-- CreateIndex
CREATE INDEX "Event_sessionId_type_id_idx" ON "Event"("sessionId", "type", "id");
