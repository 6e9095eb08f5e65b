use super::*;
use crate::feeds::article_html;

fn stories(document: impl Into<Vec<u8>>) -> Vec<Arc<Story>> {
    parse(document.into(), &Origin::default()).unwrap().entries.into_iter().map(|entry| entry.story).collect()
}

fn error(document: &str) -> String {
    format!("{:#}", parse(document.into(), &Origin::default()).unwrap_err())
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
        <content:encoded><![CDATA[<p><a href="map">Map</a></p>]]></content:encoded>
        <author>desk@courier.example（港の係）</author><dc:language>en_GB</dc:language>
        <pubDate>Tue, 05 Mar 2024 10:00:00 +0100</pubDate><itunes:duration>99999999999999999999</itunes:duration>
        <media:thumbnail url="/small.jpg" width="140"/><media:thumbnail url="/wide.jpg" width="900"/>
        <enclosure url="/talk.mp3" type="audio/mpeg"/>"#))[0];
    assert_eq!(story.title, "Ferry & bus fares rise at P & Q");
    assert_eq!(story.summary, "From May, all <of> them");
    assert_eq!(story.section, "Travel");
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
    for document in [rdf, atom] {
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
            {"id": 7, "title": "<ACME> &amp;\nco&#8217;s", "tags": "Firms", "image": "https://wire.example/a.png",
             "url": "javascript:go()", "authors": null, "date_published": false, "content_html": "<p>Up</p>"},
            null, {}]}"#,
    );
    let [story] = &stories[..] else { panic!("{stories:?}") };
    assert_eq!((&*story.title, &*story.summary, &*story.section), ("<ACME> &amp; co’s", "Up", "Firms"));
    assert_eq!((story.picture.as_deref(), story.link.as_deref()), (Some("https://wire.example/a.png"), None));
}

#[test]
fn long_text_gives_a_cut_summary_and_the_missing_title() {
    let story = &stories(rss(&format!("<description>{}</description>", "héllo, ".repeat(90))))[0];
    assert_eq!(story.summary, format!("{}héllo,", "héllo, ".repeat(42)));
    assert_eq!(story.title, format!("{}héllo…", "héllo, ".repeat(10)));
}

#[test]
fn many_items_keep_their_order_and_their_own_pictures() {
    let item = |n| format!(r#"<title>{n}</title><enclosure url="/{n}.jpg"/>"#);
    let stories = stories(rss(&(0..450).map(item).collect::<Vec<_>>().join("</item><item/><item>")));
    assert_eq!(stories.len(), 450);
    for (n, story) in stories.iter().enumerate() {
        assert_eq!(story.title, n.to_string());
        assert_eq!(story.picture, Some(format!("https://courier.example/{n}.jpg")));
    }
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
    ] {
        assert_eq!(dates::parse(text), "2024-03-05T14:04:00Z".parse().ok(), "{text}");
    }
    for text in ["", "soon", "01/02/2024", "30 Feb 2024", "0001-01-01T00:00:00Z", "5 March 14:04"] {
        assert_eq!(dates::parse(text), None, "{text}");
    }
}

#[test]
fn what_is_not_a_feed_is_refused_with_the_cause() {
    for (document, cause) in [
        (" \n", "it is empty"),
        ("{\0}\0", "UTF-16 without a byte order mark"),
        ("title,link", "starts with neither"),
        ("<!doctype html><html><body>", "its root element is <html>"),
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
fn deep_nesting_is_refused() {
    for element in ["<media:group>", "<item>", "<div>"] {
        assert!(error(&rss(&element.repeat(100_000))).contains("nested more than"), "{element}");
    }
    assert!(error(&format!(r#"{{"items": [{{"tags": {}"#, "[".repeat(100_000))).contains("recursion limit"));
}

#[test]
fn a_media_caption_is_the_summary_only_of_an_item_with_no_body() {
    let media =
        r#"<media:content url="a.jpg"><media:description>Caption</media:description></media:content>"#;
    let group = "<media:group><media:description>Caption</media:description></media:group>";
    assert_eq!(stories(rss(&format!("{media}<content:encoded>Body</content:encoded>")))[0].summary, "Body");
    assert_eq!(stories(rss(group))[0].summary, "Caption");
}

#[test]
fn bases_cannot_pile_up_into_long_links() {
    let bases = format!(r#"<channel xml:base="{}/"/>"#, "a".repeat(400)).repeat(50);
    let item = "<item><title>T</title><link>x</link><description>&lt;p>Text</description></item>";
    let story = &stories(format!(r#"<rss xml:base="https://a.example/">{bases}{item}</rss>"#))[0];
    assert_eq!((&story.link, &story.body), (&None, &crate::story::Body::Html("<p>Text".into())));
}
