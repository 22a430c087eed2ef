-- CreateTable
CREATE TABLE "PreviewPort" (
    "outerPort" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sessionId" TEXT NOT NULL,
    "port" INTEGER NOT NULL,
    "assignedAt" DATETIME NOT NULL,
    CONSTRAINT "PreviewPort_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "PreviewPort_sessionId_port_key" ON "PreviewPort"("sessionId", "port");
