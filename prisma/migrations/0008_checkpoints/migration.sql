-- AlterTable
ALTER TABLE "Project" ADD COLUMN "leaveOut" TEXT;

-- AlterTable
ALTER TABLE "Session" ADD COLUMN "checkpointState" JSONB;

-- CreateTable
CREATE TABLE "Checkpoint" (
    "number" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sessionId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "callId" TEXT,
    CONSTRAINT "Checkpoint_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Checkpoint_sessionId_number_idx" ON "Checkpoint"("sessionId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "Checkpoint_sessionId_id_key" ON "Checkpoint"("sessionId", "id");

-- Earlier versions listed checkpoints only in Activity.
INSERT OR IGNORE INTO "Checkpoint" ("sessionId", "id", "at", "callId")
SELECT "sessionId", json_extract("data", '$.checkpoint'), "at", "callId" FROM "Event"
WHERE "sessionId" IN (SELECT "id" FROM "Session") AND "type" = 'checkpoint_saved' ORDER BY "id";
