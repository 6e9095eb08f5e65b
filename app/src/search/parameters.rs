//! A search as the parameters of an address.

use idlewire_search::{Query, Request, Sort};
use serde::{Deserialize, Serialize};

/// A request, and the page of its results, counted from 1.
pub fn parse(query: &str) -> (Request, usize) {
    let (mut request, mut page) = (Request::default(), 1);
    for (name, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
        match &*name {
            // The search box could not hold a control character.
            "q" => request.text = value.replace(char::is_control, " "),
            "sort" => request.sort = sort(&value),
            "section" => request.section = Some(value.into_owned()).filter(|section| !section.is_empty()),
            "page" => page = value.parse().unwrap_or(1).max(1),
            _ => {}
        }
    }
    (request, page)
}

pub fn sort(name: &str) -> Sort {
    if name == "newest" { Sort::Newest } else { Sort::Best }
}

/// A request's parameters. An empty value stands for the default.
pub fn of(request: &Request) -> [(&'static str, &str); 3] {
    let sort = if request.sort == Sort::Newest { "newest" } else { "" };
    [("q", &request.text), ("sort", sort), ("section", request.section.as_deref().unwrap_or_default())]
}

/// `path` with those of `parameters` that are not empty.
pub fn url<'a>(path: &str, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let given = parameters.into_iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// The title of the tab.
pub fn title(request: &Request, paper: &str) -> String {
    if Query::new(&request.text).is_blank() {
        paper.to_owned()
    } else {
        format!("{} · {paper}", request.text.trim())
    }
}

/// The parameters that every search from this page keeps, such as its mode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kept(pub Vec<(String, String)>);

impl Kept {
    pub fn link(&self, request: &Request, page: usize) -> String {
        let page = if page > 1 { page.to_string() } else { String::new() };
        let kept = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        url("/", of(request).into_iter().chain(kept).chain([("page", page.as_str())]))
    }
}

#[test]
fn a_link_is_read_back_as_it_was_written() {
    let request =
        Request { text: "a&b = \"é\"".into(), sort: Sort::Newest, section: Some("Arts & life".into()) };
    let link = Kept(vec![("mode".into(), "naive".into())]).link(&request, 3);
    assert!(link.ends_with("&mode=naive&page=3"), "{link}");
    assert_eq!(parse(&link[1..]), (request, 3));
    assert_eq!(Kept::default().link(&Request::default(), 1), "/");
}
