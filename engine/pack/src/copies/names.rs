//! The names that tools give to copies.

/// How strongly a name suggests a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// Any other addition, such as a word for "copy" in a language that is not listed here.
    Suffix,
    /// `buff 2`, `buff_old`, or OneDrive's `buff-COMPUTER`. People name files like this too.
    Number,
    /// `buff copy`, `buff (1)`. Somebody may have made a new file of it, and never renamed it.
    CopyWord,
    /// Only a sync or merge tool writes this, with its date or process number.
    Conflict,
}

/// "Copy" as Explorer, Finder and the Linux file managers write it, in lower case.
const COPY_WORDS: &str = "copy kopie copie copia cópia còpia kopia kopi kopio kopya kópia kopija koopia másolat másolata \
    salinan копия копія копие αντίγραφο עותק نسخة สำเนา コピー のコピー 副本 的副本 拷贝 拷貝 複製 复件 복사본 사본";
/// What "conflict" starts with in the languages of Dropbox and its like.
const CONFLICT_WORDS: [&str; 8] = ["conflict", "konflikt", "conflit", "конфликт", "競合", "冲突", "衝突", "충돌"];
/// What Dropbox, Google Drive and rclone add with no date, as words in lower case.
const UNDATED_CONFLICTS: [&str; 5] =
    ["conflict", "case conflict", "selective sync conflict", "unicode encoding conflict", "whitespace conflict"];
/// What people add to a version that they have put aside.
const OLD_WORDS: [&str; 5] = ["old", "bak", "backup", "orig", "original"];
/// `git mergetool` adds one of these and a number.
const MERGE_WORDS: [&str; 4] = ["BACKUP", "BASE", "LOCAL", "REMOTE"];
/// No tool makes a longer path, and each of its characters costs a search.
const MAX_PATH: usize = 1024;

/// Each path that the file at `path`, which has an extension, may be a copy of, by its own name or by that of one of its folders.
pub(super) fn originals(path: &str) -> impl Iterator<Item = (String, Mark)> {
    let stem_end = path.rfind('.').unwrap_or(path.len());
    let starts = path.match_indices('/').map(|(slash, _)| slash + 1).filter(move |_| path.len() <= MAX_PATH);
    starts.flat_map(move |start| {
        let end = path[start..].find('/').map_or(stem_end, |slash| start + slash);
        let whole = move |(name, mark)| ([&path[..start], name, &path[end..]].concat(), mark);
        // `zh-Hans` beside `zh` is another language.
        let is_language = path[..start].eq_ignore_ascii_case("locale/");
        let is_subtag = move |(name, mark): &(&str, Mark)| {
            is_language
                && matches!(mark, Mark::Suffix | Mark::Number)
                && path[start + name.len()..].starts_with(['-', '_'])
        };
        shorter_names(&path[start..end]).filter(move |found| !is_subtag(found)).map(whole)
    })
}

fn shorter_names(name: &str) -> impl Iterator<Item = (&str, Mark)> {
    let cuts = name.char_indices().skip(1).filter(|(_, c)| !c.is_ascii_alphabetic());
    // `wave10` is not `wave1` and a `0`.
    let is_digit = move |at: usize| name.as_bytes()[at].is_ascii_digit();
    let cuts = cuts.filter(move |&(cut, _)| !(is_digit(cut - 1) && is_digit(cut)));
    let without_suffix = cuts.filter_map(move |(cut, _)| Some((&name[..cut], mark_of(&name[cut..])?)));
    // `Copy of buff`, and `Copy (2) of buff`.
    let has_prefix = name.split_once(' ').is_some_and(|(first, _)| is_copy_word(first));
    let spaces = name.match_indices(' ').filter(move |_| has_prefix).skip(1);
    without_suffix.chain(spaces.map(move |(space, _)| (&name[space + 1..], Mark::CopyWord)))
}

fn is_copy_word(word: &str) -> bool {
    let word = word.to_lowercase();
    COPY_WORDS.split(' ').any(|known| known == word)
}

fn mark_of(suffix: &str) -> Option<Mark> {
    let words: Vec<_> = suffix.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.bytes().all(|c| c.is_ascii_digit());
    let lower = suffix.to_lowercase();
    let is_dated = suffix.bytes().filter(u8::is_ascii_digit).count() >= 8;
    let phrase = words.join(" ").to_lowercase();
    let phrase = phrase.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let is_computer = |name: &str| name.contains(|c: char| c.is_ascii_uppercase()) && name.len() > 3;
    match words[..] {
        _ if is_dated && CONFLICT_WORDS.iter().any(|word| lower.contains(word)) => Some(Mark::Conflict),
        _ if UNDATED_CONFLICTS.contains(&phrase) && suffix.contains(['(', '[', '.']) => Some(Mark::CopyWord),
        [word, number] | [_, word, number] if MERGE_WORDS.contains(&word) && is_number(number) && number.len() > 2 => {
            Some(Mark::Conflict)
        }
        _ if words.iter().any(|word| is_copy_word(word)) => Some(Mark::CopyWord),
        ["DESKTOP" | "LAPTOP", _, ..] if suffix.starts_with('-') => Some(Mark::CopyWord),
        [number] if is_number(number) && suffix.ends_with(')') => Some(Mark::CopyWord),
        [number] if is_number(number) && suffix.starts_with(' ') => Some(Mark::Number),
        _ if suffix.strip_prefix('-').is_some_and(is_computer) => Some(Mark::Number),
        _ if OLD_WORDS.contains(&phrase) => Some(Mark::Number),
        _ if suffix.starts_with([' ', '-', '.', '(', '_']) || is_number(suffix) => Some(Mark::Suffix),
        _ => None,
    }
}
