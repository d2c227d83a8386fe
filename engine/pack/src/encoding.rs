//! The encodings in which editors save text.

/// How a text file's bytes spell its characters. A byte-order mark is one of those characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8.
    Utf8,
    /// UTF-16, with the low byte first.
    Utf16Little,
    /// UTF-16, with the high byte first.
    Utf16Big,
}

impl Encoding {
    /// Going by a byte-order mark, or else by the zeros in two plain letters.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }

    /// The text that [`encode`](Self::encode) turns back into `bytes`. The error is the nearest readable text.
    pub fn decode(self, bytes: impl Into<Vec<u8>>) -> Result<String, String> {
        let bytes = bytes.into();
        let unit = match self {
            Self::Utf8 => {
                return String::from_utf8(bytes)
                    .map_err(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
            }
            Self::Utf16Little => u16::from_le_bytes,
            Self::Utf16Big => u16::from_be_bytes,
        };
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty()).ok_or_else(|| String::from_utf16_lossy(&units))
    }

    /// The bytes of `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
