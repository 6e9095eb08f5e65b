//! An experiment and its variant, as an address holds them.

use super::{EXPERIMENTS, Experiment, Trial, Variant};
use crate::mode::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub experiment: &'static Experiment,
    /// `None` if the experiment has none.
    pub variant: Option<&'static Variant>,
}

impl Setup {
    pub fn new(experiment: &'static Experiment) -> Self {
        Self { experiment, variant: experiment.variants.first() }
    }

    /// From the parameters `experiment` and `with`. The error is a sentence.
    pub fn parse(name: &str, variant: Option<&str>) -> Result<Self, String> {
        let experiment = EXPERIMENTS.iter().find(|experiment| experiment.name == name);
        let experiment = experiment.ok_or("The address names no experiment. Choose one below.")?;
        let Some(wanted) = variant else { return Ok(Self::new(experiment)) };
        match experiment.variants.iter().find(|variant| variant.name == wanted) {
            None => Err(format!("The address names no variant of “{}”. Choose it below.", experiment.title)),
            variant => Ok(Self { experiment, variant }),
        }
    }

    pub fn address(self, mode: Mode) -> String {
        let variant = self.variant.map(|variant| format!("&with={}", variant.name)).unwrap_or_default();
        let mode = if mode == Mode::Scheduled { String::new() } else { format!("&mode={}", mode.name()) };
        format!("/?inspect=1&experiment={}{variant}{mode}", self.experiment.name)
    }

    /// As it runs in `mode`. Only the scheduled page slices its search.
    pub fn in_mode(self, mode: Mode) -> Self {
        if self.trial() == Trial::SlowSearch && mode != Mode::Scheduled {
            Self::new(self.experiment)
        } else {
            self
        }
    }

    pub fn trial(self) -> Trial {
        self.experiment.trial
    }

    pub fn is_with(self, name: &str) -> bool {
        self.variant.is_some_and(|variant| variant.name == name)
    }

    /// The slow search's slice length.
    pub fn slice(self) -> Option<f64> {
        self.variant?.name.parse::<u32>().ok().map(f64::from)
    }

    /// Whether a running page can change to it. A task's deadline is fixed when it is posted, and an index
    /// that is built cannot starve again.
    pub fn needs_no_reload(self) -> bool {
        self.trial() != Trial::RunawayBanner || self.is_with("demoted")
    }

    pub fn in_words(self) -> String {
        let variant = self.variant.map(|variant| format!(": {}", variant.label.to_lowercase()));
        format!("{}{}", self.experiment.title, variant.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiments::SLICES;

    #[test]
    fn every_variant_is_read_back_from_its_address() {
        for experiment in &EXPERIMENTS {
            let variants =
                experiment.variants.iter().map(|variant| Setup { experiment, variant: Some(variant) });
            for setup in variants.chain([Setup::new(experiment)]) {
                let address = setup.address(Mode::Naive);
                let value = |name: &str| address.split('&').find_map(|pair| pair.strip_prefix(name));
                assert_eq!(Setup::parse(value("experiment=").unwrap(), value("with=")), Ok(setup));
            }
        }
    }

    #[test]
    fn unknown_names_are_refused() {
        assert!(Setup::parse("fast-search", None).unwrap_err().contains("no experiment"));
        assert!(Setup::parse("slow-search", Some("7")).unwrap_err().contains("no variant of “Slow search”"));
    }

    #[test]
    fn the_slow_search_has_a_variant_for_each_slice_length() {
        let experiment = Setup::parse("slow-search", None).unwrap().experiment;
        let slices =
            experiment.variants.iter().map(|variant| Setup { experiment, variant: Some(variant) }.slice());
        assert_eq!(slices.collect::<Vec<_>>(), SLICES);
    }
}
