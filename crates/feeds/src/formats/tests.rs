use super::*;
use crate::article_html;

fn stories(document: impl Into<Vec<u8>>) -> Vec<Story> {
    parse(&document.into(), &Origin::default())
        .unwrap()
        .entries
        .into_iter()
        .map(|entry| entry.story)
        .collect()
}

fn error(document: &str) -> String {
    format!("{:#}", parse(document.as_bytes(), &Origin::default()).unwrap_err())
}

fn rss(item: &str) -> String {
    format!(
        "<rss><channel><title>Courier</title><link>https://courier.example/</link><item>{item}</item></channel></rss>"
    )
}

fn published(story: &Story) -> String {
    story.published.unwrap().to_rfc3339()
}

#[test]
fn an_rss_item_fills_every_field() {
    let story = &stories(rss(r#"
        <title>Ferry &amp; bus fares&nbsp;rise at P & Q</title><link>/news/fares?a=1&b=2</link>
        <description>From <b>May</b>, all &lt;of&gt; them</description><category>Travel</category>
        <category> </category><dc:subject>Money</dc:subject><category>Travel</category>
        <content:encoded><![CDATA[<p><a href="map">Map</a></p>]]></content:encoded>
        <author>desk@courier.example（港の係）</author><dc:language>en_GB</dc:language>
        <pubDate>Tue, 05 Mar 2024 10:00:00 +0100</pubDate><itunes:duration>99999999999999999999</itunes:duration>
        <media:thumbnail url="/small.jpg" width="140"/><media:thumbnail url="/wide.jpg" width="900"/>
        <enclosure url="/talk.mp3" type="audio/mpeg"/>"#))[0];
    assert_eq!(story.title, "Ferry & bus fares rise at P & Q");
    assert_eq!(story.summary, "From May, all <of> them");
    assert_eq!((&*story.section, &*story.categories.join("+")), ("Travel", "Travel+Money"));
    assert_eq!(published(story), "2024-03-05T09:00:00+00:00");
    assert_eq!(story.author.as_deref(), Some("港の係"));
    assert_eq!(story.language.as_deref(), Some("en-GB"));
    assert_eq!(story.link.as_deref(), Some("https://courier.example/news/fares?a=1&b=2"));
    assert_eq!(story.picture.as_deref(), Some("https://courier.example/wide.jpg"));
    assert!(article_html(story).contains(r#"href="https://courier.example/news/map""#));
}

#[test]
fn atom_types_decide_what_is_markup_and_links_follow_xml_base() {
    let stories = stories(
        r#"<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="https://log.example/" xml:lang="de">
        <a:title>Log</a:title><a:author><a:name>Desk</a:name><a:uri>/desk</a:uri></a:author>
        <a:entry xml:base="2024/"><a:title>&lt;b&gt;Plain&lt;/b&gt;</a:title><a:link rel="edit" href="x"/>
          <a:link href="one/"/><a:category term="t" label="Tides"/><a:updated>2024-03-05T10:00:00Z</a:updated>
          <a:content type="xhtml"><div>1 &lt; 2<br/><img src="a.jpg"/></div></a:content></a:entry>
        <a:entry><a:title type="html">&lt;b&gt;Bold&lt;/b&gt;</a:title><a:content type="?" src="x"/></a:entry>
        </a:feed>"#,
    );
    let [first, second] = &stories[..] else { panic!("{stories:?}") };
    assert_eq!((&*first.title, &*first.summary, &*first.section), ("<b>Plain</b>", "1 < 2", "Tides"));
    assert_eq!(first.link.as_deref(), Some("https://log.example/2024/one/"));
    assert_eq!(first.picture.as_deref(), Some("https://log.example/2024/a.jpg"));
    assert!(article_html(first).contains("https://log.example/2024/a.jpg"));
    assert_eq!(published(first), "2024-03-05T10:00:00+00:00");
    assert_eq!((&*second.title, &*second.section), ("Bold", "Log"));
    assert_eq!((second.author.as_deref(), second.language.as_deref()), (Some("Desk"), Some("de")));
}

#[test]
fn older_dialects_are_read() {
    let rdf = r#"<rdf:RDF xmlns="http://my.netscape.com/rdf/simple/0.9/"><channel><title>Old</title></channel>
        <item><title>Tides</title><dc:subject>Sea</dc:subject><dc:date>2004-03-05</dc:date>
        <enc:enclosure rdf:resource="https://old.example/a.jpg" type="image/jpeg"/></item></rdf:RDF>"#;
    assert_eq!(stories(rdf)[0].picture.as_deref(), Some("https://old.example/a.jpg"));
    let atom = r#"<feed version="0.3" xmlns="http://purl.org/atom/ns#"><title>Sea</title><entry>
        <title type="text/html" mode="escaped">&lt;i&gt;Tides&lt;/i&gt;</title><issued>2004-03-05</issued></entry></feed>"#;
    let prefixed = r#"<rdf:RDF xmlns:r="http://purl.org/rss/1.0/"><r:channel><r:title>Sea</r:title></r:channel>
        <r:item><r:title>Tides</r:title><dc:date>2004-03-05</dc:date></r:item></rdf:RDF>"#;
    for document in [rdf, atom, prefixed] {
        let story = &stories(document)[0];
        assert_eq!((&*story.title, &*story.section), ("Tides", "Sea"));
        assert_eq!(published(story), "2004-03-05T00:00:00+00:00");
    }
}

#[test]
fn other_vocabularies_fill_in_what_an_rss_item_lacks_and_override_nothing() {
    let borrowed = r#"<media:title>Film</media:title><dc:description>&lt;p&gt;About&lt;/p&gt;</dc:description>
        <atom:link href="/film"/><image>https://courier.example/still.jpg</image>
        <author><name>Desk &amp; Co</name><email>desk@courier.example</email></author>"#;
    let story = &stories(rss(borrowed))[0];
    assert_eq!((&*story.title, &*story.summary), ("Film", "About"));
    assert_eq!(story.link.as_deref(), Some("https://courier.example/film"));
    assert_eq!(story.picture.as_deref(), Some("https://courier.example/still.jpg"));
    assert_eq!(story.author.as_deref(), Some("Desk & Co"));

    let own = "<title>Own &#1071;&#146;s</title><description>Text</description><link>/own</link>";
    let story = &stories(rss(&format!("{own}{borrowed}")))[0];
    assert_eq!((&*story.title, &*story.summary), ("Own Я’s", "Text"));
    assert_eq!(story.link.as_deref(), Some("https://courier.example/own"));
}

#[test]
fn json_feed_titles_are_plain_and_odd_types_are_tolerated() {
    let stories = stories(
        r#"{"title": "Wire", "items": [
            {"id": 7, "title": "<ACME> &amp;\nco&#8217;s\ud83d", "tags": "Firms", "image": "https://wire.example/a.png",
             "url": "javascript:go()", "authors": null, "date_published": false, "content_html": "<p>Up</p>"},
            null, {}]}"#,
    );
    let [story] = &stories[..] else { panic!("{stories:?}") };
    assert_eq!((&*story.title, &*story.summary, &*story.section), ("<ACME> &amp; co’s", "Up", "Firms"));
    assert_eq!((story.picture.as_deref(), story.link.as_deref()), (Some("https://wire.example/a.png"), None));
}

#[test]
fn the_same_feed_saved_another_way_gives_the_same_stories() {
    let bare =
        rss("<title>Новый мост откроют весной</title>\n<description>Работы\nпочти закончены</description>");
    let declared = format!("<?xml version=\"1.0\" encoding=\"koi8-r\"?>\n{bare}");
    let with_mark = format!("\u{feff}{declared}");
    let expected = stories(bare.clone());
    assert_eq!(expected[0].title, "Новый мост откроют весной");
    for bytes in [
        encoding_rs::KOI8_R.encode(&declared).0.into_owned(),
        encoding_rs::WINDOWS_1251.encode(&bare).0.into_owned(),
        encoding_rs::ISO_2022_JP.encode(&declared.replace("koi8-r", "iso-2022-jp")).0.into_owned(),
        with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        declared.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_mark.replace('\n', "\r\n").into_bytes(),
        declared.replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(stories(bytes), expected);
    }
}

#[test]
fn dates_are_read_in_the_forms_that_feeds_use() {
    for text in [
        "2024-03-05T15:04:00+01:00",
        "2024-03-05T15:04+0100",
        "2024/03/05 14:04:00",
        "05.03.2024 17:04 MSK",
        "Tue Mar 05 15:04:00 +0100 2024",
        "Tue, 05 Mar 2024 14:04:00 GMT",
        "Friday, 5 March 24 9:04 EST",
        "mar, 05 mar 2024 15:04:00 CET",
        "Ter, 05 Mar 2024 11:04:00 -0300",
        "March 5th, 2024 at 7:34 PM GMT+5:30",
        "Tue, 05 Mar 2024 15.04 +0100 (CET)",
        "Tue, 05 Mar 2024 09:04:00 est",
        "5 de marzo de 2024 5:04 a.m. AKST",
        "Ti, 5. maaliskuuta 2024 16.04 EET",
    ] {
        assert_eq!(dates::parse(text), "2024-03-05T14:04:00Z".parse().ok(), "{text}");
    }
    assert_eq!(dates::parse("Ti, 5 Marras 2024"), "2024-11-05T00:00:00Z".parse().ok());
}

#[test]
fn a_date_that_is_not_wholly_understood_is_reported_and_not_guessed() {
    for text in [
        "soon",
        "01/02/2024",
        "30 Feb 2024",
        "0001-01-01T00:00:00Z",
        "5 March 14:04",
        "5 Jui 2024",
        "Ti, 5 Mar 2024",
        "mar, 5 Marcheshvan 2024",
        "5 March 2024 14:04 IST",
        "5 March 2024 25:04",
        "5 March 2024 about noon",
        "5 March 2024 14:04 +9900",
    ] {
        let feed = rss(&format!("<title>T</title><pubDate>{text}</pubDate>"));
        let document = parse(feed.as_bytes(), &Origin::default()).unwrap();
        assert_eq!((document.entries[0].story.published, document.unread_dates), (None, vec![text.into()]));
    }
}

#[test]
fn what_is_not_a_feed_is_refused_with_the_cause() {
    for (document, cause) in [
        (" \n", "it is empty"),
        ("{\0}\0", "UTF-16 without a byte order mark"),
        ("title,link", "starts with neither"),
        ("<urlset/>", "its root element is <urlset>"),
        ("<!doctype html><html><body>", "a web page that names no feed"),
        (
            r#"<HTML><link rel=icon href=i><link type="application/atom+xml" href="/?feed=atom">"#,
            "instead: /?feed=atom",
        ),
        (
            r#"<opml><outline xmlUrl="https://jo:pw@a.example/f?token=0123456789abcdef"/>"#,
            "such as https://a.example/f?…",
        ),
        (r#"<rss xmlns:x="urn:x"><x:channel/></rss>"#, "<x:channel> elements are in neither"),
        (r#"{"name": "a package"}"#, "JSON without `items`"),
        (r#"{"items": [{"id": "1"}"#, "line 1"),
        ("<rss><channel><item><title>Cut</title></item>", "before <channel> is closed"),
        ("<rss>\n<channel><![CDATA[", "line 2"),
    ] {
        assert!(error(document).contains(cause), "{}", error(document));
    }
}

#[test]
fn plain_entities_expand_and_bombs_are_refused() {
    let with = |entities: &str, title: &str| {
        format!("<!DOCTYPE rss [{entities}]>{}", rss(&format!("<title>{title}</title>")))
    };
    assert_eq!(stories(with(r#"<!ENTITY town "Port &#197;">"#, "&town; votes"))[0].title, "Port Å votes");
    assert!(error(&with(r#"<!ENTITY a "x"><!ENTITY b "&a;&a;">"#, "&b;")).contains("&b; refers to"));
    assert!(error(&with(r#"<!ENTITY f SYSTEM "notes.txt">"#, "&f;")).contains("&f; refers to"));
    let wide = format!(r#"<!ENTITY w "{}">"#, "x".repeat(50_000));
    assert!(error(&with(&wide, &"&w;".repeat(50_000))).contains("expand to more than"));
}

#[test]
fn deep_nesting_is_refused_in_xml_and_passed_over_in_json() {
    for element in ["<media:group>", "<item>", "<div>"] {
        assert!(error(&rss(&element.repeat(100_000))).contains("nested more than"), "{element}");
    }
    let [open, close] = ["[", "]"].map(|bracket| bracket.repeat(100_000));
    assert_eq!(
        stories(format!(r#"{{"items": [{{"title": "T", "tags": {open}{close}}}]}}"#))[0].section,
        "News"
    );
}

#[test]
fn a_media_caption_is_the_summary_only_of_an_item_with_no_body() {
    let media =
        r#"<media:content url="a.jpg"><media:description>Caption</media:description></media:content>"#;
    let group = "<media:group><media:description>Caption</media:description></media:group>";
    assert_eq!(
        stories(rss(&format!("<title>T</title>{media}<content:encoded>Body</content:encoded>")))[0].summary,
        "Body"
    );
    assert_eq!(stories(rss(&format!("<title>T</title>{group}")))[0].summary, "Caption");
}

#[test]
fn bases_cannot_pile_up_into_long_links() {
    let bases = format!(r#"<channel xml:base="{}/"/>"#, "a".repeat(400)).repeat(50);
    let item = "<item><title>T</title><link>x</link><description>&lt;p>Text</description></item>";
    let story = &stories(format!(r#"<rss xml:base="https://a.example/">{bases}{item}</rss>"#))[0];
    assert_eq!((&story.link, &story.body), (&None, &crate::Body::Html("<p>Text".into())));
}

#[test]
fn a_servers_charset_beats_the_declaration_unless_either_the_label_or_the_text_is_utf_8() {
    use encoding_rs::{KOI8_R, UTF_8, WINDOWS_1251};
    for (encoding, declared, served) in [
        (WINDOWS_1251, "iso-8859-1", "windows-1251"),
        (WINDOWS_1251, "utf-8", "windows-1251"),
        (KOI8_R, "koi8-r", "utf-8"),
        (UTF_8, "iso-8859-1", "iso-8859-1"),
    ] {
        let text = format!(r#"<?xml version="1.0" encoding="{declared}"?>{}"#, rss("<title>Мост</title>"));
        let document = parse(&encoding.encode(&text).0, &Origin { url: None, charset: Some(served.into()) });
        assert_eq!(document.unwrap().entries[0].story.title, "Мост", "{declared} as {served}");
    }
}

#[test]
fn the_link_is_the_web_page_and_takes_no_base_from_the_content() {
    let story = &stories(
        r#"<feed xml:base="https://log.example/"><entry><title>T</title>
        <content type="html" xml:base="https://files.example/">&lt;img src="a.jpg"></content>
        <link type="application/pdf" href="paper.pdf"/><link type="text/html" href="paper"/></entry></feed>"#,
    )[0];
    assert_eq!(story.link.as_deref(), Some("https://log.example/paper"));
    assert_eq!(story.picture.as_deref(), Some("https://files.example/a.jpg"));
}

#[test]
fn escaped_text_stays_text_on_both_sides_of_an_element() {
    let item = "<title>T</title><description>A &lt;div&gt; is <b>no</b> &lt;span&gt;</description>";
    assert_eq!(stories(rss(item))[0].summary, "A <div> is no <span>");
}

#[test]
fn the_picture_is_the_best_image_that_shows_the_story() {
    let body = |html: &str| format!("<description><![CDATA[{html}]]></description>");
    let photo = body(r#"<img src="/photo.jpg" width="800">"#);
    let thumbnail = r#"<media:thumbnail url="/thumb.jpg" width="72" height="72"/>"#;
    for (item, expected) in [
        (body(r#"<img src="data:image/gif;base64,R0" data-src="/photo.jpg">"#), Some("photo.jpg")),
        (body(r#"<img src="/wait.gif" data-lazy-src="/photo.jpg">"#), Some("photo.jpg")),
        (body(r#"<img data-srcset="/w_9,h_6/a.jpg 900w,/b.jpg 400w">"#), Some("w_9,h_6/a.jpg")),
        (
            body(
                r#"<img src="/p.gif" width=1><img class="wp-smiley" src="/e.png"><img src="/a?w=1&amp;h=2">"#,
            ),
            Some("a?w=1&h=2"),
        ),
        (body(r#"<img src="/logo.png" width="72"><img src="/photo.jpg">"#), Some("photo.jpg")),
        (
            body(
                r#"<img src="/t" style="width:1px"><img src="https://stats.example/p"><img class="avatar" src="/jo">"#,
            ),
            None,
        ),
        (format!("{thumbnail}{photo}"), Some("photo.jpg")),
        (thumbnail.into(), Some("thumb.jpg")),
        (r#"<media:content url="https://0.gravatar.com/avatar/0?s=96" medium="image"/>"#.into(), None),
        (
            format!(r#"<media:content url="https://www.youtube.com/embed/x" width="1280"/>{photo}"#),
            Some("photo.jpg"),
        ),
        (
            r#"<media:content url="/v" medium="video"><media:thumbnail url="/still.jpg"/></media:content>"#
                .into(),
            Some("still.jpg"),
        ),
    ] {
        let picture = stories(rss(&format!("<title>T</title>{item}"))).remove(0).picture;
        assert_eq!(picture, expected.map(|path| format!("https://courier.example/{path}")), "{item}");
    }
}
