//! Why a node is not running, worked out from how the agent's last think went.

use starloom_behavior::{Amount, Kind, NodeIndex, Progress, Tree};
use starloom_kinds::EntityId;

use super::{AgentTrace, Change, CompiledBehavior, NEVER, Scripts, Shared};
use crate::runtime::agent::Agent;
use crate::tree::{FlatNode, TICK_RATE};

/// What can keep a node from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A condition does not hold, or one under an `invert` does.
    Condition,
    /// The `start` of a scope returned false.
    Refused,
    /// An action, or a node that is made to, failed.
    Failure,
    /// A script raised an error, or is suspended.
    ScriptError,
    /// A sibling that a selector tries first is running or has succeeded.
    HigherPriority,
    /// A selector that is not reactive keeps to a later sibling.
    Committed,
    /// An earlier step of a sequence is still running.
    EarlierStep,
    /// A sibling scored more.
    LowerScore,
    /// Its option gave no score.
    NoScore,
    /// A random selector picked a sibling.
    NotPicked,
    /// A cooldown has not run out.
    Cooldown,
    /// A `once` has had its run.
    Once,
    /// A timeout ran out.
    TimedOut,
    /// It, or the node above it, has come to its end.
    Finished,
    /// The agent does not think until a wait is over.
    Asleep,
    /// The agent has not thought since it got this node.
    NotYet,
}

/// Why a node is not running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhyNot {
    /// The sort of cause.
    pub reason: Reason,
    /// The node that is the cause, by its place in the tree.
    pub culprit: Option<NodeIndex>,
    /// The same, in words. It holds packs' text.
    pub sentence: String,
    /// When the node that was asked about was last ticked.
    pub last_ran: Option<u64>,
}

impl Scripts {
    /// Why a traced agent's node is not running. There is no answer for one that is.
    pub fn why_not(&self, entity: EntityId, node: NodeIndex) -> Option<WhyNot> {
        let (instance, trace) = (self.instances.get(entity)?, self.trace_of(entity)?);
        let seen = trace.nodes.get(node).filter(|seen| !seen.is_running())?;
        let (compiled, tree) = (&*instance.agent.compiled, &instance.agent.compiled.tree);
        let (agent, progress) = (&instance.agent, &instance.progress);
        let review = ThinkReview { shared: &self.shared, agent, progress, compiled, tree, trace, tick: trace.thought };
        let mut answer = WhyNot { last_ran: seen.last_ran(), ..review.explain(node).unwrap_or_else(not_yet) };
        if let Some(timeout) = review.failed_timeout(node).filter(|it| !answer.sentence.contains(&it.sentence)) {
            answer.sentence = format!("{} {}", timeout.sentence, answer.sentence);
        }
        if instance.asleep
            && let Some(until) = instance.progress.idle_until(tree)
        {
            let until = if until == u64::MAX { "its event comes".to_owned() } else { format!("tick {until}") };
            answer.sentence += &format!(" The agent is asleep until {until}.");
            if matches!(answer.reason, Reason::EarlierStep | Reason::NotYet) {
                answer.reason = Reason::Asleep;
            }
        }
        Some(answer)
    }
}

fn not_yet() -> WhyNot {
    let sentence = "The agent has not thought since it got this node.".to_owned();
    WhyNot { reason: Reason::NotYet, culprit: None, sentence, last_ran: None }
}

fn because(reason: Reason, culprit: NodeIndex, sentence: String) -> Option<WhyNot> {
    Some(WhyNot { reason, culprit: Some(culprit), sentence, last_ran: None })
}

/// A look at the think of one tick.
#[derive(Clone, Copy)]
struct ThinkReview<'a> {
    shared: &'a Shared,
    agent: &'a Agent,
    progress: &'a Progress,
    compiled: &'a CompiledBehavior,
    tree: &'a Tree,
    trace: &'a AgentTrace,
    tick: u64,
}

impl ThinkReview<'_> {
    /// How a node came out of this think, if it had its turn and was not then cut off.
    fn outcome(self, node: NodeIndex) -> Option<Change> {
        let seen = self.trace.nodes[node];
        seen.state.filter(|&state| seen.ran == self.tick && seen.ran != NEVER && state != Change::Halted)
    }

    fn name(self, node: NodeIndex) -> String {
        // What a library has made is known by the line of the tree that asked for it.
        let unnamed = || {
            let FlatNode { spec, script, .. } = &self.compiled.nodes[node].flat;
            let (file, line) = spec.caller(*script).filter(|_| spec.file != *script).unwrap_or((spec.file, spec.line));
            let elsewhere =
                if file == self.compiled.nodes[0].flat.script { String::new() } else { format!(" of {file}") };
            format!("the {} at line {line}{elsewhere}", self.tree.kind(node).label())
        };
        self.tree.name(node).map_or_else(unnamed, |name| format!("`{name}`"))
    }

    /// The reason or the parts that a node last gave, to follow its name.
    fn aside(self, node: NodeIndex) -> String {
        self.trace.reason(node).map(|reason| format!(" ({reason})")).unwrap_or_default()
    }

    /// Whether `node` has not run since a timeout cut it off, however long ago that was.
    fn failed_timeout(self, node: NodeIndex) -> Option<WhyNot> {
        let has_timed_out = |&outer: &NodeIndex| {
            let state = |node: NodeIndex| self.trace.nodes[node].state;
            matches!(self.tree.kind(outer), Kind::Timeout(_))
                && (state(outer), state(outer + 1)) == (Some(Change::Failed), Some(Change::Halted))
        };
        self.shut([node].into_iter().chain(self.tree.ancestors(node)).find(has_timed_out)?)
    }

    fn explain(self, node: NodeIndex) -> Option<WhyNot> {
        match self.outcome(node) {
            Some(Change::Failed) => self.ending(node),
            Some(_) if self.tree.kind(node) == Kind::Once => self.shut(node),
            Some(_) => {
                because(Reason::Finished, node, format!("It succeeded{}, at tick {}.", self.aside(node), self.tick))
            }
            None => {
                let branches = [node].into_iter().chain(self.tree.ancestors(node));
                let (branch, parent) =
                    branches.zip(self.tree.ancestors(node)).find(|&(_, parent)| self.outcome(parent).is_some())?;
                self.passed_over(branch, parent)
            }
        }
    }

    /// Why `parent`, which had its turn, gave none to its child `branch` or cut it off.
    fn passed_over(self, branch: NodeIndex, parent: NodeIndex) -> Option<WhyNot> {
        let (kind, above) = (self.tree.kind(parent), self.name(parent));
        let tried = self.tree.children(parent).filter_map(|child| Some((child, self.outcome(child)?)));
        let chosen = tried.clone().find(|&(_, outcome)| outcome != Change::Failed);
        match kind {
            Kind::Sequence | Kind::ReactiveSequence => match tried.last()? {
                (step, Change::Failed) if step < branch => self.ending(step),
                (step, Change::Started) if step < branch => {
                    let sentence = format!(
                        "An earlier step of {above} is still running: {}{}.",
                        self.name(step),
                        self.aside(step)
                    );
                    because(Reason::EarlierStep, step, sentence)
                }
                (step, _) if kind == Kind::Sequence && step > branch => self.looking_back(
                    branch,
                    Reason::Finished,
                    step,
                    format!("Its turn in {above} has passed, to {}.", self.name(step)),
                ),
                _ => None,
            },
            Kind::Selector | Kind::ReactiveSelector => match chosen.or(tried.last())? {
                (rival, outcome) if rival < branch && outcome != Change::Failed => {
                    let does = if outcome == Change::Started { "is running" } else { "succeeded" };
                    because(Reason::HigherPriority, rival, format!("A higher priority {does}: {}.", self.name(rival)))
                }
                (rival, _) if kind == Kind::Selector && rival > branch => {
                    let rest = "and does not look back as a reactive_selector would";
                    let sentence = format!("Above it, {above} has gone on to {}, {rest}.", self.name(rival));
                    self.looking_back(branch, Reason::Committed, rival, sentence)
                }
                _ => None,
            },
            Kind::UtilitySelector { hysteresis } => self.outscored(branch, chosen.map(|(rival, _)| rival), hysteresis),
            Kind::RandomSelector => {
                let (rival, _) = chosen.or(tried.last())?;
                because(Reason::NotPicked, rival, format!("The dice picked {}.", self.name(rival)))
            }
            Kind::Parallel { .. } if self.outcome(parent) == Some(Change::Started) => {
                self.trace.nodes[branch].state?;
                self.looking_back(
                    branch,
                    Reason::Finished,
                    parent,
                    format!("It has had its turn in this run of {above}."),
                )
            }
            Kind::Parallel { .. } => {
                let (last, outcome) = tried.last().filter(|&(_, outcome)| outcome != Change::Started)?;
                let sentence = format!("Above it, {above} ended when {} {outcome}.", self.name(last));
                match self.ending(last).filter(|_| outcome == Change::Failed) {
                    Some(why) => Some(WhyNot { sentence: format!("{} {sentence}", why.sentence), ..why }),
                    None => because(Reason::Finished, last, sentence),
                }
            }
            _ => self.shut(parent),
        }
    }

    /// Adds why `branch` failed when it last had a turn, if it did.
    fn looking_back(
        self,
        branch: NodeIndex,
        reason: Reason,
        culprit: NodeIndex,
        mut sentence: String,
    ) -> Option<WhyNot> {
        let then = Self { tick: self.trace.nodes[branch].ran, ..self };
        if then.outcome(branch) == Some(Change::Failed)
            && let Some(earlier) = then.ending(branch)
        {
            sentence = format!("It was last tried at tick {}. {} {sentence}", then.tick, earlier.sentence);
        }
        because(reason, culprit, sentence)
    }

    fn outscored(self, branch: NodeIndex, rival: Option<NodeIndex>, hysteresis: f64) -> Option<WhyNot> {
        let score = |child| Some(self.trace.nodes[self.tree.option(child)?].score).filter(|score| !score.is_nan());
        let Some(own) = score(branch) else {
            let option = self.tree.option(branch)?;
            let sentence =
                format!("There is no score for {}{}, so it is not tried.", self.name(branch), self.aside(option));
            return self.error(option).or(because(Reason::NoScore, option, sentence));
        };
        let (rival, theirs) = (rival?, score(rival?)?);
        let edge = match (theirs > own, hysteresis > 0.0) {
            (true, _) => String::new(),
            (false, true) => format!(", which gains {hysteresis} while it runs"),
            (false, false) => ", which wins the tie".to_owned(),
        };
        let [(name, parts), (rival_name, rival_parts)] = [branch, rival]
            .map(|child| (self.name(child), self.tree.option(child).map(|it| self.aside(it)).unwrap_or_default()));
        let sentence =
            format!("The score of {name} is {own}{parts}, against {theirs}{rival_parts} for {rival_name}{edge}.");
        because(Reason::LowerScore, rival, sentence)
    }

    /// The node at the bottom of how `node` ended in this think.
    fn ending(self, node: NodeIndex) -> Option<WhyNot> {
        let (outcome, name) = (self.outcome(node)?, self.name(node) + &self.aside(node));
        let tried = self.tree.children(node).filter(|&child| self.outcome(child).is_some());
        let mut alike = tried.clone().filter(|&child| self.outcome(child) == Some(outcome));
        match (self.tree.kind(node), outcome) {
            (Kind::Condition, Change::Failed) => {
                self.error(node).or(because(Reason::Condition, node, format!("A condition does not hold: {name}.")))
            }
            (Kind::Condition, _) => {
                because(Reason::Condition, node, format!("A condition that must not hold does: {name}."))
            }
            (kind, Change::Failed) if kind.is_leaf() => {
                self.error(node).or(because(Reason::Failure, node, format!("An action failed: {name}.")))
            }
            (kind, _) if kind.is_leaf() => {
                because(Reason::Failure, node, format!("An invert fails, because {name} succeeded."))
            }
            (Kind::Fail | Kind::Succeed, _) if alike.clone().next().is_none() => {
                because(Reason::Failure, node, format!("Its child has ended, so {name} {outcome}."))
            }
            (Kind::UtilitySelector { .. }, _) if tried.clone().next().is_none() => {
                let error = self.tree.children(node).find_map(|child| self.error(self.tree.option(child)?));
                error.or(because(Reason::NoScore, node, format!("No option of {name} gave a score.")))
            }
            (Kind::Invert, _) => self.ending(node + 1),
            (kind, _) => match (alike.next(), alike.next()) {
                (None, _) if kind.is_composite() => {
                    because(Reason::Failure, node, format!("With no child to try, {name} {outcome}."))
                }
                (None, _) => self.shut(node),
                (Some(only), None) => self.ending(only),
                (Some(first), Some(_)) => self.ending(first).map(|why| {
                    let sentence = format!("Several children of {name} {outcome}. Of the first: {}", why.sentence);
                    WhyNot { sentence, ..why }
                }),
            },
        }
    }

    /// Why a decorator keeps its child from running.
    fn shut(self, node: NodeIndex) -> Option<WhyNot> {
        let (name, seconds) = (self.name(node), |ticks: u64| ticks as f64 / TICK_RATE);
        // The nearest name inside says more than that of a wrapper with none.
        let inner = || self.name((node + 1..self.tree.len()).find(|&at| self.is_telling(at)).unwrap_or(node));
        let error = self.compiled.nodes[node].flat.tick.as_ref().and_then(|_| self.error(node));
        match self.tree.kind(node) {
            Kind::Scope(_) => self.error(node).or_else(|| {
                because(Reason::Refused, node, format!("The `start` of {name} said no{}.", self.aside(node)))
            }),
            _ if error.is_some() => error,
            Kind::Cooldown(_) => {
                let left = self.progress.cooled_at(self.tree, node).map(|end| end.saturating_sub(self.trace.thought));
                let state = match left {
                    Some(left @ 1..) => format!("is cooling down, for {:.1} s more", seconds(left)),
                    _ => "was cooling down then".to_owned(),
                };
                because(Reason::Cooldown, node, format!("By {name}, {} {state}.", inner()))
            }
            Kind::Once => because(Reason::Once, node, format!("By {name}, {} has had its one run.", inner())),
            Kind::Timeout(limit) => {
                let after = match limit {
                    Amount::Fixed(ticks) => format!(" after {:.1} s", seconds(ticks.into())),
                    Amount::Computed => String::new(),
                };
                let (inner, tick) = (inner(), self.trace.nodes[node].ran);
                let sentence =
                    format!("At tick {tick}, {inner} was cut off{after} by {name}, which has already failed.");
                because(Reason::TimedOut, node, sentence)
            }
            _ => None,
        }
    }

    fn is_telling(self, node: NodeIndex) -> bool {
        self.tree.name(node).is_some() || self.tree.children(node).count() != 1
    }

    fn error(self, node: NodeIndex) -> Option<WhyNot> {
        let script = self.compiled.nodes[node].flat.script;
        let payer = self.agent.payer(self.compiled.nodes[node].vm);
        let sentence = match self.trace.errors.iter().find(|&&(other, _)| other == node) {
            Some((_, message)) => format!("A script error made {} fail: {message}", self.name(node)),
            None if payer.is_suspended() => format!("`{}` is suspended, for going over its budget.", payer.pack),
            None if self.shared.watchdog.is_suspended(payer.pack, script) => {
                format!("`{script}` is suspended, for overrunning.")
            }
            None => return None,
        };
        because(Reason::ScriptError, node, sentence)
    }
}
