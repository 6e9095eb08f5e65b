-- stories.sqlite as schema version 1 wrote it. Never edit this: a new schema gets a file of its own.
PRAGMA user_version = 1;
CREATE TABLE feeds (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, title TEXT NOT NULL DEFAULT '', stamp TEXT NOT NULL,
    last_success INTEGER NOT NULL, story_order TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE TABLE stories (
    feed INTEGER NOT NULL REFERENCES feeds, id TEXT NOT NULL, likeness INTEGER NOT NULL, key INTEGER,
    title TEXT NOT NULL, summary TEXT NOT NULL, section TEXT NOT NULL, published INTEGER, published_nanos INTEGER,
    author TEXT, language TEXT, link TEXT, picture TEXT, body_is_html INTEGER NOT NULL, body TEXT NOT NULL,
    UNIQUE (feed, id)
) STRICT;
-- The feed is https://courier.example/feed, and the second row's guid is "1".
INSERT INTO feeds VALUES (1, 'url:3e7bac7697c879c4cd26eb6b45ebb835', 'Courier', '"v1"' || char(10), 1709640000,
    'aaaaaaaaaaaa bbbbbbbbbbbb');
INSERT INTO stories VALUES
    (1, 'bbbbbbbbbbbb', 1529239417998563517, NULL, 'Tides', '', 'Sea', NULL, NULL, NULL, NULL, NULL, NULL, 0, 'High'),
    (1, 'aaaaaaaaaaaa', 7189252868144242995, 7335560060985733464, 'Fares rise', 'From May', 'Travel', 1709632800,
        500000000, 'Desk', 'en-GB', 'https://courier.example/fares', 'https://courier.example/ferry.jpg', 1,
        '<p>From May</p>');
