//! What holds of the rewriter for any text. Raise `PROPTEST_CASES` to fuzz it.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::rewrite::rewrite;
use super::{LENGTH, LOOP, compile, compiler};

/// Valid Luau that is full of what could mislead the rewriter, with a space between any two tokens.
const SAMPLES: [&str; 8] = [
    "for k , v in next , t do print ( # t , - # k ^ 2 ) end",
    "for k in function ( ) for j in t do if j then return if a then b else # c end end end do do end end",
    "local a = 'in \\' #' .. [=[ ]] in # ]=] .. \"é\\\\\" --[[ in \n # ]] return # a -- # \n",
    "for k in f { `{ # t } in \\u{23} { f { # t } } #` } do while k do repeat until # k > 1 end end",
    "for k in if a then function ( ) do end end elseif b then c else d :: any do \n end",
    "for k in function ( ) : A < B > if a < b > if c then d else e then local x : A < B > if x then end end end do end",
    "for k in function ( ... ) type T = A < B > if a then f ( ) else x = ... .. if b then c else d end end do end",
    "local a , b : T = 1 local function f ( ) local c , d return c end \nreturn function ( ) return # a end",
];

/// A sample in which some words have given way to others, or to nothing, and perhaps a byte has changed.
fn mutated() -> impl Strategy<Value = String> {
    let swaps = prop::collection::vec(any::<(Index, Option<Index>)>(), 0..3);
    (any::<Index>(), swaps, any::<Option<(Index, u8)>>()).prop_map(|(sample, swaps, damage)| {
        let vocabulary: Vec<&str> = SAMPLES.iter().flat_map(|text| text.split(' ')).collect();
        let mut words: Vec<&str> = SAMPLES[sample.index(SAMPLES.len())].split(' ').collect();
        for (at, word) in swaps {
            *at.get_mut(&mut words) = word.map_or("", |word| vocabulary[word.index(vocabulary.len())]);
        }
        let mut bytes = words.join(" ").into_bytes();
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut bytes) = byte;
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

#[test]
fn the_samples_compile_with_every_loop_and_length_rewritten() {
    for (sample, expected) in SAMPLES.into_iter().zip([[1, 2], [2, 1], [0, 1], [1, 3], [1, 0], [1, 0], [1, 0], [0, 1]])
    {
        compile(sample).unwrap();
        let rewritten = rewrite(sample).unwrap();
        assert_eq!([LOOP, LENGTH].map(|name| rewritten.matches(name).count()), expected, "{rewritten}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_luau_accepts_still_compiles_and_keeps_its_lines(text in mutated()) {
        let error = compile(&text).err();
        prop_assert_eq!(error.is_none(), compiler().compile(text.as_str()).is_ok(), "{:?}", error);
        prop_assert!(error.is_none_or(|error| error.line.is_some()));
        if let Some(rewritten) = rewrite(&text) {
            prop_assert_eq!(rewritten.matches('\n').count(), text.matches('\n').count());
        }
    }
}
