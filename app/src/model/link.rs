//! A whole scenario as a URL's query.

use std::fmt;

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::Resume;

use super::presets::{PRESETS, Preset};
use super::scenario::{Class, OnKey, Refusal, Scenario, Work, on_clock, refuse};
use idlewire_leptos::timeline::ms;

const LONGEST_QUERY: usize = 8192;
const SETTINGS: [&str; 8] = ["scenario", "task", "keys", "slice", "continue", "yield", "handler", "step"];

pub(super) const RESUMES: [Resume; 2] = [Resume::Ahead, Resume::Behind];

pub(super) const fn resume_name(resume: Resume) -> &'static str {
    match resume {
        Resume::Ahead => "front",
        Resume::Behind => "back",
    }
}

/// What a `/model` URL says. It displays as its query.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The preset that the scenario is, or was edited from.
    pub preset: Option<&'static Preset>,
    pub scenario: Scenario,
    /// The step on show, from 1. At 0 the whole run is.
    pub step: usize,
}

impl Link {
    /// Reads the query of a page's address, to which other sites add parameters of their own.
    pub fn from_address(query: &str) -> Result<Self, Refusal> {
        let is_setting =
            |pair: &&str| form_urlencoded::parse(pair.as_bytes()).any(|(name, _)| SETTINGS.contains(&&*name));
        Self::parse(&query.split('&').filter(is_setting).collect::<Vec<_>>().join("&"))
    }

    /// Reads a query. Its settings replace those of the preset that it names, or of the first preset if it
    /// has no tasks of its own.
    pub fn parse(query: &str) -> Result<Self, Refusal> {
        if query.len() > LONGEST_QUERY {
            return refuse(format!("A scenario is at most {LONGEST_QUERY} bytes long, not {}.", query.len()));
        }
        let pairs: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
        let values = |wanted| pairs.iter().filter(move |pair| pair.0 == wanted).map(|pair| &*pair.1);
        let work: Vec<_> = values("task").map(parse_work).collect::<Result<_, _>>()?;
        let preset = match values("scenario").next_back() {
            Some(name) => Some(Preset::named(name)?),
            None => work.is_empty().then_some(&PRESETS[0]),
        };

        let mut scenario = preset.map(Preset::scenario).unwrap_or_default();
        if !work.is_empty() {
            scenario.work = work;
        }
        let mut step = 0;
        for (setting, value) in &pairs {
            match &**setting {
                "scenario" | "task" => {}
                "keys" => {
                    scenario.keys = value.split_terminator(',').map(parse_time).collect::<Result<_, _>>()?
                }
                "slice" if value == "none" => scenario.slice = None,
                "slice" => scenario.slice = Some(parse_time(value)?),
                "continue" => scenario.resume = one_of("continuation", &RESUMES, resume_name, value)?,
                "yield" => scenario.yield_cost = parse_time(value)?,
                "handler" => scenario.handler = parse_time(value)?,
                "step" => {
                    step = value.parse().or_else(|_| refuse(format!("{value:?} is not a step number.")))?
                }
                _ => {
                    return refuse(format!(
                        "There is no setting {setting:?}. Choose from {}.",
                        SETTINGS.join(", ")
                    ));
                }
            }
        }
        Ok(Self { preset, scenario, step })
    }
}

impl fmt::Display for Link {
    /// A scenario that passes its check has nothing in it to escape.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let scenario = &self.scenario;
        let mut pairs: Vec<_> =
            self.preset.iter().map(|preset| format!("scenario={}", preset.name)).collect();
        if self.preset.is_none_or(|preset| preset.scenario() != *scenario) {
            let keys: Vec<_> = scenario.keys.iter().copied().map(ms).collect();
            pairs.extend(scenario.work.iter().map(|work| format!("task={}", write_work(work))));
            pairs.extend([
                format!("keys={}", keys.join(",")),
                format!("slice={}", scenario.slice.map_or("none".into(), ms)),
                format!("continue={}", resume_name(scenario.resume)),
                format!("yield={}", ms(scenario.yield_cost)),
                format!("handler={}", ms(scenario.handler)),
            ]);
        }
        pairs.extend((self.step > 0).then(|| format!("step={}", self.step)));
        formatter.write_str(&pairs.join("&"))
    }
}

fn parse_work(text: &str) -> Result<Work, Refusal> {
    let parts: Vec<_> = text.split(',').collect();
    let [name, class, cost, options @ ..] = &parts[..] else {
        return refuse(format!(
            "{text:?} is not a task. Write name,priority,cost, as in search,user-visible,240."
        ));
    };
    let mut work = Work::new(*name, one_of("priority", &Class::ALL, Class::name, class)?, parse_time(cost)?);
    for option in options {
        match option.split(':').collect::<Vec<_>>()[..] {
            ["at", time] => work.at = parse_time(time)?,
            ["deadline", time] => work.deadline = Some(parse_time(time)?),
            ["until", time] => work.until = Some(parse_time(time)?),
            ["change", time, priority] => {
                let priority = one_of("priority", &Priority::ALL, Priority::name, priority)?;
                work.change = Some((parse_time(time)?, priority));
            }
            ["key", action] => work.on_key = one_of("key action", &OnKey::ALL, OnKey::name, action)?,
            _ => {
                return refuse(format!(
                    "There is no task option {option:?}. \
                     Choose from at:MS, deadline:MS, until:MS, change:MS:PRIORITY, key:abort, key:restart."
                ));
            }
        }
    }
    Ok(work)
}

fn write_work(work: &Work) -> String {
    let parts = [
        Some(format!("{},{},{}", work.name, work.class.name(), ms(work.cost))),
        (work.at > 0.0).then(|| format!("at:{}", ms(work.at))),
        work.deadline.map(|time| format!("deadline:{}", ms(time))),
        work.until.map(|time| format!("until:{}", ms(time))),
        work.change.map(|(time, priority)| format!("change:{}:{}", ms(time), priority.name())),
        (work.on_key != OnKey::Nothing).then(|| format!("key:{}", work.on_key.name())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(",")
}

pub(super) fn parse_time(text: &str) -> Result<f64, Refusal> {
    text.trim()
        .parse()
        .map(on_clock)
        .or_else(|_| refuse(format!("{text:?} is not a number of milliseconds.")))
}

pub(super) fn one_of<T: Copy>(
    what: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
    text: &str,
) -> Result<T, Refusal> {
    choices.iter().copied().find(|choice| name(*choice) == text).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(name).collect();
        Refusal(format!("There is no {what} {text:?}. Choose from {}.", names.join(", ")))
    })
}
