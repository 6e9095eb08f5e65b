//! Bytes to text. `chardetng` does all the detecting, and `encoding_rs` all the decoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::encoding::detect_encoding;
use quick_xml::events::Event;

/// How much the detector is given, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 64 << 10;

/// The label decides, unless the text is UTF-8, which is mislabelled often and never arises by chance.
pub fn text<'a>(bytes: &'a [u8], charset: Option<&str>) -> Cow<'a, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)], false);
    let detected = detector.guess(None, Utf8Detection::Allow);
    let label = label(bytes, charset).filter(|label| detected != UTF_8 || !label.is_ascii_compatible());
    label.unwrap_or(detected).decode(bytes).0
}

/// The HTTP charset overrides the document's (RFC 7303), unless it is UTF-8, which servers send by default.
fn label(bytes: &[u8], charset: Option<&str>) -> Option<&'static Encoding> {
    let served = charset.and_then(|name| Encoding::for_label(name.as_bytes()));
    [declared(bytes), served].into_iter().flatten().max_by_key(|encoding| *encoding != UTF_8)
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => detect_encoding(bytes).map(|found| found.encoding()),
    }
}
