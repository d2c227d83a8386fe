//! Our tree of TOML against the `toml` crate's. Raise `PROPTEST_CASES` to fuzz it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use toml::de::{DeTable, DeValue};

use crate::parse_toml;
use crate::syntax::{Table, Value};

fn is_same_table(ours: &Table, theirs: &DeTable) -> bool {
    ours.iter().count() == theirs.len()
        && ours.iter().zip(theirs).all(|((key, item), (their_key, their_item))| {
            (key, key.span(), item.span()) == (their_key, their_key.span(), their_item.span())
                && is_same(item.get_ref(), their_item.get_ref())
        })
}

fn is_same(ours: &Value, theirs: &DeValue) -> bool {
    match (ours, theirs) {
        (Value::Boolean(ours), DeValue::Boolean(theirs)) => ours == theirs,
        (Value::Number(ours), DeValue::Integer(theirs)) => {
            i64::from_str_radix(theirs.as_str(), theirs.radix()).map_or(true, |theirs| theirs as f64 == *ours)
        }
        (Value::Number(ours), DeValue::Float(theirs)) => theirs.as_str().parse::<f64>().map_or(true, |it| it == *ours),
        (Value::Text(ours), DeValue::String(theirs)) => ours == theirs,
        (Value::Date, DeValue::Datetime(_)) => true,
        (Value::List(ours), DeValue::Array(theirs)) => {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| a.span() == b.span() && is_same(a.get_ref(), b.get_ref()))
        }
        (Value::Table(ours), DeValue::Table(theirs)) => is_same_table(ours, theirs),
        _ => false,
    }
}

#[track_caller]
fn check(text: &str) {
    let (ours, errors) = parse_toml(text);
    match DeTable::parse(text) {
        Ok(theirs) => assert!(errors.is_empty() && is_same_table(&ours, theirs.get_ref()), "{text}\n{errors:?}"),
        Err(error) => assert!(!errors.is_empty(), "{text}\n{error}"),
    }
}

const VALUES: &[&str] = &[
    "1",
    "-1_0.5e1",
    "0xff",
    "true",
    "\"\\u00e9\"",
    "'''\n]'''",
    "1979-05-27 07:32:00",
    "[]",
    "[1, [2], # ]\n{ a = 1 },\n]",
    "{}",
    "{ a.b = 1, a.c = { a = [] } }",
    "{ a = {}, a.b = 1 }",
];

/// Few names, so that statements often meet.
fn statement() -> impl Strategy<Value = String> {
    let key = || prop::collection::vec(select(&["a", "b", "'a'"][..]), 1..4).prop_map(|parts| parts.join("."));
    prop_oneof![
        2 => key().prop_map(|key| format!("[{key}]")),
        1 => key().prop_map(|key| format!("[[{key}]]")),
        3 => (key(), select(VALUES)).prop_map(|(key, value)| format!("{key} = {value}")),
    ]
}

#[test]
fn a_long_file_is_read_as_the_toml_crate_reads_it() {
    let section = |n: usize| format!("[t.k{n}.inner]\nv = {}\n[t.k{n}]\n[[list]]\n", VALUES[n % (VALUES.len() - 1)]);
    let text: String = (0..1000).map(section).collect();
    assert_eq!(parse_toml(&text).1, []);
    check(&text);
    check(&(text + "[t.k7]"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_toml_is_read_as_the_toml_crate_reads_it(
        statements in prop::collection::vec(statement(), 1..7),
        (at, stray) in (any::<Index>(), select(&b"[]{}.,= \n#'\"a1\0"[..])),
    ) {
        for count in 1..=statements.len() {
            let mut bytes = statements[..count].join("\n").into_bytes();
            check(str::from_utf8(&bytes).unwrap());
            *at.get_mut(&mut bytes) = stray;
            check(str::from_utf8(&bytes).unwrap());
        }
    }
}
