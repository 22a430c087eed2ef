-- AlterTable
ALTER TABLE "Session" ADD COLUMN "heldCall" TEXT;

-- AlterTable
ALTER TABLE "Webhook" ADD COLUMN "retryAt" DATETIME;

-- CreateTable
CREATE TABLE "RemovedRule" (
    "ruleId" TEXT NOT NULL PRIMARY KEY,
    "rule" TEXT NOT NULL,
    "removedAt" DATETIME NOT NULL
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_RuleDay" (
    "day" INTEGER NOT NULL,
    "ruleId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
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

    PRIMARY KEY ("day", "ruleId", "revision")
);
INSERT INTO "new_RuleDay" ("approved", "day", "errors", "failed", "hits", "nudged", "overruled", "ran", "rejected", "repeated", "ruleId", "tokens") SELECT "approved", "day", "errors", "failed", "hits", "nudged", "overruled", "ran", "rejected", "repeated", "ruleId", "tokens" FROM "RuleDay";
DROP TABLE "RuleDay";
ALTER TABLE "new_RuleDay" RENAME TO "RuleDay";
CREATE TABLE "new_RuleRecord" (
    "ruleId" TEXT NOT NULL PRIMARY KEY,
    "inForceSince" DATETIME,
    "changedIn" INTEGER NOT NULL DEFAULT 0,
    "addedAt" DATETIME,
    "lastHitAt" DATETIME
);
INSERT INTO "new_RuleRecord" ("inForceSince", "lastHitAt", "ruleId") SELECT "inForceSince", "lastHitAt", "ruleId" FROM "RuleRecord";
DROP TABLE "RuleRecord";
ALTER TABLE "new_RuleRecord" RENAME TO "RuleRecord";
CREATE TABLE "new_TrafficDay" (
    "day" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "calls" INTEGER NOT NULL,

    PRIMARY KEY ("day", "revision")
);
INSERT INTO "new_TrafficDay" ("calls", "day") SELECT "calls", "day" FROM "TrafficDay";
DROP TABLE "TrafficDay";
ALTER TABLE "new_TrafficDay" RENAME TO "TrafficDay";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
