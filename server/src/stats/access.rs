//! Who may see the figures.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, ensure};
use axum::http::header::{AUTHORIZATION, COOKIE, FORWARDED, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Uri};
use subtle::ConstantTimeEq;
use url::form_urlencoded;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::{DataFolder, Kind};

const TOKEN_FILE: &str = "stats-token";
const COOKIE_SECONDS: u32 = 365 * 24 * 60 * 60;

pub struct Access {
    token: String,
    /// The token as `name=value` in a cookie.
    cookie: String,
    /// Whether a request from this machine needs no token.
    open_here: bool,
    link: String,
    /// What a link needs to be let in, if the token is this server's own making.
    query: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Refused {
        gave_wrong_token: bool,
    },
    Admitted,
    /// The token came in the URL, and this `Set-Cookie` keeps it.
    AdmittedOnce(String),
}

impl Access {
    /// Takes the `given` token, or else the one kept in the data folder, which it makes at first start.
    /// With none given, the sample edition's figures are open on a loopback `address`.
    pub fn new(
        given: Option<String>,
        folder: &DataFolder,
        kind: Kind,
        address: SocketAddr,
    ) -> anyhow::Result<Self> {
        let is_given = given.is_some();
        let token = match given {
            Some(token) => token.trim().to_owned(),
            None => kept_token(folder.path())?.map_or_else(|| make_token(folder), Ok)?,
        };
        ensure!(!token.is_empty(), "the stats token is empty; give --stats-token some text, or leave it out");
        let open_here = !is_given && kind == Kind::Sample && address.ip().to_canonical().is_loopback();
        let encoded: String = form_urlencoded::byte_serialize(token.as_bytes()).collect();
        let host = if address.ip().is_unspecified() {
            format!("localhost:{}", address.port())
        } else {
            address.to_string()
        };
        let query = (!open_here && !is_given).then(|| format!("?token={encoded}"));
        // Cookies ignore ports, so two servers on one host need names of their own.
        let cookie = format!("idlewire-stats-{:04x}={encoded}", xxh3_64(token.as_bytes()) as u16);
        Ok(Self { token, cookie, open_here, link: format!("http://{host}/stats"), query })
    }

    /// Where the figures are. Only a terminal is shown the token, since a log is kept and passed on.
    pub fn directions(&self, is_terminal: bool) -> String {
        match &self.query {
            Some(query) if is_terminal => format!("{}{query}", self.link),
            Some(_) => format!("{} (`idlewire token` prints the token)", self.link),
            None => self.link.clone(),
        }
    }

    pub(super) fn judge(&self, uri: &Uri, headers: &HeaderMap) -> Verdict {
        let mut query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let in_url = query.find_map(|(name, value)| (name == "token").then_some(value));
        if in_url.as_ref().is_some_and(|token| same(token.trim(), &self.token)) {
            let secure = if headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") {
                "; Secure"
            } else {
                ""
            };
            let cookie = &self.cookie;
            return Verdict::AdmittedOnce(format!(
                "{cookie}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"
            ));
        }
        let has_bearer = texts(headers, AUTHORIZATION)
            .filter_map(|value| value.split_once(' '))
            .any(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && same(token.trim(), &self.token));
        let has_cookie = texts(headers, COOKIE)
            .flat_map(|value| value.split(';'))
            .any(|pair| same(pair.trim(), &self.cookie));
        if has_bearer || has_cookie || (self.open_here && is_from_this_machine(headers)) {
            Verdict::Admitted
        } else {
            Verdict::Refused { gave_wrong_token: in_url.is_some() }
        }
    }
}

fn same(offered: &str, secret: &str) -> bool {
    offered.as_bytes().ct_eq(secret.as_bytes()).into()
}

fn texts(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().filter_map(|value| str::from_utf8(value.as_bytes()).ok())
}

/// A loopback socket is also reached through a proxy, and by a page whose name was rebound to 127.0.0.1.
fn is_from_this_machine(headers: &HeaderMap) -> bool {
    let is_loopback = |host: Authority| {
        let name = host.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    let is_proxied = headers.contains_key(FORWARDED) || headers.contains_key("x-forwarded-for");
    !is_proxied && texts(headers, HOST).next().is_some_and(|host| host.parse().is_ok_and(is_loopback))
}

/// The token that a server made in the folder `data`.
pub fn token(data: &Path) -> anyhow::Result<String> {
    kept_token(data)?.with_context(|| {
        format!(
            "there is no stats token in {}; a server makes one at its first start, unless it is given --stats-token",
            data.display()
        )
    })
}

fn kept_token(data: &Path) -> anyhow::Result<Option<String>> {
    let path = data.join(TOKEN_FILE);
    match fs::read_to_string(&path) {
        Ok(token) => Ok(Some(token.trim().to_owned()).filter(|token| !token.is_empty())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(error).with_context(|| format!("cannot read the stats token in {}", path.display()))
        }
    }
}

fn make_token(folder: &DataFolder) -> anyhow::Result<String> {
    let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
    folder.write_private(TOKEN_FILE, &token)?;
    Ok(token)
}
