//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};
use quick_xml::Reader;
use quick_xml::encoding::detect_encoding;
use quick_xml::events::Event;

/// Text that is neither UTF-16 nor UTF-8 goes by its XML declaration or the server's `charset`. With neither,
/// `chardetng` names the encoding.
pub fn text(bytes: Vec<u8>, charset: Option<&str>) -> String {
    if let Some(utf_16) =
        detect_encoding(&bytes).map(|found| found.encoding()).filter(|found| *found != UTF_8)
    {
        return utf_16.decode(&bytes).0.into_owned();
    }
    // Its bytes are all ASCII, so they would pass for UTF-8.
    if declared(&bytes) == Some(ISO_2022_JP) {
        return ISO_2022_JP.decode(&bytes).0.into_owned();
    }
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let named = declared(bytes).or_else(|| Encoding::for_label(charset?.as_bytes()));
        named.unwrap_or_else(|| detected(bytes)).decode(bytes).0.into_owned()
    })
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_str(bytes.utf8_chunks().next()?.valid().trim_start()).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    }
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
