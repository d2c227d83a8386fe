//! Names for stars. A name spells out its star's index, shuffled, so a search needs no list of them.

use crate::dice::Dice;

const STARTS: &str = "Ach Ad Al Alc Am And Ar Asp Av Bel Bor Bras Cal Cas Cer Cor Cyr Dal Del Dor Dr El Er Esp Fal Fen For Gal Gl Hal Hel Hesp Il Ist Jor Kal Kest Kor Lum Lyr Mar Mel Mir Nar Nem Nov Ol Or Pal Per Qu Ral Rh Sar Sel Sol Tal Tess Thal Ul Val Ver Yar Zeph";
const MIDDLES: &str =
    "ad al an and ar as at av ed el em en er es et ev ic id il in ir is om on or os ot ul um un ur yr";
const ENDS: &str = "a ae aia al an ar as ath ax e ea el em en eon er es eth eus ex i ia iad ian ias id iel ik il im in io ion ios ir is ith ium ius ix o oa od oe ol om on or os oth ox u ua ud ul um un ur us ux y ya yn ys";
/// 64 starts, 32 middles and 64 ends.
const BITS: u32 = 17;
const NAMES: u32 = 1 << BITS;
/// An odd number, and its inverse modulo any power of two up to 2³².
const SHUFFLE: u32 = 0x9e37_79b1;
const UNSHUFFLE: u32 = 0x0e8b_2f51;

pub(crate) struct Names {
    syllables: [Vec<&'static str>; 3],
    key: u32,
}

impl Names {
    pub(crate) fn new(dice: Dice) -> Self {
        let key = (dice.draw(Dice::key("names")) * NAMES as f32) as u32;
        Self { syllables: [STARTS, MIDDLES, ENDS].map(|list| list.split(' ').collect()), key }
    }

    /// When the names run out they come round again, with a number.
    pub(crate) fn of(&self, index: u32) -> String {
        let code = self.shuffled(index % NAMES) as usize;
        let [starts, middles, ends] = &self.syllables;
        let name = [starts[code >> 11], middles[code >> 6 & 31], ends[code & 63]].concat();
        if index < NAMES { name } else { format!("{name} {}", index / NAMES + 1) }
    }

    /// The stars below `count` whose names start with `text`, whatever its case.
    pub(crate) fn search(&self, text: &str, count: u32) -> impl Iterator<Item = u32> {
        let text = text.trim().to_lowercase();
        let (word, number) =
            text.split_once(' ').map_or((text.as_str(), None), |(word, number)| (word, Some(number.trim())));
        let mut partial = vec![(0, word)];
        for list in &self.syllables {
            let extend = |(code, rest): (u32, _)| {
                list.iter()
                    .zip(code * list.len() as u32..)
                    .filter_map(move |(syllable, code)| Some((code, after(rest, syllable)?)))
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        let firsts: Vec<u32> =
            partial.iter().filter(|(_, rest)| rest.is_empty()).map(|&(code, _)| self.unshuffled(code)).collect();
        let rounds: Vec<u32> = (0..count.div_ceil(NAMES))
            .filter(|round| number.is_none_or(|number| *round > 0 && (round + 1).to_string().starts_with(number)))
            .collect();
        let whole = number.map(|_| format!("{word} "));
        let found = rounds
            .into_iter()
            .flat_map(move |round| firsts.clone().into_iter().map(move |first| round * NAMES + first));
        found.filter(move |&index| {
            index < count && whole.as_ref().is_none_or(|whole| self.of(index).to_lowercase().starts_with(whole))
        })
    }

    fn shuffled(&self, index: u32) -> u32 {
        let round = |code: u32| fold((code ^ self.key).wrapping_mul(SHUFFLE) % NAMES);
        round(round(index))
    }

    fn unshuffled(&self, code: u32) -> u32 {
        let round = |code: u32| (fold(code).wrapping_mul(UNSHUFFLE) % NAMES) ^ self.key;
        round(round(code))
    }
}

/// Mixes the high bits into the low. Doing it twice undoes it.
fn fold(code: u32) -> u32 {
    code ^ (code >> BITS.div_ceil(2))
}

/// What is left of `text` once `syllable` is spelt, if the two agree as far as both go.
fn after<'a>(text: &'a str, syllable: &str) -> Option<&'a str> {
    let shared = text.len().min(syllable.len());
    text.get(..shared).filter(|start| start.eq_ignore_ascii_case(&syllable[..shared])).map(|_| &text[shared..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_reading_every_name_finds() {
        let (names, count) = (Names::new(Dice::new(7)), NAMES + 3000);
        assert_eq!(names.syllables.each_ref().map(Vec::len), [64, 32, 64]);
        let all: Vec<String> = (0..count).map(|index| names.of(index).to_lowercase()).collect();
        for text in ["k", "THAL", "vere", &all[5], &all[NAMES as usize + 9], "é", "al 2", "zzz"] {
            let mut found: Vec<u32> = names.search(text, count).collect();
            found.sort_unstable();
            let expected = (0..count).filter(|&index| all[index as usize].starts_with(&text.to_lowercase()));
            assert_eq!(found, Vec::from_iter(expected), "{text}");
        }
    }
}
