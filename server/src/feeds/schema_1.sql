CREATE TABLE feeds (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL DEFAULT '',
    stamp TEXT NOT NULL,
    last_success INTEGER NOT NULL,
    -- The ids of its stories in order, with spaces between. A new story would shift every row's position.
    story_order TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE TABLE stories (
    feed INTEGER NOT NULL REFERENCES feeds,
    id TEXT NOT NULL,
    likeness INTEGER NOT NULL,
    key INTEGER,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    section TEXT NOT NULL,
    published INTEGER,
    published_nanos INTEGER,
    author TEXT,
    language TEXT,
    link TEXT,
    picture TEXT,
    body_is_html INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (feed, id)
) STRICT;
