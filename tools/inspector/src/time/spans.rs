//! Turns an agent's decisions into the bars of its timeline.

use std::ops::RangeInclusive;

use starloom_kinds::Id;
use starloom_sim::{Change, Decision};

/// An action that ends and starts again within this many ticks reads as one stretch.
const BREATH: u64 = 6;

/// A stretch of time in which one action ran.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActionSpan {
    pub node: Id,
    pub from: u64,
    pub to: u64,
    /// How it ended, unless it is still running.
    pub end: Option<Change>,
    /// Actions that run at once lie in different lanes.
    pub lane: usize,
}

/// `running` are the actions that run at some moment of the `ticks`: one with no decision has run all through it.
pub fn spans(decisions: &[Decision], running: &[Id], ticks: RangeInclusive<u64>) -> Vec<ActionSpan> {
    let (first, last) = ticks.into_inner();
    let open = |node, from| ActionSpan { node, from, to: last, end: None, lane: 0 };
    let mut spans: Vec<ActionSpan> = Vec::new();
    for decision in decisions.iter().filter(|decision| decision.is_action) {
        let starts = decision.change == Change::Started || decision.at_once;
        let latest = spans.iter().rposition(|span| span.node == decision.node);
        let goes_on = |&at: &usize| {
            let is_again = decision.at_once || at + 1 == spans.len();
            spans[at].end.is_none() || (is_again && spans[at].to + BREATH >= decision.tick)
        };
        let index = latest.filter(goes_on).unwrap_or_else(|| {
            spans.push(open(decision.node, if starts || latest.is_some() { decision.tick } else { first }));
            spans.len() - 1
        });
        (spans[index].to, spans[index].end) = match decision.change {
            Change::Started => (last, None),
            end => (decision.tick, Some(end)),
        };
    }
    for &node in running {
        if spans.iter().all(|span| span.node != node) {
            spans.push(open(node, first));
        }
    }
    spans.sort_by_key(|span| (span.from == span.to, span.from));
    let mut busy_until = Vec::new();
    // An instant needs no lane of its own. It comes last, and so is drawn over the rest.
    for span in spans.iter_mut().filter(|span| span.from < span.to) {
        span.lane = busy_until.iter().position(|&until| until <= span.from).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(span.lane + 1), 0);
        busy_until[span.lane] = span.to;
    }
    spans
}

#[cfg(test)]
mod tests {
    use Change::*;
    use starloom_kinds::EntityId;

    use super::*;

    /// Over the ticks from 100 to 900. A name that ends in `!` began and ended at once.
    #[track_caller]
    fn check(decisions: &[(u64, &str, Change)], running: &[&str], expected: &[(&str, u64, u64, usize)]) {
        let decide = |&(tick, node, change): &(u64, &str, Change)| Decision {
            tick,
            entity: EntityId(1),
            node: node.into(),
            change,
            behavior: "t:b".into(),
            outline: Id::default(),
            is_forced: false,
            is_action: true,
            at_once: node.ends_with('!'),
        };
        let running: Vec<Id> = running.iter().map(|&node| node.into()).collect();
        let found = spans(&decisions.iter().map(decide).collect::<Vec<_>>(), &running, 100..=900);
        assert_eq!(found.iter().map(|it| (it.node.as_str(), it.from, it.to, it.lane)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn actions_follow_each_other_in_one_lane() {
        let decisions =
            [(200, "shoot", Started), (200, "walk", Halted), (300, "shoot", Succeeded), (400, "walk", Started)];
        check(&decisions, &["walk"], &[("walk", 100, 200, 0), ("shoot", 200, 300, 0), ("walk", 400, 900, 0)]);
    }

    #[test]
    fn an_action_that_began_long_ago_fills_the_span_and_others_go_under_it() {
        check(
            &[(150, "aim", Started), (160, "aim", Failed)],
            &["walk"],
            &[("walk", 100, 900, 0), ("aim", 150, 160, 1)],
        );
    }

    #[test]
    fn an_action_that_ends_at_once_on_every_think_is_one_bar() {
        let decisions = [200, 203, 206, 500].map(|tick| (tick, "ping!", Succeeded));
        check(&decisions, &[], &[("ping!", 200, 206, 0), ("ping!", 500, 500, 0)]);
    }
}
