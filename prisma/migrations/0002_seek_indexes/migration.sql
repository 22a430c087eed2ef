-- DropIndex
DROP INDEX "InboxItem_sessionId_status_idx";

-- DropIndex
DROP INDEX "InboxItem_decidedBy_status_idx";

-- DropIndex
DROP INDEX "InboxItem_personId_status_idx";

-- CreateIndex
CREATE INDEX "Event_sessionId_callId_type_idx" ON "Event"("sessionId", "callId", "type");

-- CreateIndex
CREATE INDEX "InboxItem_personId_status_rank_updatedAt_id_kind_idx" ON "InboxItem"("personId", "status", "rank", "updatedAt" DESC, "id" DESC, "kind");

-- CreateIndex
CREATE INDEX "InboxItem_decidedBy_status_rank_updatedAt_id_idx" ON "InboxItem"("decidedBy", "status", "rank", "updatedAt" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "InboxItem_announced_status_rank_createdAt_idx" ON "InboxItem"("announced", "status", "rank", "createdAt");

-- CreateIndex
CREATE INDEX "InboxItem_sessionId_status_rank_updatedAt_id_idx" ON "InboxItem"("sessionId", "status", "rank", "updatedAt" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "InboxItem_sessionId_closedAt_id_idx" ON "InboxItem"("sessionId", "closedAt", "id");
