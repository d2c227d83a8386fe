//! The routes of placed entities as the designer has them now. A route is a list of points among an entry's `params`.

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use serde_json::Value as Json;
use starloom_edit::{Action, Change};
use starloom_kinds::{Id, Kind, Mode};

use super::placements::rounded;

/// A placed entity's key, and one of its params.
pub type RouteId = (String, String);

/// A point of a route, by its place in the list.
#[derive(Clone, Debug, PartialEq)]
pub struct RoutePoint {
    pub route: RouteId,
    pub index: usize,
}

#[derive(Default)]
pub struct Routes {
    /// In the precision of the file, so that moving one point rewrites no other.
    pub all: BTreeMap<RouteId, Vec<DVec3>>,
    /// The point that Delete takes out.
    pub selected: Option<RoutePoint>,
    /// What was done to which route, if that has yet to be proposed.
    changed: Option<(&'static str, RouteId)>,
}

impl Routes {
    pub fn read(&mut self, mode: &Mode) {
        let point = |point: &Json| serde_json::from_value::<[f64; 3]>(point.clone()).ok().map(DVec3::from);
        self.all.clear();
        for (key, placement) in &mode.placed {
            for (name, value) in &placement.params.0 {
                let list = value.as_array().filter(|list| !list.is_empty());
                let points = list.and_then(|list| list.iter().map(point).collect::<Option<Vec<_>>>());
                self.all.extend(points.map(|points| ((key.clone(), name.clone()), points)));
            }
        }
        self.selected.take_if(|it| self.all.get(&it.route).is_none_or(|points| it.index >= points.len()));
    }

    /// The routes of one entity.
    pub fn of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (&'a RouteId, &'a Vec<DVec3>)> {
        self.all.range((key.to_owned(), String::new())..).take_while(move |((other, _), _)| other == key)
    }

    pub fn points(&self, route: &RouteId) -> Vec<DVec3> {
        self.all.get(route).cloned().unwrap_or_default()
    }

    /// Replaces a route's points. One that has none is taken away.
    pub fn put(&mut self, verb: &'static str, route: &RouteId, points: Vec<DVec3>) {
        if self.points(route) != points {
            _ = if points.is_empty() { self.all.remove(route) } else { self.all.insert(route.clone(), points) };
            self.changed = Some((verb, route.clone()));
        }
    }

    pub fn append(&mut self, route: &RouteId, point: Vec3) {
        self.put("add a point to", route, [self.points(route), vec![rounded(point)]].concat());
    }

    pub fn remove(&mut self, RoutePoint { route, index }: &RoutePoint) {
        let others = self.points(route).into_iter().enumerate().filter(|(other, _)| other != index);
        self.put("remove a point from", route, others.map(|(_, point)| point).collect());
        self.selected = None;
    }

    /// What has been done since the last call, in words and as a change.
    pub fn take_change(&mut self, mode: Id) -> Option<(String, Change)> {
        let (verb, route) = self.changed.take()?;
        let points = self.all.get(&route).map(|points| points.iter().map(|point| Json::from(point.to_array())));
        let (key, name) = &route;
        let action = points.map_or(Action::Unset, |points| Action::Set(points.collect()));
        Some((
            format!("{verb} {key}'s {name}"),
            Change::new(Mode::NAME, mode, &["placed", key, "params", name], action),
        ))
    }
}
