//! How a story does against what its places usually get.
//!
//! The lead is clicked most whatever it says, so a story is compared only with other stories in the same
//! place. The Cochran-Mantel-Haenszel test adds those comparisons up over all the places that it has had.

use idlewire_app::overlay::{Comparison, Standing};

use crate::store::ByPlace;

/// In standard deviations. It is high because 500 cards are judged at once, again and again.
const LEAST_EVIDENCE: f64 = 5.0;
/// With less, the test's normal approximation does not hold.
const LEAST_VARIANCE: f64 = 5.0;
/// Enough readers prove any difference, so a mark also needs one that matters.
const LEAST_RATIO: f64 = 1.2;

/// `site` includes `story`. `None` until it and other stories have had enough clicks in the same places.
pub fn compare(site: &ByPlace, story: &ByPlace) -> Option<Comparison> {
    let (mut own_clicks, mut usual_clicks, mut variance) = (0.0, 0.0, 0.0);
    for (own, all) in story.iter().filter_map(|(place, own)| Some((own, site.get(place)?))) {
        let (shown, all_shown) = (own.impressions as f64, all.impressions as f64);
        let others_shown = all_shown - shown;
        if shown == 0.0 || others_shown <= 0.0 {
            continue;
        }
        let clicks = (own.clicks as f64).min(shown);
        let others_clicks = (all.clicks.saturating_sub(own.clicks) as f64).min(others_shown);
        own_clicks += clicks * others_shown / all_shown;
        usual_clicks += others_clicks * shown / all_shown;
        let rate = (clicks + others_clicks) / all_shown;
        variance += rate * (1.0 - rate) * shown * others_shown / (all_shown - 1.0);
    }
    if variance < LEAST_VARIANCE || usual_clicks == 0.0 {
        return None;
    }
    let ratio = own_clicks / usual_clicks;
    let evidence = ((own_clicks - usual_clicks).abs() - 0.5) / variance.sqrt();
    let standing = match ratio {
        _ if evidence < LEAST_EVIDENCE => Standing::Usual,
        _ if ratio >= LEAST_RATIO => Standing::Over,
        _ if ratio <= 1.0 / LEAST_RATIO => Standing::Under,
        _ => Standing::Usual,
    };
    Some(Comparison { percent: (ratio * 100.0).round() as u32, standing })
}

#[cfg(test)]
mod tests {
    use idlewire_app::stats::Counts;

    use super::*;

    const PLACES: usize = 20;

    /// Each story enters as the lead and moves down a place with each edition. Lower places are seen less,
    /// and clicked less when they are seen, but for every fifth, which heads a section. A story's appeal
    /// multiplies that.
    fn simulate(appeals: &[f64], readers: usize, seed: u64) -> Vec<(Option<Comparison>, Counts)> {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut site, mut stories) = (ByPlace::default(), vec![ByPlace::default(); appeals.len()]);
        for newest in 0..appeals.len() {
            for (place, story) in (0..=newest).rev().take(PLACES).enumerate() {
                let bias = if place % 5 == 0 { 0.2 } else { 0.1 } / (1.0 + place as f64 / 2.0);
                let impressions = (readers as f64 * 0.93_f64.powi(place as i32)) as u64;
                let clicks = (0..impressions).filter(|_| random.f64() < bias * appeals[story]).count() as u64;
                for by_place in [&mut site, &mut stories[story]] {
                    *by_place.entry(place as i64).or_default() +=
                        Counts { impressions, clicks, ..Counts::default() };
                }
            }
        }
        let judge = |story: &ByPlace| {
            let mut total = Counts::default();
            story.values().for_each(|counts| total += *counts);
            (compare(&site, story), total)
        };
        stories.iter().map(judge).collect()
    }

    fn marked(results: &[(Option<Comparison>, Counts)], standing: Standing) -> Vec<usize> {
        (0..results.len())
            .filter(|story| results[*story].0.is_some_and(|found| found.standing == standing))
            .collect()
    }

    #[test]
    fn it_finds_the_better_and_the_worse_stories_and_no_others() {
        let mut appeals = [1.0; 60];
        (appeals[7], appeals[30], appeals[50], appeals[15], appeals[58]) = (1.6, 1.6, 2.0, 0.5, 0.4);
        for seed in 0..10 {
            let results = simulate(&appeals, 1_000, seed);
            assert_eq!(marked(&results, Standing::Over), [7, 30, 50], "seed {seed}");
            assert_eq!(marked(&results, Standing::Under), [15, 58], "seed {seed}");
            assert!((170..230).contains(&results[50].0.unwrap().percent));
            // The ordinary lead beats the best story on raw click-through.
            assert!(results[59].1.click_through().fraction() > results[50].1.click_through().fraction());
        }
    }

    #[test]
    fn it_is_silent_on_equal_stories_however_few_or_many_the_readers() {
        for (readers, seeds) in [(3, 50), (20, 50), (200, 20), (10_000, 1)] {
            for seed in 0..seeds {
                let results = simulate(&[1.0; 60], readers, seed);
                let marks =
                    [Standing::Over, Standing::Under].map(|standing| marked(&results, standing).len());
                assert_eq!(marks, [0, 0], "{readers} readers, seed {seed}");
            }
        }
    }

    #[test]
    fn a_story_that_has_had_its_place_to_itself_is_not_compared() {
        assert_eq!(simulate(&[3.0], 10_000, 0)[0].0, None);
    }
}
