-- Stories get a life cycle, and copies of one are merged. Times are in milliseconds, except `published`.
CREATE TABLE aliases (id TEXT PRIMARY KEY, merged_into TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- A hash of the feed's id.
ALTER TABLE feeds ADD COLUMN own_id INTEGER;
ALTER TABLE feeds ADD COLUMN language TEXT;
-- Whether its stories were on the site when the server last ran.
ALTER TABLE feeds ADD COLUMN is_configured INTEGER NOT NULL DEFAULT 1;
-- Every feed is read again.
UPDATE feeds SET stamp = '';

ALTER TABLE stories DROP COLUMN likeness;
-- A JSON array.
ALTER TABLE stories ADD COLUMN categories TEXT NOT NULL DEFAULT '[]';
ALTER TABLE stories ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
-- Stands for the date that the feed gave, which `published` may not be.
ALTER TABLE stories ADD COLUMN given_date INTEGER;
ALTER TABLE stories ADD COLUMN presence TEXT NOT NULL DEFAULT 'unknown';
ALTER TABLE stories ADD COLUMN first_seen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stories ADD COLUMN was_imported INTEGER NOT NULL DEFAULT 1;
ALTER TABLE stories ADD COLUMN changed INTEGER;

UPDATE stories SET
    given_date = published,
    published = iif(published > unixepoch('now', '+1 day'), NULL, published),
    categories = iif(section = (SELECT title FROM feeds WHERE number = feed), '[]', json_array(section));

-- Version 1 cut a summary anywhere and left the ellipsis to the page. Trimming every character but the space
-- takes off the last word, which may be broken.
UPDATE stories SET summary = iif(
    instr(substr(summary, 150, 150), ' '),
    rtrim(rtrim(substr(summary, 1, 299), replace(summary, ' ', '')), ' ,.;:'),
    substr(summary, 1, 299)
) || '…' WHERE length(summary) >= 299;
