-- CreateTable
CREATE TABLE "ModelRequest" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "sessionId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "inputTokens" REAL NOT NULL,
    "cacheReadTokens" REAL NOT NULL,
    "cacheWriteTokens" REAL NOT NULL,
    "outputTokens" REAL NOT NULL,
    "costUsd" REAL,
    "incompleteRequests" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "UsageTotal" (
    "splitBy" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "requests" REAL NOT NULL,
    "inputTokens" REAL NOT NULL,
    "cacheReadTokens" REAL NOT NULL,
    "cacheWriteTokens" REAL NOT NULL,
    "outputTokens" REAL NOT NULL,
    "pricedUsd" REAL NOT NULL,
    "unpricedRequests" REAL NOT NULL,
    "incompleteRequests" REAL NOT NULL,

    PRIMARY KEY ("splitBy", "day", "personId", "projectId", "model")
);

-- CreateTable
CREATE TABLE "UsageProject" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "model" TEXT NOT NULL PRIMARY KEY,
    "input" REAL NOT NULL,
    "output" REAL NOT NULL,
    "cacheRead" REAL,
    "cacheWrite" REAL
);

-- CreateTable
CREATE TABLE "Budget" (
    "scope" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "usd" REAL NOT NULL,

    PRIMARY KEY ("scope", "subjectId")
);

-- CreateTable
CREATE TABLE "BudgetWarning" (
    "personId" TEXT NOT NULL,
    "key" TEXT NOT NULL,

    PRIMARY KEY ("personId", "key")
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "projectId" TEXT,
    "state" TEXT NOT NULL DEFAULT 'starting',
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "deletedAt" DATETIME,
    "removedProjectName" TEXT,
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
    "keyOwner" TEXT,
    "baseCommit" TEXT,
    "conversationId" TEXT,
    "keeperSecretHash" TEXT NOT NULL,
    "lastSeq" INTEGER NOT NULL DEFAULT 0,
    "ending" JSONB,
    "guardSilent" BOOLEAN NOT NULL DEFAULT false,
    "checkpointState" JSONB,
    "limits" JSONB,
    "pausedAtLimit" TEXT,
    "usage" JSONB,
    "waitsForBudget" BOOLEAN NOT NULL DEFAULT false,
    "step" TEXT,
    "stepAt" DATETIME,
    "heldCall" TEXT,
    "blockText" TEXT,
    "blockedAt" DATETIME,
    "blockCount" INTEGER NOT NULL DEFAULT 0,
    CONSTRAINT "Session_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Session_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Session_snapshotHash_fkey" FOREIGN KEY ("snapshotHash") REFERENCES "Snapshot" ("hash") ON DELETE RESTRICT ON UPDATE CASCADE
);
INSERT INTO "new_Session" ("account", "agent", "baseBranch", "baseCommit", "blockCount", "blockText", "blockedAt", "branch", "checkpointState", "conversationId", "createdAt", "deletedAt", "dryRun", "endedAt", "ending", "firstPort", "folder", "guardSilent", "heldCall", "id", "keeperSecretHash", "keyOwner", "lastSeq", "limits", "model", "name", "namespaces", "pausedAtLimit", "permissionMode", "personId", "projectId", "readOnlyDb", "removedProjectName", "revision", "snapshotHash", "startedAt", "state", "step", "stepAt", "unsentPrompt") SELECT "account", "agent", "baseBranch", "baseCommit", "blockCount", "blockText", "blockedAt", "branch", "checkpointState", "conversationId", "createdAt", "deletedAt", "dryRun", "endedAt", "ending", "firstPort", "folder", "guardSilent", "heldCall", "id", "keeperSecretHash", "keyOwner", "lastSeq", "limits", "model", "name", "namespaces", "pausedAtLimit", "permissionMode", "personId", "projectId", "readOnlyDb", "removedProjectName", "revision", "snapshotHash", "startedAt", "state", "step", "stepAt", "unsentPrompt" FROM "Session";
DROP TABLE "Session";
ALTER TABLE "new_Session" RENAME TO "Session";
CREATE INDEX "Session_state_createdAt_idx" ON "Session"("state", "createdAt");
CREATE INDEX "Session_personId_createdAt_idx" ON "Session"("personId", "createdAt");
CREATE INDEX "Session_projectId_createdAt_idx" ON "Session"("projectId", "createdAt");
CREATE INDEX "Session_createdAt_id_idx" ON "Session"("createdAt", "id");
CREATE INDEX "Session_endedAt_createdAt_idx" ON "Session"("endedAt", "createdAt");
CREATE INDEX "Session_personId_endedAt_createdAt_idx" ON "Session"("personId", "endedAt", "createdAt");
CREATE INDEX "Session_projectId_endedAt_createdAt_idx" ON "Session"("projectId", "endedAt", "createdAt");
CREATE INDEX "Session_state_endedAt_createdAt_idx" ON "Session"("state", "endedAt", "createdAt");
CREATE INDEX "Session_blockCount_idx" ON "Session"("blockCount");
CREATE INDEX "Session_deletedAt_idx" ON "Session"("deletedAt");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "ModelRequest_at_idx" ON "ModelRequest"("at");

-- CreateIndex
CREATE INDEX "ModelRequest_sessionId_at_idx" ON "ModelRequest"("sessionId", "at");

-- CreateIndex
CREATE INDEX "ModelRequest_model_costUsd_idx" ON "ModelRequest"("model", "costUsd");
