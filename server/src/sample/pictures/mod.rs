//! Flat illustrations. A name such as `harbour-17` gives the scene and the seed that varies it.

mod canvas;
mod country;
mod indoors;
mod town;

use canvas::Canvas;
use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

const VARIATIONS: u16 = 1_000;

/// The SVG that is served at `/pictures/{name}.svg`.
pub fn picture(name: &str) -> Option<String> {
    let (scene, number) = name.split_once('-')?;
    // One spelling for each picture, so that caches hold it once.
    number.parse::<u16>().ok().filter(|n| *n < VARIATIONS && n.to_string() == number)?;
    let draw = match scene {
        "bridge" => town::bridge,
        "chart" => indoors::chart,
        "circuit" => indoors::circuit,
        "fields" => country::fields,
        "forest" => country::forest,
        "gallery" => indoors::gallery,
        "harbour" => town::harbour,
        "lab" => indoors::lab,
        "library" => indoors::library,
        "mountains" => country::mountains,
        "orbit" => country::orbit,
        "parliament" => town::parliament,
        "railway" => town::railway,
        "sea" => country::sea,
        "skyline" => town::skyline,
        "stadium" => town::stadium,
        "street" => town::street,
        "theatre" => indoors::theatre,
        "turbines" => country::turbines,
        "volcano" => country::volcano,
        "weather" => country::weather,
        _ => return None,
    };
    let mut canvas = Canvas::new(xxh3_64(name.as_bytes()));
    draw(&mut canvas);
    Some(canvas.finish())
}

pub fn path(scene: &str, rng: &mut Rng) -> String {
    format!("/pictures/{scene}-{}.svg", rng.u16(..VARIATIONS))
}
