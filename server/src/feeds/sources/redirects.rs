//! Which redirects are followed, and with what.

use std::net::IpAddr;

use anyhow::{Context, ensure};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::shown;

const TO_PRIVATE: &str = "it redirects from a public address to a private one";

pub type IsPublic = fn(IpAddr) -> bool;

/// Where `location` leads from `from`, on the way from the `configured` URL. `must_be` is set once a public
/// address has answered; it is applied here to a literal address, and by [`PublicOnly`] to a name.
pub fn follow(
    configured: &Url,
    from: &Url,
    location: &str,
    must_be: Option<IsPublic>,
) -> anyhow::Result<Url> {
    let mut to = from.join(location).ok().context("it redirects to something that is not a URL")?;
    ensure!(matches!(to.scheme(), "http" | "https"), "it redirects to a URL that is not http or https");
    ensure!(to.scheme() == "https" || from.scheme() == "http", "it redirects from https to {}", shown(&to));
    let literal = match to.host() {
        Some(Host::Ipv4(address)) => Some(address.into()),
        Some(Host::Ipv6(address)) => Some(address.into()),
        _ => None,
    };
    ensure!(must_be.zip(literal).is_none_or(|(is_public, address)| is_public(address)), TO_PRIVATE);

    let credentials = is_same_service(configured, &to).then_some(configured);
    // These fail only for a URL that cannot have credentials.
    let _ = to.set_username(credentials.map_or("", Url::username));
    let _ = to.set_password(credentials.and_then(Url::password));
    Ok(to)
}

/// Another port is another service, except in the step from `http` to `https` on their usual ports.
fn is_same_service(from: &Url, to: &Url) -> bool {
    let is_upgrade = to.scheme() == "https" && from.port().is_none() && to.port().is_none();
    from.origin() == to.origin() || (is_upgrade && from.host() == to.host())
}

/// Resolves names to their public addresses alone. The connection is made to what this returns, so a name
/// cannot pass a check and then change.
pub struct PublicOnly(pub IsPublic);

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let is_public = self.0;
        Box::pin(async move {
            let all = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let public: Vec<_> = all.filter(|address| is_public(address.ip())).collect();
            if public.is_empty() { Err(TO_PRIVATE.into()) } else { Ok(Box::new(public.into_iter()) as Addrs) }
        })
    }
}

/// Whether the address is reachable from anywhere, by IANA's registries. `IpAddr::is_global` is not stable.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let is_reserved = matches!(
                address.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(is_reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(IpAddr::V4((u32::from(high) << 16 | u32::from(low)).into()))
            }
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(from: &str, location: &str) -> Result<String, String> {
        let from = from.parse().unwrap();
        follow(&from, &from, location, Some(is_public)).map(String::from).map_err(|error| error.to_string())
    }

    #[test]
    fn credentials_stay_with_their_host() {
        for (location, expected) in [
            ("/rss", "http://jo:pw@a.example/rss"),
            ("https://a.example/feed", "https://jo:pw@a.example/feed"),
            ("//www.a.example/feed", "http://www.a.example/feed"),
            ("http://a.example:8080/feed", "http://a.example:8080/feed"),
        ] {
            assert_eq!(after("http://jo:pw@a.example/feed", location).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn a_redirect_never_leaves_https_or_the_public_internet() {
        for (location, cause) in [
            ("http://a.example/secret", "it redirects from https to http://a.example/…"),
            ("file:///feed", "it redirects to a URL that is not http or https"),
            ("https://0x7f.1/", TO_PRIVATE),
            ("https://[::ffff:10.0.0.1]/", TO_PRIVATE),
        ] {
            assert_eq!(after("https://a.example/feed", location).unwrap_err(), cause);
        }
    }

    #[test]
    fn only_addresses_that_anyone_can_reach_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 \
            224.0.0.1 255.255.255.255 :: ::1 fd00::1 fe80::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:c0a8:1::";
        let public = "100.128.0.1 172.32.0.1 203.0.114.1 2a00::1 ::ffff:203.0.114.1 64:ff9b::cb00:7201";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split(' ') {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}
