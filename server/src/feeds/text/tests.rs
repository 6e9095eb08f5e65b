use proptest::prelude::*;

use super::*;
use crate::story::{Body, Story};

fn article(body: Body, link: Option<&str>) -> String {
    article_html(&Story {
        id: "a".into(),
        title: "Title".into(),
        summary: String::new(),
        section: "News".into(),
        published: None,
        author: None,
        language: None,
        link: link.map(Into::into),
        picture: None,
        body,
    })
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

#[test]
fn the_picture_is_the_first_image_that_is_not_a_pixel_or_an_emoji() {
    let html = r#"<img src="p.gif" width=1><img class="wp-smiley" src="e.png"><img src="a.jpg?w=1&amp;h=2">"#;
    assert_eq!(first_image(html).as_deref(), Some("a.jpg?w=1&h=2"));
}

#[test]
fn an_article_keeps_nothing_that_runs_styles_or_submits() {
    let html = r#"<h1 id="a" class="b" data-article-id="c" style="top:0" onclick="go()">Head</h1>
        <script>go()</script><noscript><img src="a"></noscript><style>p{}</style><iframe src="https://x.example">frame</iframe>
        <form action="/i"><input name="q"></form><a href=" jaVascript:go()">link</a><img src="data:text/html,x">"#;
    assert_eq!(
        line(&sanitised(html), 300),
        r#"<h2>Head</h2> <a rel="noopener noreferrer nofollow">link</a><img loading="lazy">"#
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
    assert_eq!(article(Body::Html(link("/stats")), None), r#"<q></q><img loading="lazy">"#);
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
        for text in [Text::Plain(text.clone()), Text::Html(text.clone()), Text::Loose(text)] {
            let line = text.line(max);
            prop_assert!(line.chars().count() <= max && !line.contains(char::is_control));
            prop_assert_eq!(line.split_whitespace().collect::<Vec<_>>().join(" "), line);
        }
    }
}
