use proptest::prelude::*;

use super::*;
use crate::{Body, Story};

fn article(body: Body, link: Option<&str>) -> String {
    article_html(&Story { link: link.map(Into::into), body, ..Story::default() })
}

fn sanitised(html: &str) -> String {
    article(Body::Html(html.into()), Some("https://paper.example/2024/story"))
}

#[test]
fn html_becomes_its_readable_words() {
    let html =
        "<style>p{}</style><p>Fish&nbsp;&amp; <b>ch</b>ips</p><script>1 < 2 </b>x</script><p>cost &#163;9";
    assert_eq!(Text::Html(html.into()).line(300), "Fish & chips cost £9");
}

#[test]
fn a_loose_title_loses_real_elements_and_keeps_other_brackets() {
    let title = |text: &str| Text::Loose(text.into()).line(300);
    assert_eq!(title("40 m<sup>2</sup><br>to let &#8211; AT&T"), "40 m2 to let – AT&T");
    assert_eq!(title("Why Vec<T> beats <div> when a < b"), "Why Vec<T> beats <div> when a < b");
}

fn summary_of(html: &str) -> String {
    summary::under("Fares rise", [Text::Html(html.into())].iter())
}

#[test]
fn a_summary_keeps_paragraphs_apart_and_leaves_out_the_headline_and_invitations() {
    for (html, expected) in [
        ("<p>From May</p>\n\n<p>By a\n\ntenth</p>", "From May · By a tenth"),
        ("From\nMay\r\n\r\nBy a tenth", "From May · By a tenth"),
        ("<h1>FARES RISE</h1>From May", "From May"),
        ("Fares rise: from May", "from May"),
        ("Fares rise.", ""),
        ("Fares rise by a tenth", "Fares rise by a tenth"),
        ("From May <a>Continue reading...</a>", "From May"),
        ("From May &hellip; <a>Continue reading <span>Fares rise</span> &rarr;</a>", "From May …"),
        ("From May [read more]", "From May"),
        ("<p>From May [&#8230;]</p><p>The post Fares rise appeared first on Courier.</p>", "From May…"),
        ("Read more books, and continue reading", "Read more books, and continue reading"),
    ] {
        assert_eq!(summary_of(html), expected, "{html}");
    }
}

#[test]
fn a_summary_is_cut_between_words_and_only_then_has_an_ellipsis() {
    let fits = format!("{}éé", "é ".repeat(149));
    assert_eq!(summary_of(&fits), fits);
    assert_eq!(summary_of(&"héllo, ".repeat(90)), format!("{}héllo…", "héllo, ".repeat(41)));
    assert_eq!(summary_of(&"ข้".repeat(200)), format!("{}…", "ข้".repeat(149)));
}

#[test]
fn a_missing_title_is_the_first_words_and_the_summary_goes_on_from_there() {
    let made = |text: String| summary::with_made_title([Text::Plain(text)].iter()).unwrap();
    assert_eq!(made("Short".into()), ("Short".into(), String::new()));
    assert_eq!(
        made("word ".repeat(16) + "and the rest"),
        ("word ".repeat(15) + "word…", "and the rest".into())
    );
}

#[test]
fn an_article_shows_lazy_images_and_never_loads_a_pixel() {
    let html = r#"<img src="/wait.gif" data-src="a.jpg" alt='">' style="top:0"><noscript><img src="a.jpg"></noscript>
        <img src="/p" width="1" height="1"><img src="/p" style="display: none"><img src="https://pixel.example/p">"#;
    let expected = r#"<img src="https://paper.example/2024/a.jpg" alt="&quot;&gt;" loading="lazy">"#;
    assert_eq!(sanitised(html).trim(), expected);
}

#[test]
fn an_article_keeps_nothing_that_runs_styles_or_submits() {
    let html = r#"<h1 id="a" class="b" data-article-id="c" style="top:0" onclick="go()">Head</h1>
        <script>go()</script><noscript><img src="a"></noscript><style>p{}</style><iframe src="https://x.example">frame</iframe>
        <form action="/i"><input name="q"></form><a href=" jaVascript:go()">link</a><img src="data:text/html,x">"#;
    assert_eq!(
        line(&sanitised(html), 300),
        r#"<h2>Head</h2> <a rel="noopener noreferrer nofollow">link</a>"#
    );
}

#[test]
fn no_link_in_an_article_points_at_this_server() {
    let link = |address: &str| format!(r#"<q cite="{address}"></q><img src="{address}">"#);
    let expected = |address: &str| format!(r#"<q cite="{address}"></q><img src="{address}" loading="lazy">"#);
    assert_eq!(sanitised(&link("../a")), expected("https://paper.example/a"));
    assert_eq!(sanitised(&link("//cdn.example/a")), expected("https://cdn.example/a"));
    assert_eq!(sanitised(&link("http:stats")), expected("http://stats/"));
    let base = "https://files.example/x/".parse().unwrap();
    assert_eq!(sanitised(&with_base(&link("a"), &base)), expected("https://files.example/x/a"));
    assert_eq!(article(Body::Html(link("/stats")), None), "<q></q>");
}

#[test]
fn deeply_nested_html_is_flattened_to_its_text() {
    for depth in [300, 100_000] {
        assert_eq!(sanitised(&format!("{}<b>1 &lt; 2</b>", "<div>".repeat(depth))), "<p>1 &lt; 2</p>");
    }
}

#[test]
fn html_that_multiplies_when_parsed_is_flattened_to_its_text() {
    let unclosed = format!("<b title='{}'>", "x".repeat(100_000));
    for opening in [format!("<p>{unclosed}"), format!("<div>{unclosed}<table></b></table></div>")] {
        assert!(sanitised(&format!("{opening}{}", "<p>a".repeat(1_000))) == "<p>a</p>".repeat(1_000));
    }
}

#[test]
fn a_long_article_keeps_its_markup() {
    let html = "<p>One <em>two</em></p><ul><li>three</li></ul>".repeat(3_000);
    assert!(sanitised(&html) == html);
}

#[test]
fn an_article_too_long_to_sanitise_keeps_its_links_and_pictures() {
    let html = r#"<p><b>See</b> <a href="/map" onclick="go()">the map<p><a href="javascript:go()">or</a><img src="/a">"#;
    let flat = concat!(
        r#"<p>See <a href="https://paper.example/map" rel="noopener noreferrer nofollow">the map</a></p>"#,
        r#"<p>or<img src="https://paper.example/a" loading="lazy"></p>"#
    );
    assert!(sanitised(&html.repeat(10_000)) == flat.repeat(10_000));
}

#[test]
fn a_tag_with_endless_attributes_ends_the_text() {
    let attributes: String = (0..200_000).map(|n| format!(" a{n}")).collect();
    assert_eq!(sanitised(&format!("Before<b{attributes}>after")), "<p>Before</p>");
}

#[test]
fn plain_text_becomes_escaped_paragraphs() {
    let body = Body::Text("One <b>\r\nline\r\n \r\n\r\nTwo & more".into());
    assert_eq!(article(body, None), "<p>One &lt;b&gt; line</p><p>Two &amp; more</p>");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_line_is_tidy_and_within_its_limit(text in "(?s)(.|[ \n\u{0}\u{85}<>&;]|</?p>|&#10;){0,60}", max in 0..40_usize) {
        prop_assert!(summary_of(&text.repeat(20)).chars().count() <= SUMMARY_CHARS);
        for text in [Text::Plain(text.clone()), Text::Html(text.clone()), Text::Loose(text)] {
            let line = text.line(max);
            prop_assert!(line.chars().count() <= max && !line.contains(char::is_control));
            prop_assert_eq!(line.split_whitespace().collect::<Vec<_>>().join(" "), line);
        }
    }
}
