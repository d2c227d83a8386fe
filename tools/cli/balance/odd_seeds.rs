//! The matches that are worth a look, and the command that opens one.

use std::collections::BTreeMap;

use starloom_pack::printable;

use super::{Args, Ending, Played};
use crate::output::{BOLD, DIM};
use crate::run::account::clock;
use crate::{Context, print};

/// An ending is odd if the commonest is this many times as common.
const RARITY: usize = 3;
const MAX_SEEDS: usize = 8;
const MAX_ROWS: usize = 8;

/// `changed` has the same seeds under `--set`, and `others` under each value that is named.
pub fn show(
    baseline: &[Played],
    changed: Option<&[Played]>,
    others: &[(String, &[Played])],
    mode: &str,
    args: &Args,
    context: &Context,
) {
    let name = if changed.is_some() || !others.is_empty() { "baseline" } else { "" };
    let named = others.iter().map(|(name, matches)| (name.as_str(), find(matches, None)));
    let (mut rows, mut first) = (Vec::new(), None);
    for (name, groups) in [(name, find(baseline, changed))].into_iter().chain(named) {
        for (title, seeds) in groups.iter().take(MAX_ROWS) {
            let mut listed = Vec::from_iter(seeds.iter().take(MAX_SEEDS).map(u64::to_string)).join(", ");
            if seeds.len() > MAX_SEEDS {
                listed += &format!(" and {} more", seeds.len() - MAX_SEEDS);
            }
            let title = if name.is_empty() { title.clone() } else { format!("{name}: {title}") };
            rows.push(vec![format!("  {:<24}", printable(&title)), listed]);
            first.get_or_insert(seeds[0]);
        }
    }
    let Some(first) = first else { return };
    say!("\n{BOLD}Odd seeds{BOLD:#}");
    print::table(&rows);
    say!("\n{DIM}To watch one in the inspector, with the AI in every seat:{DIM:#}");
    say!("  {}", printable(&command(mode, first, args, context)));
    if !name.is_empty() {
        say!("{DIM}That plays the packs as they are, so write any other value into its TOML first.{DIM:#}");
    }
}

/// Each with at least one seed, and the oddest first.
fn find(matches: &[Played], changed: Option<&[Played]>) -> Vec<(String, Vec<u64>)> {
    let failed = matches.iter().filter(|played| played.has_errors());
    let mut groups = vec![("with script errors".to_owned(), Vec::from_iter(failed.map(|played| played.seed)))];
    let flipped =
        matches.iter().zip(changed.unwrap_or_default()).filter(|(before, after)| before.ending != after.ending);
    groups.push(("ended otherwise if changed".to_owned(), flipped.map(|(played, _)| played.seed).collect()));

    let mut by_ending = BTreeMap::<_, Vec<u64>>::new();
    matches.iter().for_each(|played| by_ending.entry(&played.ending).or_default().push(played.seed));
    let mut by_ending = Vec::from_iter(by_ending);
    by_ending.sort_by_key(|(_, seeds)| seeds.len());
    let commonest = by_ending.last().map_or(0, |(_, seeds)| seeds.len());
    for (ending, seeds) in by_ending.into_iter().filter(|(_, seeds)| seeds.len() < commonest) {
        match ending {
            Ending::Won(winner) if seeds.len() * RARITY <= commonest => {
                groups.push((format!("won by {winner}"), seeds))
            }
            Ending::Won(_) => {}
            Ending::Drawn => groups.push(("drawn".to_owned(), seeds)),
            Ending::Unfinished => groups.push(("unfinished".to_owned(), seeds)),
        }
    }

    let ended = matches.iter().filter(|played| played.ending != Ending::Unfinished);
    let extremes = ended.clone().min_by_key(|played| played.ticks).zip(ended.max_by_key(|played| played.ticks));
    if let Some((shortest, longest)) =
        extremes.filter(|(shortest, longest)| clock(shortest.ticks) != clock(longest.ticks))
    {
        let group = |(word, played): (&str, &Played)| (format!("{word}, {}", clock(played.ticks)), vec![played.seed]);
        groups.extend([("shortest", shortest), ("longest", longest)].map(group));
    }
    groups.retain(|(_, seeds)| !seeds.is_empty());
    groups
}

fn command(mode: &str, seed: u64, args: &Args, context: &Context) -> String {
    let mut words = ["starloom", "play", mode, "--seed", &seed.to_string(), "--inspect"].map(str::to_owned).to_vec();
    words.extend(args.choose.iter().flat_map(|(key, answer)| ["--choose".to_owned(), format!("{key}={answer}")]));
    words.extend(context.only_mods.iter().flat_map(|mods| ["--mods".to_owned(), mods.display().to_string()]));
    if context.profile_name != context.profiles().current() {
        words.extend(["--profile".to_owned(), context.profile_name.clone()]);
    }
    Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
}

/// A choice's answers come from a pack, and must stay text when the command is pasted.
fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "_-./:=".contains(letter));
    // PowerShell doubles a quote within quotes.
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', quote)) }
}
