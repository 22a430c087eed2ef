-- AlterTable
ALTER TABLE "Session" ADD COLUMN "keyOwner" TEXT;
