//! The rows of the list of packs, which are worked out once for each load and not in each frame.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use starloom_loader::Loaded;
use starloom_pack::{Diagnostic, Origin, Pack, Status};

use crate::localization::Localization;
use crate::widgets::parts;

pub struct Row {
    pub pack: Arc<Pack>,
    pub status: Status,
    /// Whether its last good version runs in place of what is on disk.
    pub is_held: bool,
    pub has_problems: bool,
    pub name: String,
    haystack: String,
}

#[derive(Default)]
pub struct PackRows {
    pub rows: Vec<Row>,
    /// The rows that pass `search`.
    pub shown: Vec<usize>,
    pub search: String,
    pub selected: Option<Origin>,
    /// Errors first.
    pub problems: Vec<Diagnostic>,
}

impl PackRows {
    /// Lists packs in load order, after those that failed and before those that are off. With `keeps_places`, a pack
    /// that has just stopped loading stays where it was, under the pointer that switched it off.
    pub fn refresh(&mut self, loaded: &Loaded, rejected: &[Diagnostic], locale: &Localization, keeps_places: bool) {
        let mut seen = FxHashSet::default();
        self.problems = rejected.iter().chain(&loaded.diagnostics).filter(|it| seen.insert(*it)).cloned().collect();
        self.problems.sort_by_key(|problem| problem.severity);
        let troubled: FxHashSet<_> = self.problems.iter().filter_map(|problem| problem.pack.as_deref()).collect();

        let running = loaded.packs.iter().filter(|report| report.status == Status::Loaded);
        let mut places: FxHashMap<_, _> =
            running.zip(1..).map(|(it, place)| (identity(&it.pack), (place, 0))).collect();
        let mut last = 0;
        let earlier = if keeps_places { self.rows.as_slice() } else { &[] };
        for (row, tie) in earlier.iter().zip(1..) {
            last = places.entry(identity(&row.pack)).or_insert((last, tie)).0;
        }
        let row = |report: &starloom_loader::PackReport| {
            let (manifest, name) = (report.pack.manifest(), locale.pack_name(report.pack.manifest()));
            let haystack = format!("{name} {} {} {}", report.id, manifest.authors.join(" "), manifest.description);
            let haystack = format!("{} {}", parts::brief(&haystack), status_word(report.status, locale)).to_lowercase();
            let has_problems = troubled.contains(report.id.as_str());
            Row {
                pack: report.pack.clone(),
                status: report.status,
                is_held: report.is_held,
                has_problems,
                name,
                haystack,
            }
        };
        let rows = loaded.packs.iter().map(row);
        let end = |row: &Row| (if row.status == Status::Failed { 0 } else { usize::MAX }, 0);
        let mut rows: Vec<_> =
            rows.map(|row| (places.get(&identity(&row.pack)).copied().unwrap_or(end(&row)), row)).collect();
        rows.sort_by_key(|(place, _)| *place);
        self.rows = rows.into_iter().map(|(_, row)| row).collect();
        if self.selection().is_none() {
            self.selected = self.rows.first().map(|row| row.pack.origin().clone());
        }
        self.filter();
    }

    pub fn filter(&mut self) {
        let search = self.search.to_lowercase();
        self.shown =
            (0..self.rows.len()).filter(|&index| parts::matches(&self.rows[index].haystack, &search)).collect();
    }

    pub fn selection(&self) -> Option<&Row> {
        self.rows.iter().find(|row| Some(row.pack.origin()) == self.selected.as_ref())
    }

    /// Every pack's id, with `moved` put before the row at `place`.
    pub fn order_with(&self, moved: &str, place: usize) -> Vec<String> {
        let (before, after) = self.rows.split_at(place.min(self.rows.len()));
        let others = |rows: &[Row]| {
            let kept = rows.iter().filter(|row| row.status != Status::Shadowed && row.pack.id() != moved);
            kept.map(|row| row.pack.id().to_owned()).collect::<Vec<_>>()
        };
        [others(before), vec![moved.into()], others(after)].concat()
    }
}

fn identity(pack: &Pack) -> (&str, &Origin) {
    (pack.id(), pack.origin())
}

pub fn status_word(status: Status, locale: &Localization) -> String {
    locale.get(&format!("status-{status}"))
}

#[cfg(test)]
mod tests {
    use starloom_pack::Profile;

    use super::*;

    #[test]
    fn a_pack_that_is_switched_off_keeps_its_place_until_the_screen_is_opened_again() {
        let pack = |id: &str, content: &str| {
            let manifest = format!("format = 1\nid = \"{id}\"\nversion = \"1.0\"");
            Pack::from_files([("pack.toml", manifest.as_str()), ("content/a.toml", content)])
        };
        let packs = [pack("a", ""), pack("b", ""), pack("c", ""), pack("z", "broken")];
        let (mut pack_rows, locale) = (PackRows::default(), Localization::new(Arc::default(), &Default::default()));
        let mut check = |disabled: &str, keeps_places, expected| {
            let profile = Profile { disabled: [disabled.into()].into(), ..Profile::default() };
            pack_rows.refresh(&starloom_loader::load_packs(&packs, &profile), &[], &locale, keeps_places);
            assert_eq!(pack_rows.rows.iter().map(|row| row.pack.id()).collect::<String>(), expected);
        };
        check("", false, "zabc");
        check("b", true, "zabc");
        check("b", false, "zacb");
        assert_eq!(pack_rows.order_with("c", 1).concat(), "zcab");
        assert_eq!(pack_rows.order_with("z", 99).concat(), "acbz");
    }
}
