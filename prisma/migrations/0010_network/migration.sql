-- CreateTable
CREATE TABLE "SessionHost" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sessionId" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "port" INTEGER NOT NULL,
    "address" TEXT,
    "kind" TEXT NOT NULL,
    "own" BOOLEAN NOT NULL,
    "connections" INTEGER NOT NULL,
    "refused" INTEGER NOT NULL,
    "bytesSent" REAL NOT NULL,
    "bytesReceived" REAL NOT NULL,
    "lastAt" DATETIME NOT NULL,
    CONSTRAINT "SessionHost_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "SessionHost_sessionId_id_idx" ON "SessionHost"("sessionId", "id");

-- CreateIndex
CREATE INDEX "SessionHost_lastAt_idx" ON "SessionHost"("lastAt");

-- CreateIndex
CREATE UNIQUE INDEX "SessionHost_sessionId_host_port_key" ON "SessionHost"("sessionId", "host", "port");
