//! When a URL is fetched next.

use std::time::Duration;

use reqwest::StatusCode;

use super::sources::remote::Refusal;

/// A URL that fails is tried again after this long, doubling up to its usual interval.
const FIRST_RETRY: Duration = Duration::from_secs(2);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// What a server's answer asks of the next fetch.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// The usual interval, or sooner after a failure, but no sooner than this.
    NotBefore(Duration),
    /// We have asked too often: no sooner than this, nor than the usual interval.
    SlowDown(Duration),
    Stop,
}

impl Pace {
    pub fn after(refusal: Option<&Refusal>) -> Self {
        let wait = refusal.and_then(|refusal| refusal.retry_after).unwrap_or_default().min(MAX_RETRY_AFTER);
        match refusal.map(|refusal| refusal.status) {
            Some(StatusCode::GONE) => Self::Stop,
            Some(StatusCode::TOO_MANY_REQUESTS) => Self::SlowDown(wait),
            _ => Self::NotBefore(wait),
        }
    }

    pub fn delay(self, failures: u32, usual: Duration) -> Option<Duration> {
        let retry = failures
            .checked_sub(1)
            .map(|doublings| FIRST_RETRY.saturating_mul(2_u32.saturating_pow(doublings)));
        match self {
            Self::NotBefore(wait) => Some(retry.unwrap_or(usual).min(usual).max(wait)),
            Self::SlowDown(wait) => Some(usual.max(wait)),
            Self::Stop => None,
        }
    }
}

#[test]
fn a_failure_is_retried_soon_unless_the_server_asks_otherwise() {
    for (status, retry_after, failures, expected) in [
        (500, None, 1, Some(2)),
        (500, None, 3, Some(8)),
        (500, None, 99, Some(300)),
        (503, Some(60), 1, Some(60)),
        (429, None, 1, Some(300)),
        (429, Some(900), 1, Some(900)),
        (429, Some(u64::MAX), 1, Some(86_400)),
        (410, None, 1, None),
    ] {
        let refusal =
            Refusal { status: status.try_into().unwrap(), retry_after: retry_after.map(Duration::from_secs) };
        let delay = Pace::after(Some(&refusal)).delay(failures, Duration::from_secs(300));
        assert_eq!(delay, expected.map(Duration::from_secs), "{refusal:?}");
    }
    assert_eq!(Pace::after(None).delay(0, Duration::from_secs(300)), Some(Duration::from_secs(300)));
}
