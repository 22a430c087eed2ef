-- CreateTable
CREATE TABLE "PendingJob" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "sessionId" TEXT NOT NULL,
    "entry" TEXT NOT NULL,
    CONSTRAINT "PendingJob_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "PendingJob_sessionId_key" ON "PendingJob"("sessionId");
