-- Receipts are pruned by their time, which a wrong clock puts out of step with their order.
CREATE INDEX receipts_by_age ON receipts (at);

-- A story that proved to be the double of another. Its counts are read as that one's.
ALTER TABLE stories ADD COLUMN merged_into INTEGER;
CREATE INDEX stories_merged ON stories (merged_into) WHERE merged_into IS NOT NULL;
