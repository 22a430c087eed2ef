-- AlterTable
ALTER TABLE "Session" ADD COLUMN "deletedAt" DATETIME;
ALTER TABLE "Session" ADD COLUMN "removedProjectName" TEXT;

-- CreateIndex
CREATE INDEX "Session_deletedAt_idx" ON "Session"("deletedAt");
