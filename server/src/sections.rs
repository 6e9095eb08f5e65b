//! Chooses the site's sections from the categories of all its stories, and puts each story in one.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use idlewire_app::pages::{MORE_NEWS, section_key};

use crate::story::{Collection, Story};

const MOST_MAIN_SECTIONS: usize = 12;
const FEWEST_STORIES: usize = 3;
/// A category with a greater share of the stories, such as "News", says little, and only takes those left
/// over.
const BROAD_SHARE: f64 = 2.0 / 3.0;

pub struct Sections {
    masthead: String,
    /// The main sections, by each of their spellings.
    main: HashMap<String, Main>,
    navigation: Arc<[String]>,
    by_key: HashMap<String, Section>,
}

struct Main {
    name: String,
    is_broad: bool,
}

pub struct Section {
    pub name: String,
    /// Places in the collection, so newest first.
    pub stories: Vec<u32>,
}

#[derive(Default)]
struct Category<'a> {
    spellings: Vec<&'a str>,
    stories: Vec<u32>,
}

impl Sections {
    pub fn new(Collection { title, stories, .. }: &Collection) -> Self {
        let shown = || (0..).zip(stories).filter(|(_, story)| !story.is_pulled);
        let named = shown().map(|(place, story)| (place, categories(story, title)));
        let main = choose(gather(named).into_values().collect(), stories.len());
        let mut sections =
            Self { masthead: title.clone(), main, navigation: Arc::default(), by_key: HashMap::default() };

        // A story outside the main sections is on the page of its own category, and on that of all such
        // stories.
        let names = |story| match sections.main_of(story) {
            Some(main) => [Some(main), None],
            None => [categories(story, title).next(), Some(MORE_NEWS)],
        };
        let named = shown().map(|(place, story)| (place, names(story).into_iter().flatten()));
        let section = |(key, category): (String, Category)| {
            (key, Section { name: category.name().to_owned(), stories: category.stories })
        };
        sections.by_key = gather(named).into_iter().map(section).collect();

        let is_listed =
            |section: &&Section| sections.main.contains_key(&section.name) || section.name == MORE_NEWS;
        let mut listed: Vec<_> = sections.by_key.values().filter(is_listed).collect();
        listed.sort_by_key(|section| {
            (section.name == MORE_NEWS, Reverse(section.stories.len()), &section.name)
        });
        sections.navigation = listed.into_iter().map(|section| section.name.clone()).collect();
        sections
    }

    /// The main sections, largest first, and then that of the other stories.
    /// Between them they hold every story.
    pub fn navigation(&self) -> &Arc<[String]> {
        &self.navigation
    }

    /// By its name, or its key.
    pub fn get(&self, name: &str) -> Option<&Section> {
        self.by_key.get(&section_key(name))
    }

    /// The story's first category that is a main section, else its first of all.
    pub fn of<'a>(&'a self, story: &'a Story) -> Option<&'a str> {
        self.main_of(story).or_else(|| categories(story, &self.masthead).next())
    }

    fn main_of(&self, story: &Story) -> Option<&str> {
        let main = categories(story, &self.masthead).filter_map(|name| self.main.get(name));
        main.min_by_key(|main| main.is_broad).map(|main| main.name.as_str())
    }
}

impl<'a> Category<'a> {
    /// It does not depend on which story is the newest.
    fn name(&self) -> &'a str {
        self.spellings.iter().min().expect("a category comes of a spelling")
    }
}

/// A story with none has its feed's title, unless that would only repeat the masthead.
fn categories<'a>(story: &'a Story, masthead: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let feed = (story.categories.is_empty() && story.section != masthead).then_some(&story.section);
    let is_taken = |name: &str| ["more news", "more-news"].iter().any(|ours| name.eq_ignore_ascii_case(ours));
    let is_usable = move |name: &&str| name.contains(char::is_alphanumeric) && !is_taken(name);
    story.categories.iter().chain(feed).map(String::as_str).filter(is_usable)
}

/// The stories under each name, by its key. `stories` gives each story's place and names.
fn gather<'a>(
    stories: impl Iterator<Item = (u32, impl Iterator<Item = &'a str>)>,
) -> HashMap<String, Category<'a>> {
    let mut by_spelling: HashMap<&str, Vec<u32>> = HashMap::default();
    for (place, names) in stories {
        names.for_each(|name| by_spelling.entry(name).or_default().push(place));
    }
    let mut by_key: HashMap<String, Category> = HashMap::default();
    for (spelling, places) in by_spelling {
        let category = by_key.entry(section_key(spelling)).or_default();
        category.spellings.push(spelling);
        category.stories.extend(places);
        if category.spellings.len() > 1 {
            category.stories.sort();
            category.stories.dedup();
        }
    }
    by_key
}

/// Takes the category that adds the most stories, again and again. "US news" thus leaves nothing for the
/// names of its people and events.
fn choose(mut categories: Vec<Category>, total: usize) -> HashMap<String, Main> {
    let is_broad = |category: &Category| category.stories.len() as f64 > BROAD_SHARE * total as f64;
    let (mut main, mut is_placed) = (HashMap::default(), vec![false; total]);
    categories.retain(|category| category.stories.len() >= FEWEST_STORIES);
    for _ in 0..MOST_MAIN_SECTIONS {
        let gain = |category: &Category| category.stories.iter().filter(|n| !is_placed[**n as usize]).count();
        let gains = categories.iter().map(|category| (category, gain(category)));
        let best = gains
            .filter(|(_, gain)| *gain >= FEWEST_STORIES)
            .min_by_key(|(category, gain)| (is_broad(category), Reverse(*gain), category.name()));
        let Some((best, _)) = best else { break };
        best.stories.iter().for_each(|n| is_placed[*n as usize] = true);
        let entry = || Main { name: best.name().to_owned(), is_broad: is_broad(best) };
        main.extend(best.spellings.iter().map(|spelling| (spelling.to_string(), entry())));
    }
    main
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn collection(categories: &[Vec<&str>]) -> Collection {
        let story = |names: &Vec<&str>| {
            let categories = names.iter().map(|name| name.to_string()).collect();
            Arc::new(Story { section: "Bugle".into(), categories, ..Story::default() })
        };
        Collection {
            title: "Bugle".into(),
            stories: categories.iter().map(story).collect(),
            ..Collection::default()
        }
    }

    #[test]
    fn the_categories_that_cover_the_site_win_over_first_and_catch_all_ones() {
        let lines = [
            ("News,Mayor Quill,City", 3),
            ("News,Trams,City", 2),
            ("News,Rowing,Sport", 2),
            ("News,SPORT", 1),
            ("Bees,News", 1),
            ("", 1),
        ];
        let split = |(line, count): (&'static str, usize)| vec![line.split_terminator(',').collect(); count];
        let collection = collection(&lines.map(split).concat());
        let sections = Sections::new(&collection);
        assert_eq!(**sections.navigation(), ["City", "SPORT", MORE_NEWS]);
        let names = [0, 3, 5, 8, 9].map(|n| sections.of(&collection.stories[n]));
        assert_eq!(names, [Some("City"), Some("City"), Some("SPORT"), Some("Bees"), None]);
        let stories = ["sport", "Bees", "more-news"].map(|name| &sections.get(name).unwrap().stories[..]);
        assert_eq!(stories, [&[5, 6, 7][..], &[8], &[8, 9]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_navigation_leads_to_each_story_once_and_so_does_its_own_section(
            categories in prop::collection::vec(prop::collection::hash_set("[a-cA. -]{1,2}|More[ -]news", 0..4), 0..80),
        ) {
            let categories: Vec<_> = categories.iter().map(|set| set.iter().map(String::as_str).collect()).collect();
            let collection = collection(&categories);
            let sections = Sections::new(&collection);
            let stories = |name: &str| sections.get(name).unwrap().stories.clone();
            let mut reached: Vec<u32> = sections.navigation().iter().flat_map(|name| stories(name)).collect();
            reached.sort();
            prop_assert_eq!(reached, Vec::from_iter(0..categories.len() as u32));
            for (place, story) in (0..).zip(&collection.stories) {
                prop_assert!(stories(sections.of(story).unwrap_or(MORE_NEWS)).contains(&place));
            }
        }
    }
}
