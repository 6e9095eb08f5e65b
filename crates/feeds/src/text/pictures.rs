//! Tells a story's pictures from avatars, icons, tracking pixels and videos.

use std::ops::ControlFlow;

use html5ever::tokenizer::{Tag, Token};
use url::Url;

use super::html::{attribute, scan};
use super::{Text, web_url};

/// The longest side of a tracking pixel, and the shortest of a picture that is more than an icon.
const PIXEL_SIDE: u32 = 2;
const PICTURE_SIDE: u32 = 50;
/// A narrower picture is used only when the story has no better one.
const GOOD_WIDTH: u32 = 300;

/// Where lazy loaders keep the real address, while `src` holds a placeholder.
const LAZY_SOURCES: [&str; 3] = ["data-src", "data-lazy-src", "data-original"];
const LAZY_SETS: [&str; 2] = ["data-srcset", "data-lazy-srcset"];

/// Parts of the addresses of counters that give no size.
const COUNTERS: [&str; 16] = [
    "/~r/",
    "/~ff/",
    "/~/i/",
    "//stats.",
    "//pixel.",
    "/pixel.",
    "/pixel?",
    "/1x1.",
    "/piwik.php",
    "/matomo.php",
    "/_/stat?",
    "/count.gif",
    "/tracking/",
    "vgwort.de/",
    "google-analytics.com/",
    "doubleclick.net/",
];
const AVATARS: [&str; 4] = ["gravatar.com/", "//avatars", "/avatar/", "/avatars/"];
const PLAYERS: [&str; 7] = [
    "youtube.com/v/",
    "youtube.com/watch",
    "youtu.be/",
    "vimeo.com/",
    "/embed/",
    "//player.",
    "dailymotion.com/video",
];
const OTHER_MEDIA: [&str; 9] = [".mp3", ".m4a", ".ogg", ".mp4", ".m4v", ".mov", ".webm", ".m3u8", ".pdf"];

/// An image that could stand for a story.
#[derive(Debug)]
pub struct Picture {
    pub address: String,
    pub width: Option<u32>,
    pub is_thumbnail: bool,
}

impl Picture {
    /// Nothing, if its address or its size shows that it is something else.
    pub fn new(address: String, width: Option<&str>, height: Option<&str>) -> Option<Self> {
        let [width, height] = [width, height].map(|side| pixels(side?));
        let lower_case = address.to_ascii_lowercase();
        let path = lower_case.split('?').next().unwrap_or_default();
        let is_image_file =
            [".jpg", ".jpeg", ".png", ".webp"].iter().any(|extension| path.ends_with(extension));
        let is_other = [width, height].into_iter().flatten().any(|side| side < PICTURE_SIDE)
            || has_any(&lower_case, &COUNTERS)
            || has_any(&lower_case, &AVATARS)
            || (has_any(&lower_case, &PLAYERS) && !is_image_file)
            || OTHER_MEDIA.iter().any(|extension| path.ends_with(extension));
        (!is_other).then_some(Self { address, width, is_thumbnail: false })
    }

    /// Without a width, a thumbnail is presumably small and anything else is not.
    pub fn presumed_width(&self) -> u32 {
        self.width.unwrap_or(if self.is_thumbnail { 100 } else { 600 })
    }

    pub fn resolve(self, base: Option<&Url>) -> Option<Self> {
        Some(Self { address: web_url(&self.address, base)?.into(), ..self })
    }

    fn is_small(&self) -> bool {
        self.width.is_some_and(|width| width < GOOD_WIDTH)
    }
}

/// The address of the picture that an item offers, unless that is small and its text has a wider one.
pub fn choose(offered: Option<Picture>, in_text: impl FnOnce() -> Option<Picture>) -> Option<String> {
    let chosen = match offered {
        Some(offered) if !offered.is_small() => Some(offered),
        offered => in_text().into_iter().chain(offered).max_by_key(Picture::presumed_width),
    };
    chosen.map(|picture| picture.address)
}

/// The first picture that is not small, else the first.
pub fn in_text(text: &Text) -> Option<Picture> {
    let Text::Html(html) = text else { return None };
    let start = html.find("<img").or_else(|| html.find("<IMG"))?;
    let mut found = None;
    scan(&html[start..], |token| {
        if let Token::TagToken(tag) = token
            && &*tag.name == "img"
            && !attribute(tag, "class").is_some_and(|class| has_any(class, &["emoji", "smiley", "avatar"]))
            && let Some(source) = source(tag)
            && let Some(picture) =
                Picture::new(source.into(), attribute(tag, "width"), attribute(tag, "height"))
        {
            if !picture.is_small() {
                found = Some(picture);
                return ControlFlow::Break(());
            }
            found.get_or_insert(picture);
        }
        ControlFlow::Continue(())
    });
    found
}

/// The attributes that [`source`] reads.
pub fn source_attributes() -> impl Iterator<Item = &'static str> {
    LAZY_SOURCES.into_iter().chain(LAZY_SETS).chain(["src", "srcset", "style", "hidden"])
}

/// The address of what an `<img>` is meant to show. A tracking pixel has none.
pub fn source(image: &Tag) -> Option<&str> {
    let get = |name| attribute(image, name).filter(|value| !value.is_empty() && !value.starts_with("data:"));
    let source = (LAZY_SOURCES.into_iter().find_map(get))
        .or_else(|| LAZY_SETS.into_iter().find_map(get).and_then(widest))
        .or_else(|| get("src"))
        .or_else(|| widest(get("srcset")?))?;
    let styles = get("style").unwrap_or_default().split(';').filter_map(|style| style.split_once(':'));
    let attributes = image.attrs.iter().map(|attribute| (&*attribute.name.local, &*attribute.value));
    let is_unseen = styles.chain(attributes).any(|(name, value)| match name.trim() {
        "width" | "height" => pixels(value).is_some_and(|side| side <= PIXEL_SIDE),
        "display" => value.trim().starts_with("none"),
        "visibility" => value.trim().starts_with("hidden"),
        name => name == "hidden",
    });
    (!is_unseen && !has_any(source, &COUNTERS)).then_some(source)
}

/// The candidate of a `srcset` with the greatest width or density. An address may itself hold commas.
fn widest(mut set: &str) -> Option<&str> {
    let candidates = std::iter::from_fn(|| {
        set = set.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        let (address, mut size);
        (address, set) = set.split_once(char::is_whitespace).unwrap_or((set, ""));
        size = "";
        if !address.ends_with(',') {
            (size, set) = set.split_once(',').unwrap_or((set, ""));
        }
        let size: f32 = size.trim().trim_end_matches(['w', 'x']).parse().unwrap_or(1.0);
        (!address.is_empty()).then_some((address.trim_end_matches(','), size))
    });
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(address, _)| address)
}

fn pixels(side: &str) -> Option<u32> {
    side.trim().trim_end_matches("!important").trim_end().trim_end_matches("px").parse().ok()
}

fn has_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}
