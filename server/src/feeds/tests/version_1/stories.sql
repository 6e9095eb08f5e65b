-- A dump of what release 0.1.0 stored from the two feeds beside this file, when main.rss had three more items
-- at first. Only the folder's name was changed. Never edit this: a new schema gets a file of its own.
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE feeds (
        number INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL DEFAULT '',
        stamp TEXT NOT NULL,
        last_success INTEGER NOT NULL,
        -- The ids of its stories in order, with spaces between. A new story would shift every row's position.
        story_order TEXT NOT NULL DEFAULT ''
    ) STRICT;
INSERT INTO feeds VALUES(1,'/srv/feeds/main.rss','Courier','651 (10166307, 1799087421, 341771641) 0.1.0',1799087421,'bju7pitt2ivg nh6jkg43s6uq slnon2r2pd5i e6phuh443ytm camywpuidhh6 s2uh3paomxrz');
INSERT INTO feeds VALUES(2,'/srv/feeds/travel.rss','Courier: Travel','299 (10166308, 1799087420, 320290584) 0.1.0',1799087421,'u537p2uolcgp');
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
INSERT INTO stories VALUES(1,'bju7pitt2ivg',7834248436921867280,-3230822797570845496,'Lock reopens','After a year.','Courier',1709719200,0,NULL,'en-GB','https://courier.example/lock',NULL,0,'After a year.');
INSERT INTO stories VALUES(1,'nh6jkg43s6uq',7834248436921867280,9182598765877654241,'Lock reopens','After a year.','Courier',1709719200,0,NULL,'en-GB','https://courier.example/lock',NULL,0,'After a year.');
INSERT INTO stories VALUES(1,'slnon2r2pd5i',-6056147258636686822,2185359733380897626,'Fares rise','From May. By a tenth.','Courier',1709632800,0,NULL,'en-GB','https://courier.example/fares',NULL,1,'<p>From May.</p><p>By a tenth.</p>');
INSERT INTO stories VALUES(1,'e6phuh443ytm',-451860449384581116,8843530219707287542,'Mistyped year','Oops.','Courier',30110868000,0,NULL,'en-GB','https://courier.example/typo',NULL,0,'Oops.');
INSERT INTO stories VALUES(1,'camywpuidhh6',5619436670084734153,8325119151795528007,'Taken back','Untrue.','Courier',1709805600,0,NULL,'en-GB','https://courier.example/wrong',NULL,0,'Untrue.');
INSERT INTO stories VALUES(1,'s2uh3paomxrz',7818512675997260315,7362168868220989692,'Tides','Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters','Sea',1709287200,500000000,'Jo March','en-GB','https://courier.example/tides','https://courier.example/tide.jpg',1,'<p>Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters Highest waters');
INSERT INTO stories VALUES(2,'u537p2uolcgp',-6056147258636686822,2185359733380897626,'Fares rise','From May. By a tenth.','Courier: Travel',1709632800,0,NULL,'en-GB','https://courier.example/fares',NULL,1,'<p>From May.</p><p>By a tenth.</p>');
COMMIT;
