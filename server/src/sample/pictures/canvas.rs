//! A 600 by 400 sheet with a palette, and the motifs that scenes share.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;

/// High sky, horizon, light, middle distance, ink and accent.
const PALETTES: [[u32; 6]; 10] = [
    [0x2b4570, 0xf6b98a, 0xfff1d0, 0x8a6a8c, 0x1b1f3b, 0xe4572e],
    [0x6fb1c9, 0xeef0dc, 0xfffbef, 0x4f9391, 0x14363f, 0xe2603f],
    [0xe9967a, 0xfbe3b5, 0xfff8e6, 0xc0695c, 0x3a2036, 0x1f7a80],
    [0x101c3d, 0x4f7ca3, 0xfbeec1, 0x2c4c78, 0x0a1128, 0xf2a541],
    [0xa5c8c0, 0xf7edcd, 0xfffcf0, 0x7b9e69, 0x1e3a2f, 0xd1493b],
    [0xe8ad48, 0xfaecc5, 0xfffaf0, 0xb97d48, 0x33261f, 0x27647b],
    [0x6667ab, 0xf7cfcb, 0xfff5e8, 0x7d70a8, 0x231f47, 0xef7b5a],
    [0x94b2d0, 0xf3eee6, 0xffffff, 0x5f82a8, 0x172a45, 0xd6453d],
    [0x17565e, 0xf0c987, 0xfff3d6, 0x3f7f78, 0x0d282e, 0xe0633a],
    [0xd9614c, 0xf8cf9c, 0xfff2dc, 0x96475a, 0x271830, 0xf2b134],
];

#[derive(Clone, Copy)]
pub struct Colour(u32);

impl Colour {
    pub fn mix(self, other: Self, percent: i32) -> Self {
        let (from, to) = (self.0.to_be_bytes(), other.0.to_be_bytes());
        Self(u32::from_be_bytes(std::array::from_fn(|i| {
            ((i32::from(from[i]) * (100 - percent) + i32::from(to[i]) * percent) / 100) as u8
        })))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

pub struct Canvas {
    shapes: String,
    rng: Rng,
    pub high: Colour,
    pub horizon: Colour,
    pub light: Colour,
    pub middle: Colour,
    pub ink: Colour,
    pub accent: Colour,
}

impl Canvas {
    pub fn new(seed: u64) -> Self {
        let palette = PALETTES[(seed % PALETTES.len() as u64) as usize];
        let [high, horizon, light, middle, ink, accent] = palette.map(Colour);
        let rng = Rng::with_seed(seed);
        Self { shapes: String::new(), rng, high, horizon, light, middle, ink, accent }
    }

    pub fn finish(mut self) -> String {
        let mirror = if self.rng.bool() { r#" transform="matrix(-1 0 0 1 600 0)""# } else { "" };
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400"><g{mirror}>{}</g></svg>"#,
            self.shapes
        )
    }

    pub fn roll(&mut self, range: Range<i32>) -> i32 {
        self.rng.i32(range)
    }

    /// The colour of land, from 0 at the horizon to 100 in the foreground.
    pub fn tone(&self, nearness: i32) -> Colour {
        match nearness {
            ..50 => self.horizon.mix(self.middle, nearness * 2),
            _ => self.middle.mix(self.ink, nearness * 2 - 100),
        }
    }

    /// One of the colours for small things that should stand out.
    pub fn bright(&mut self) -> Colour {
        let colours = [self.accent, self.light, self.high, self.accent.mix(self.horizon, 55)];
        colours[self.roll(0..4) as usize]
    }

    pub fn fill(&mut self, colour: Colour, path: &str) {
        self.shapes += &format!(r#"<path fill="{colour}" d="{path}"/>"#);
    }

    /// A translucent fill, for beams and shadows.
    pub fn wash(&mut self, colour: Colour, path: &str) {
        self.shapes += &format!(r#"<path fill="{colour}" fill-opacity=".25" d="{path}"/>"#);
    }

    pub fn line(&mut self, colour: Colour, width: i32, path: &str) {
        self.stroke(colour, width, r#"stroke-linecap="round""#, path);
    }

    /// One dashed line stands in for a whole row of windows, columns or sleepers.
    pub fn dashes(&mut self, colour: Colour, width: i32, pattern: &str, path: &str) {
        self.stroke(colour, width, &format!(r#"stroke-dasharray="{pattern}""#), path);
    }

    fn stroke(&mut self, colour: Colour, width: i32, extra: &str, path: &str) {
        self.shapes +=
            &format!(r#"<path fill="none" stroke="{colour}" stroke-width="{width}" {extra} d="{path}"/>"#);
    }

    pub fn rect(&mut self, colour: Colour, x: i32, y: i32, width: i32, height: i32) {
        self.fill(colour, &format!("M{x} {y}h{width}v{height}H{x}z"));
    }

    pub fn disc(&mut self, colour: Colour, x: i32, y: i32, radius: i32) {
        self.shapes += &format!(r#"<circle fill="{colour}" cx="{x}" cy="{y}" r="{radius}"/>"#);
    }

    /// A path of `count` pieces.
    pub fn repeat(&mut self, count: i32, piece: impl Fn(&mut Self, i32) -> String) -> String {
        (0..count).map(|i| piece(self, i)).collect()
    }

    /// A path of `count` copies of a relative `mark`, strewn across a band.
    pub fn scatter(&mut self, count: i32, band: Range<i32>, mark: &str) -> String {
        self.repeat(count, |c, _| format!("M{} {}{mark}", c.roll(0..600), c.roll(band.clone())))
    }

    /// Fills everything below `y`.
    pub fn gradient(&mut self, y: i32, top: Colour, bottom: Colour) {
        self.shapes += &format!(
            r#"<linearGradient id="g{y}" x2="0" y2="1"><stop stop-color="{top}"/><stop offset=".65" stop-color="{bottom}"/></linearGradient><path fill="url(#g{y})" d="M0 {y}H600V400H0z"/>"#
        );
    }

    /// Sky, sun, clouds and birds. Returns the sun's x, for reflections.
    pub fn sky(&mut self) -> i32 {
        self.gradient(0, self.high, self.horizon);
        let (x, y, radius) = (self.roll(80..360), self.roll(80..170), self.roll(24..54));
        self.wash(self.light, &ring(x, y, radius + 20));
        self.disc(self.light, x, y, radius);
        let clouds = self.scatter(3, 50..160, "h-120q8-15 28-12q14-22 40-12q12 4 16 13q26-4 36 11z");
        self.wash(self.light, &clouds);
        let flock = self.roll(0..5);
        let birds = self.scatter(flock, 40..130, "q5-4 8 2q3-6 8-4q-5 1-8 7q-3-6-8-5");
        self.fill(self.tone(85), &birds);
        x
    }

    pub fn hills(&mut self, colour: Colour, y: i32, swing: i32) {
        let [a, b, c, d] = [(); 4].map(|()| y + self.roll(-swing..swing));
        self.fill(colour, &format!("M0 {a}Q150 {b} 300 {y}S480 {c} 600 {d}V400H0z"));
    }

    pub fn water(&mut self, y: i32, sun: i32) {
        self.gradient(y, self.tone(35).mix(self.high, 35), self.tone(72));
        let glints = self.repeat(7, |c, i| {
            let half = c.roll(10..26) + i * 4;
            format!("M{} {}h{}", sun - half + c.roll(-10..10), y + 7 + i * (8 + i), half * 2)
        });
        self.line(self.horizon.mix(self.light, 40), 2, &glints);
        let ripples = self.scatter(12, y + 8..396, "h34v2h-34");
        self.wash(self.light, &ripples);
    }

    /// A standing silhouette, about ten `unit`s tall.
    pub fn figure(&mut self, x: i32, y: i32, unit: i32) {
        self.shapes += &format!(
            r#"<path fill="{}" transform="translate({x} {y})scale({unit})" d="M-.8 0v-3h-.6l.2-4q.1-1 1.2-1a.9 1 0 1 1 .1 0q1 0 1.1 1l.2 4h-.6v3h-.6l-.2-3-.2 3z"/>"#,
            self.ink
        );
    }
}

pub fn ring(x: i32, y: i32, radius: i32) -> String {
    format!("M{x} {}a{radius} {radius} 0 1 0 .1 0z", y - radius)
}
