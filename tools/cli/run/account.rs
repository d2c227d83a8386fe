//! Tells what happens in a run: as one JSON object a line, or in words.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};
use starloom_loader::{Loaded, Reload};
use starloom_pack::{Diagnostic, Error, Hash, Status, printable};
use starloom_script::{ReadError, ReadErrorKind, Reading, WrittenBy};
use starloom_sim::{Difference, Divergence, PackDifference, Report, Sim, TICKS_PER_SECOND, TreeView};

use crate::output::{self, BAD, BOLD, DIM, GOOD, WARN};
use crate::print;

pub struct Account {
    is_json: bool,
    has_errors: bool,
    /// Whether errors hold a pack back, so that their end is noticed.
    has_rejected: bool,
    /// The warnings of the last load.
    warnings: HashSet<Diagnostic>,
    /// What became of each pack in the last load, by any id that it has had.
    statuses: HashMap<String, Status>,
}

/// Minutes and seconds of game time.
pub fn clock(tick: u64) -> String {
    let seconds = tick / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

impl Account {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, has_errors: false, has_rejected: false, warnings: HashSet::new(), statuses: HashMap::new() }
    }

    fn tell(&self, event: impl FnOnce() -> Value, in_words: impl FnOnce()) {
        if self.is_json { output::json(&event()) } else { in_words() }
    }

    /// Packs that failed to load do not fail the run, but whoever runs it should know.
    pub fn problems_at_start(&mut self, loaded: &Loaded) {
        let errors: Vec<Diagnostic> = loaded.errors().cloned().collect();
        print::diagnostics(&errors);
        self.has_rejected = !errors.is_empty();
        self.follow(loaded);
    }

    /// Returns the warnings that the load before did not have.
    fn follow(&mut self, loaded: &Loaded) -> Vec<Diagnostic> {
        let chosen = loaded.packs.iter().filter(|report| report.status != Status::Shadowed);
        self.statuses = chosen.flat_map(|it| it.pack.manifest().ids().map(|id| (id.to_owned(), it.status))).collect();
        let warnings = || loaded.diagnostics.iter().filter(|problem| !problem.is_error()).cloned();
        let before = std::mem::replace(&mut self.warnings, warnings().collect());
        warnings().filter(|warning| !before.contains(warning)).collect()
    }

    fn describe(&self, change: &PackDifference) -> String {
        let (pack, kept) = (&change.pack, "its data is kept for its return");
        match (&change.saved, &change.now, self.statuses.get(pack)) {
            (Some(saved), None, Some(Status::Disabled)) => format!("{pack} {saved} is disabled; {kept}"),
            (Some(saved), None, Some(_)) => format!("{pack} {saved} does not load; {kept}"),
            // It may be back from an absence, with its data.
            (None, Some(now), _) => format!("{pack} {now} was not loaded then"),
            _ => change.to_string(),
        }
    }

    pub fn started(&self, sim: &Sim, differences: Option<&[PackDifference]>, is_watched: bool) {
        let (setup, catalog, tick) = (sim.setup(), sim.catalog(), sim.tick());
        let packs: Vec<String> = catalog.packs().iter().map(|loaded| loaded.pack.id().to_string()).collect();
        let mut event =
            json!({ "event": "started", "mode": setup.mode, "seed": setup.seed, "tick": tick, "packs": packs });
        if let Some(differences) = differences {
            event["differences"] = json!(differences);
        }
        self.tell(
            || event,
            || {
                differences
                    .into_iter()
                    .flatten()
                    .for_each(|change| say!("{WARN}changed{WARN:#}: {}", printable(&self.describe(change))));
                let packs = if packs.len() <= 8 { packs.join(", ") } else { format!("{} packs", packs.len()) };
                say!(
                    "Playing {BOLD}{}{BOLD:#} from {}, with seed {} and {packs}.",
                    printable(&setup.mode),
                    clock(tick),
                    setup.seed
                );
                if is_watched {
                    say!("Save a file in any pack to see it take effect. Ctrl-C stops.");
                }
            },
        );
    }

    pub fn reports(&mut self, reports: &[Report]) {
        for report in reports {
            match report {
                Report::Log { tick, pack, message } => self.tell(
                    || json!({ "event": "log", "tick": tick, "pack": pack, "message": message }),
                    || say!("{DIM}{:>6} {pack}{DIM:#}  {}", clock(*tick), printable(message)),
                ),
                Report::Fault { tick, diagnostic, count: 1 } => {
                    self.has_errors |= diagnostic.is_error();
                    let event = if diagnostic.is_error() { "script_error" } else { "script_warning" };
                    self.tell(
                        || json!({ "event": event, "tick": tick, "diagnostic": diagnostic }),
                        || print::diagnostics(std::slice::from_ref(diagnostic)),
                    );
                }
                Report::Fault { tick, diagnostic, count } => self.tell(
                    || json!({ "event": "script_error_repeated", "tick": tick, "count": count, "diagnostic": diagnostic }),
                    || note!("{}", repeated(diagnostic, *count)),
                ),
            }
        }
    }

    pub fn reload(&mut self, reload: &Reload, tick: u64) {
        let (milliseconds, warnings) = (reload.elapsed.as_millis() as u64, self.follow(&reload.loaded));
        if reload.is_new {
            self.tell(
                || {
                    json!({
                        "event": "reloaded", "tick": tick, "packs": reload.changed, "milliseconds": milliseconds,
                        "warnings": warnings,
                    })
                },
                || {
                    say!(
                        "{DIM}{:>6}{DIM:#} {GOOD}reloaded{GOOD:#} {} in {milliseconds} ms",
                        clock(tick),
                        reload.changed.join(", ")
                    )
                },
            );
        }
        if !self.is_json {
            print::diagnostics(&warnings);
        }
        let is_clean = reload.rejected.is_empty() && reload.loaded.errors().next().is_none();
        if reload.has_new_errors {
            self.tell(
                || json!({ "event": "reload_rejected", "tick": tick, "diagnostics": reload.rejected }),
                || {
                    print::diagnostics(&reload.rejected);
                    note!("{WARN}not reloaded{WARN:#}: the last good version keeps running until this is fixed");
                },
            );
        } else if self.has_rejected && is_clean {
            self.tell(
                || json!({ "event": "errors_cleared", "tick": tick }),
                || say!("{GOOD}No pack has errors now.{GOOD:#}"),
            );
        }
        self.has_rejected = !is_clean;
    }

    pub fn not_restarted(&self, error: &Error, tick: u64) {
        let Error { message, help, diagnostics } = error;
        self.tell(
            || json!({ "event": "restart_failed", "tick": tick, "message": message, "help": help, "diagnostics": diagnostics }),
            || output::failure(error, false),
        );
    }

    pub fn waiting(&self) {
        if !self.is_json {
            say!("Save a file in any pack to play again. Ctrl-C stops.");
        }
    }

    pub fn diverged(&mut self, divergence: &Divergence) {
        self.has_errors = true;
        let Divergence { tick, pack, entity, field } = divergence;
        self.tell(
            || json!({ "event": "diverged", "tick": tick, "pack": pack, "entity": entity, "field": field }),
            || {
                note!("{BAD}error{BAD:#}: a restored match differs from its undisturbed original {}", printable(&divergence.to_string()));
                note!("{BOLD}help{BOLD:#}: look for a function that is made in play and kept, or a definition or params compared by `==` after a load");
            },
        );
    }

    /// `tree` is the agent's in the new run.
    pub fn differs(&self, difference: &Difference, tree: Option<&TreeView>) {
        let node = tree.and_then(|tree| tree.nodes.iter().find(|node| difference.node == node.path.as_str()));
        let mut event = json!(difference);
        event["event"] = json!("differs");
        if let Some(node) = node {
            (event["pack"], event["file"], event["line"]) = (json!(node.pack), json!(node.file), json!(node.line));
        }
        let place = node.map(|node| format!(" ({}:{}:{})", node.pack, node.file, node.line)).unwrap_or_default();
        let words = format!("{difference}{place}");
        self.tell(
            || event,
            || say!("{DIM}{:>6}{DIM:#} {WARN}differs{WARN:#} {}", clock(difference.tick), printable(&words)),
        );
    }

    pub fn value(&self, tick: u64, expression: &str, Reading { value, by }: &Reading) {
        let mut event = json!({ "event": "value", "tick": tick, "expression": expression, "value": value.to_json() });
        by.iter().for_each(|by| event["by"] = json!(by));
        let writer = |WrittenBy { at, called_from, entity, node }: &WrittenBy| {
            let agent = entity.zip(*node).map(|(entity, node)| format!("`{node}` of entity {entity}, at "));
            let caller = called_from.map(|line| format!(", called from {line}"));
            format!("  by {}{at}{}", agent.unwrap_or_default(), caller.unwrap_or_default())
        };
        self.tell(
            || event,
            || {
                let (words, by) =
                    (format!("{expression} = {}", value.to_lua()), by.as_ref().map(writer).unwrap_or_default());
                say!("{DIM}{:>6} tick {tick}{DIM:#}  {}{DIM}{}{DIM:#}", clock(tick), printable(&words), printable(&by));
            },
        );
    }

    pub fn no_value(&mut self, tick: u64, expression: &str, error: &ReadError) {
        self.has_errors |= matches!(error.kind, ReadErrorKind::Writes | ReadErrorKind::Overran);
        self.tell(
            || json!({ "event": "value_error", "tick": tick, "expression": expression, "message": error.message }),
            || note!("{BAD}error{BAD:#}: at tick {tick}, {}", printable(&format!("`{expression}`: {error}"))),
        );
    }

    pub fn decided_alike(&self, has_other_state: bool) {
        if !self.is_json {
            let rest = " The state differs in something else: a value, or only the names and shape of a tree.";
            say!("{GOOD}Every decision was the recorded one.{GOOD:#}{}", if has_other_state { rest } else { "" });
        }
    }

    pub fn wrote(&self, what: &str, path: &Path, tick: u64) {
        if !self.is_json {
            say!("{DIM}{:>6}{DIM:#} wrote the {what} {}", clock(tick), output::shown(path));
        }
    }

    /// Closes the account, and says whether the run had no errors.
    pub fn finished(&self, sim: &Sim, hash: Hash, recorded: Option<Hash>, is_verified: bool) -> bool {
        let (tick, winner) = (sim.tick(), sim.outcome().and_then(|outcome| outcome.winner));
        let mut event = json!({ "event": "finished", "tick": tick, "hash": hash });
        winner.iter().for_each(|winner| event["winner"] = json!(winner));
        let next = sim.outcome().and_then(|outcome| outcome.next);
        next.iter().for_each(|next| event["next"] = json!(next));
        recorded.iter().for_each(|recorded| event["as_recorded"] = json!(*recorded == hash));
        self.tell(
            || event,
            || {
                sim.faults()
                    .iter()
                    .filter(|(fault, count)| fault.is_error() && *count > 1)
                    .for_each(|(fault, count)| note!("{}", repeated(fault, *count)));
                let ending = match (&winner, sim.outcome()) {
                    (Some(winner), _) => format!("{GOOD}{} won{GOOD:#}", printable(winner)),
                    (None, Some(_)) => "Drawn".to_owned(),
                    (None, None) => "Stopped".to_owned(),
                };
                say!("{ending} at {} (tick {tick}), with state {hash:.16}.", clock(tick));
                next.iter().for_each(|next| say!("The next mode is {}.", printable(next)));
                totals(sim);
                recorded.iter().for_each(|&recorded| {
                    say!("It ended {} the recording did.", if recorded == hash { "as" } else { "otherwise than" })
                });
                if is_verified && !self.has_errors {
                    say!("{GOOD}Verified{GOOD:#}: saving, loading and reloading changed nothing.");
                }
            },
        );
        !self.has_errors
    }
}

fn repeated(fault: &Diagnostic, count: u64) -> String {
    let (pack, file) = (fault.pack.as_deref().unwrap_or_default(), fault.file.as_deref().unwrap_or_default());
    let place = format!("{pack}:{file}:{}", fault.line.unwrap_or_default());
    format!("{BAD}{count} times{BAD:#}: the error at {}", printable(&place))
}

fn totals(sim: &Sim) {
    let totals = sim.totals();
    let kills: Vec<String> = totals.kills.iter().map(|(team, kills)| format!("{} {kills}", printable(team))).collect();
    let mut damage: Vec<_> = totals.damage.iter().collect();
    damage.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let damage: Vec<String> =
        damage.iter().take(4).map(|(weapon, damage)| format!("{} {damage:.0}", printable(weapon))).collect();
    for (title, items) in [("Kills", kills), ("Most damage", damage)] {
        if !items.is_empty() {
            say!("{title}: {}.", items.join(", "));
        }
    }
}
