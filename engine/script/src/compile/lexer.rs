//! Splits Luau into tokens, without recursion and without judging it: Luau's own parser does that.

/// A word, number, string or symbol. Each opening, middle or closing piece of an interpolated string is a string.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// As it is written, with its quotes.
    pub text: &'a str,
    /// The place of its first byte.
    pub start: usize,
    /// How many brackets are open around it. A bracket is outside itself.
    pub depth: usize,
}

impl Token<'_> {
    /// The place just after its last byte.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of a script, without its comments.
pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
    /// For each open bracket, whether it is the hole of an interpolated string.
    open: Vec<bool>,
}

impl<'a> Lexer<'a> {
    /// Starts at the top of `source`.
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, open: Vec::new() }
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_blanks(&mut self) {
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace() || byte == 0x0b);
            if !self.rest().starts_with(b"--") {
                return;
            }
            self.at += 2;
            if !self.skip_long_brackets() {
                self.skip_while(|byte| byte != b'\n' && byte != b'\r');
            }
        }
    }

    /// Skips `[==[ ... ]==]`, if that is what comes next.
    fn skip_long_brackets(&mut self) -> bool {
        let Some(after) = self.rest().strip_prefix(b"[") else { return false };
        let level = after.iter().take_while(|&&byte| byte == b'=').count();
        if after.get(level) != Some(&b'[') {
            return false;
        }
        let (inside, close) = (self.at + level + 2, format!("]{}]", "=".repeat(level)));
        self.at = self.source[inside..].find(&close).map_or(self.source.len(), |at| inside + at + close.len());
        true
    }

    /// Skips from the start of a string, or of a piece of one, to just past whichever of `ends` closes it.
    fn skip_string(&mut self, ends: &[u8]) -> Option<u8> {
        self.at += 1;
        loop {
            let length = match self.rest() {
                [] => return None,
                [b'\\', b'u', b'{', ..] => 3,
                [b'\\', _, ..] => 2,
                [end, ..] if ends.contains(end) => {
                    self.at += 1;
                    return Some(*end);
                }
                _ => 1,
            };
            self.at += length;
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let (start, first) = (self.at, *self.rest().first()?);
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let closes_hole = matches!(first, b')' | b']' | b'}') && self.open.pop() == Some(true);
        let depth = self.open.len();
        match first {
            _ if first == b'`' || closes_hole => {
                if self.skip_string(b"`{") == Some(b'{') {
                    self.open.push(true);
                }
            }
            b'"' | b'\'' => _ = self.skip_string(&[first]),
            b'[' if self.skip_long_brackets() => {}
            b'(' | b'[' | b'{' => {
                self.at += 1;
                self.open.push(false);
            }
            _ if is_word(first) => self.skip_while(is_word),
            b'.' => self.at += self.rest().iter().take(3).take_while(|&&byte| byte == b'.').count(),
            _ => self.at += 1,
        }
        Some(Token { text: &self.source[start..self.at], start, depth })
    }
}
