-- AlterTable
ALTER TABLE "Project" ADD COLUMN "services" TEXT;
