//! All that scripts show to one player, and changes to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;

use crate::{Mark, Widget, WidgetKind};

/// The pack that shows something, and the key that it has set it under.
pub type HudKey = (Id, String);

/// What scripts have put on a player's screen and maps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hud {
    /// The trees of widgets.
    pub widgets: BTreeMap<HudKey, Arc<Widget>>,
    /// The marks on the maps.
    pub marks: BTreeMap<HudKey, Arc<Mark>>,
}

/// Each key that has been set, or with `None` taken away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HudChanges {
    /// Of [`Hud::widgets`].
    pub widgets: Vec<(HudKey, Option<Arc<Widget>>)>,
    /// Of [`Hud::marks`].
    pub marks: Vec<(HudKey, Option<Arc<Mark>>)>,
}

impl HudChanges {
    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        self.widgets.is_empty() && self.marks.is_empty()
    }
}

impl Hud {
    /// The widget with this id, on the screen or on a map. Of several, it is one that is not disabled, if any is.
    pub fn find(&self, id: &str) -> Option<&WidgetKind> {
        let roots = self.widgets.values().map(|root| &**root).chain(self.marks.values().flat_map(|mark| &mark.panel));
        roots.filter_map(|root| root.find(id)).min_by_key(|kind| kind.is_disabled())
    }

    /// Brings it up to date.
    pub fn apply(&mut self, changes: &HudChanges) {
        apply(&mut self.widgets, &changes.widgets);
        apply(&mut self.marks, &changes.marks);
    }
}

fn apply<T>(shown: &mut BTreeMap<HudKey, Arc<T>>, changes: &[(HudKey, Option<Arc<T>>)]) {
    for (key, change) in changes {
        match change {
            Some(new) => shown.insert(key.clone(), new.clone()),
            None => shown.remove(key),
        };
    }
}
