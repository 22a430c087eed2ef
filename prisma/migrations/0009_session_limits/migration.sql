-- AlterTable
ALTER TABLE "Project" ADD COLUMN "diskMb" INTEGER;
ALTER TABLE "Project" ADD COLUMN "memoryMb" INTEGER;
ALTER TABLE "Project" ADD COLUMN "processes" INTEGER;

-- AlterTable
ALTER TABLE "Session" ADD COLUMN "limits" JSONB;
ALTER TABLE "Session" ADD COLUMN "pausedAtLimit" TEXT;
