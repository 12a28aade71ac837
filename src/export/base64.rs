//! Bytes as text, for images in a page and an executable in a package.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn encode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len().div_ceil(3) * 4);
    for chunk in bytes.chunks(3) {
        let byte = |index: usize| usize::from(*chunk.get(index).unwrap_or(&0));
        let bits = byte(0) << 16 | byte(1) << 8 | byte(2);
        for place in 0..4 {
            text.push(if place <= chunk.len() {
                DIGITS[bits >> (18 - 6 * place) & 63].into()
            } else {
                '='
            });
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_length_is_padded() {
        let inputs: [&[u8]; 5] = [b"", b"f", b"fo", b"foob", b"\xfb\xff\xfe"];
        assert_eq!(
            inputs.map(super::encode),
            ["", "Zg==", "Zm8=", "Zm9vYg==", "+//+"]
        );
    }
}
