-- Receipts are pruned by their time, which a wrong clock puts out of step with their order.
CREATE INDEX receipts_by_age ON receipts (at);

-- A story that proved to be the double of another. Its counts are read as that one's.
ALTER TABLE stories ADD COLUMN merged_into INTEGER;
CREATE INDEX stories_merged ON stories (merged_into) WHERE merged_into IS NOT NULL;

-- A tally now starts with the number of its format.
UPDATE periods SET tally = unhex('01' || hex(tally));
UPDATE journal SET tally = unhex('01' || hex(tally));

ALTER TABLE periods ADD COLUMN clicks INTEGER NOT NULL DEFAULT 0;

-- A commit's counts by story and place, keyed as in places.rs.
ALTER TABLE journal ADD COLUMN places BLOB NOT NULL DEFAULT X'02';

-- What each story has had in each place of the front page, for all time. Story 0 is the whole site, on every surface.
CREATE TABLE places (
    story INTEGER PRIMARY KEY,
    tally BLOB NOT NULL
) STRICT;
