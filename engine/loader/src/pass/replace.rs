//! `[replace]`: one pack's file in the place of another's.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_content::{Build, Conflict};
use starloom_pack::{Code, Diagnostic, File, Replacement};

use super::Located;

/// After this many bad lines, the rest of a pack's are not read. Each costs a search of a pack for what was meant.
const MAX_ERRORS: usize = 100;

/// A line of `[replace]` that is in force.
pub(crate) struct Substitute {
    pub pack: usize,
    pub line: Replacement,
    file: Arc<File>,
}

impl Substitute {
    pub fn located(&self) -> Located<'_> {
        Located { pack: self.pack, file: &self.file }
    }
}

/// A sound line of `[replace]`, whether or not it is in force.
pub(super) struct Line<'a> {
    pub target: Located<'a>,
    pub with: Located<'a>,
    pub written: &'a Replacement,
}

#[derive(Default)]
pub(crate) struct Replacements {
    /// By the whole reference that is replaced.
    substitutes: FxHashMap<String, Substitute>,
    pub conflicts: Vec<Conflict>,
}

impl Replacements {
    /// Puts each pack's `[replace]` in force.
    pub(super) fn read<'a>(build: &'a Build, problems: &mut Vec<Diagnostic>) -> (Self, Vec<Line<'a>>) {
        let (mut replacements, mut lines) = (Self::default(), Vec::new());
        for (pack, input) in build.inputs().iter().enumerate() {
            let mut errors = 0;
            for written in &input.pack.manifest().replace {
                let known = problems.len();
                if let Some((target, file)) = read_replacement(build, pack, written, problems) {
                    lines.push(Line { target, with: Located { pack, file }, written });
                    if !input.will_fail {
                        let substitute = Substitute { pack, line: written.clone(), file: file.clone() };
                        problems.extend(replacements.insert(build, target.reference(build), substitute));
                    }
                }
                errors += problems[known..].iter().filter(|problem| problem.is_error()).count();
                if errors >= MAX_ERRORS {
                    break;
                }
            }
        }
        (replacements, lines)
    }

    /// Returns the warning, where it takes the place of a stranger's other file.
    fn insert(&mut self, build: &Build, id: String, new: Substitute) -> Option<Diagnostic> {
        let (pack, hash, span) = (new.pack, new.file.hash(), new.line.target_span.clone());
        let earlier = self.substitutes.insert(id.clone(), new);
        let rival = earlier.filter(|rival| !build.sees(pack, rival.pack) && rival.file.hash() != hash)?;
        let [loser, winner] = [rival.pack, pack].map(|pack| build.inputs()[pack].pack.id().to_owned());
        let warning = Diagnostic::warning(Code::Conflict, format!("`{loser}` and `{winner}` both replace `{id}`"))
            .with_help(format!("`{winner}` loads later, so its file is used; their priority decides"));
        let packs = vec![loser, winner.clone()];
        self.conflicts.push(Conflict { kind: "asset".into(), id, field: "file".into(), packs, winner });
        Some(build.inputs()[pack].pack.manifest().blame(warning, &span))
    }

    /// The lines of `[replace]` that lead away from a file, in turn.
    pub fn substitutes<'a>(&'a self, build: &'a Build, at: Located) -> impl Iterator<Item = &'a Substitute> + use<'a> {
        let first = if self.substitutes.is_empty() { None } else { self.substitutes.get(&at.reference(build)) };
        // Each step leads to a later pack, so this ends.
        std::iter::successors(first, |last| {
            self.substitutes.get(&last.located().reference(build)).filter(|next| next.pack > last.pack)
        })
    }

    /// The file that is used in the place of `at`.
    pub fn follow<'a>(&'a self, build: &'a Build, at: Located<'a>) -> Located<'a> {
        self.substitutes(build, at).last().map_or(at, Substitute::located)
    }
}

/// A line's target and the file that takes its place. `None` also where its pack is an absent optional dependency.
fn read_replacement<'a>(
    build: &'a Build,
    pack: usize,
    line: &Replacement,
    problems: &mut Vec<Diagnostic>,
) -> Option<(Located<'a>, &'a Arc<File>)> {
    let manifest = build.inputs()[pack].pack.manifest();
    let find = |owner: usize, path: &str, span, problems: &mut Vec<_>| {
        let owner = &build.inputs()[owner].pack;
        let found =
            owner.find(path).map_err(|why| problems.push(manifest.blame(owner.not_found(path, why), span))).ok()?;
        problems.extend(found.warning(path).map(|warning| manifest.blame(warning, span)));
        Some(found.file)
    };
    let own_path =
        line.with.split_once(':').filter(|(id, _)| manifest.is_called(id)).map_or(&*line.with, |(_, path)| path);
    let with = find(pack, own_path, &line.with_span, problems);
    let owner = build
        .dependency(pack, &line.pack)
        .map_err(|error| problems.push(manifest.blame(*error, &line.target_span)))
        .ok()??;
    let target = find(owner, &line.target, &line.target_span, problems)?;
    if owner == pack || target.is_lua() || target.has_extension("toml") || target.has_extension("ftl") {
        let error = Diagnostic::error(Code::BadReplacement, "only a dependency's asset can be replaced")
            .with_help("to change a definition, or which script it runs, write a patch");
        problems.push(manifest.blame(error, &line.target_span));
        return None;
    }
    Some((Located { pack: owner, file: target }, with?))
}
