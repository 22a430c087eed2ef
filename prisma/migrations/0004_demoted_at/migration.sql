-- AlterTable
ALTER TABLE "Person" ADD COLUMN "demotedAt" DATETIME;
