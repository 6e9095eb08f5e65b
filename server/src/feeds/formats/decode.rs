//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::Event;

/// Enough for the detector, which is slow, to tell encodings apart.
const SAMPLE_BYTES: usize = 1 << 20;

/// Decodes by the byte order mark, else as UTF-8 if it is that, else as declared, else as the detector finds.
/// Lines end in `\n`.
pub fn text(bytes: Vec<u8>, charset: Option<&str>) -> String {
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let encoding = declared(bytes).or_else(|| Encoding::for_label(charset?.as_bytes()));
        encoding.unwrap_or_else(|| detected(bytes)).decode(bytes).0.into_owned()
    });
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
    }
    if text.contains('\r') { text.replace('\r', "\n") } else { text }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_str(bytes.utf8_chunks().next()?.valid().trim_start()).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    }
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..bytes.len().min(start + SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Allow)
}
