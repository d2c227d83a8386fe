//! Half an hour on the roller coaster: its speed, and whether anything gets out of the carriage.

use std::collections::BTreeSet;

use starloom_kinds::{Kind, Prop};
use starloom_sim::{EntityKind, View};

use crate::games::{self, MINUTE, REAL_TIME};
use crate::{Outcome, report};

/// A body's origin may be this far into a wall, as when a heavy block presses on it.
const SLACK: f32 = 0.5;

pub fn run() -> Outcome {
    let (mut view, mut escaped, mut checked) = (View::default(), BTreeSet::new(), 0);
    let tick = games::play_on_and_on("gladiators:main", 30 * MINUTE, 10, |sim, _| {
        sim.view(&mut view);
        let catalog = sim.catalog();
        let prop = |id| catalog.get::<Prop>(id);
        let mut props = view.entities.iter().filter_map(|entity| prop(entity.definition));
        let Some(carriage) = props.find(|prop| prop.tags().iter().any(|tag| tag == "carriage")) else { return };
        let [width, height, length] =
            [0, 1, 2].map(|axis| carriage.stats.0["inside"][axis].as_f64().unwrap_or(0.0) as f32);
        for entity in &view.entities {
            let is_loose =
                entity.kind == EntityKind::Character || prop(entity.definition).is_some_and(|it| it.mass > 0.0);
            let [x, y, z] = entity.position.to_array();
            let beyond = (x.abs() - width / 2.0).max(z.abs() - length / 2.0).max(-y).max(y - height);
            checked += u64::from(is_loose);
            if is_loose && beyond > SLACK {
                escaped.insert((sim.setup().seed, entity.id));
            }
        }
    })?;
    if checked == 0 {
        return Err("there was no carriage with bodies in it".into());
    }
    report::ratio("a tick, against real time", tick, "ms", REAL_TIME, 0.1);
    report::bounded("bodies that left the carriage in 30 minutes", escaped.len() as f64, "", 0.0);
    Ok(())
}
