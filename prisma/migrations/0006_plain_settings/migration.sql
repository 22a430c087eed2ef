-- AlterTable
ALTER TABLE "StoredValue" ADD COLUMN "secret" BOOLEAN;

-- CreateTable
CREATE TABLE "RetiredSecret" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "ownerId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "storedAfter" DATETIME NOT NULL,
    "retiredAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateIndex
CREATE INDEX "RetiredSecret_ownerId_idx" ON "RetiredSecret"("ownerId");
