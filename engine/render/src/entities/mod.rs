//! Keeps a visual for each character, vehicle and prop, and for a moment after it dies.

mod corpses;
mod first_person;
mod gait;
mod ghosts;
mod hardpoints;
mod shots;
mod weapons;

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Character, Color, EntityId, Vehicle};
use starloom_protocol::{Cue, EntityView};

pub use self::corpses::Corpse;
pub use self::first_person::{SHRINK, ViewModel};
pub use self::shots::{ShotBodies, place_shot};
pub use self::weapons::Swing;
use super::appearance::{AnimationState, Appearance, AppearanceKey, Appearances, ModelRig, TagColor, Tint, is_same};
use super::lighting::Lighting;
use super::{DrawStep, ViewChanges, color, shown_if};
use crate::frame_rate::Detail;
use crate::lod::LodDistances;
use crate::view::{CueMessage, MatchView};

/// Seconds for which a hit shows.
const FLASH: f32 = 0.22;
/// An entity is left out when it is further away than this many times its size, as a rule and at low quality.
const DRAW_DISTANCE: [f32; 2] = [300.0, 130.0];
/// Its LOD mesh is drawn from this many times its size.
const DETAIL: [f32; 2] = [80.0, 22.0];

/// Seconds in which any pose is reached.
const SETTLED: f32 = 60.0;
/// How bright an entity's lamps are.
const LAMP: f32 = 1.8;

pub fn plugin(app: &mut App) {
    app.init_resource::<VisualIndex>()
        .init_resource::<ViewModel>()
        .init_resource::<ShotBodies>()
        .add_systems(Update, (read_cues, follow_view).chain().in_set(DrawStep::Prepare))
        .add_systems(
            Update,
            (
                spawn_appearances,
                pose,
                weapons::hold,
                hardpoints::mount,
                first_person::hold,
                light_lamps,
                corpses::animate,
                shots::fly,
                ghosts::place,
            )
                .chain()
                .in_set(DrawStep::Meshes),
        );
}

/// The visual of each entity that is alive.
#[derive(Resource, Default, Deref)]
pub struct VisualIndex(FxHashMap<EntityId, Entity>);

/// What draws one entity.
#[derive(Component)]
#[require(Transform, Visibility, AnimationState, TagColor, Tint)]
pub struct EntityVisual {
    /// The entity, as it was last seen.
    pub sim_entity: EntityView,
    key: AppearanceKey,
    pub appearance: Option<Arc<Appearance>>,
    /// Where its weapon's shots are seen to start, in its own frame, if its appearance says.
    pub muzzle: Option<Vec3>,
    weapon: Option<Arc<Appearance>>,
    /// The child that draws its weapon.
    holder: Option<Entity>,
    /// The gun on each hardpoint that shows one, with the child that draws it.
    guns: Vec<(Arc<Appearance>, Entity)>,
    team: Color,
    /// From 1 when its health is hit down to 0.
    hurt: f32,
    /// The same for its shield.
    shimmer: f32,
    /// The way that the last hit went, in its own frame.
    hit_direction: Vec3,
}

impl EntityVisual {
    /// Whether it is worth drawing. A model may be far larger than its collider, so it always is.
    fn is_in_sight(&self, position: Vec3, lighting: &Lighting, draw_distance: f32) -> bool {
        let (eye, size) = (lighting.eye.translation, self.size());
        self.appearance.as_ref().is_some_and(|appearance| appearance.is_model())
            || (position.distance(eye) < draw_distance * size && !lighting.nearest().hides(eye, position, size))
    }

    /// Whether it stands on legs, and so sways as it runs and topples as it dies.
    pub fn is_character(&self) -> bool {
        matches!(self.key, AppearanceKey::Character(_))
    }

    /// The middle of its body, in its own frame.
    pub fn center(&self) -> Vec3 {
        if matches!(self.key, AppearanceKey::Vehicle(_)) { Vec3::ZERO } else { Vec3::Y * self.reach().y / 2.0 }
    }

    /// How far its appearance reaches from its origin along each axis.
    pub fn reach(&self) -> Vec3 {
        self.appearance.as_ref().map_or(Vec3::ZERO, |appearance| appearance.reach)
    }

    /// How it lies when it is `fallen`, from 0 to 1.
    fn toppled(&self, match_view: &MatchView, fallen: f32) -> Transform {
        let character = (fallen > 0.0).then(|| match_view.definition::<Character>(&self.sim_entity)).flatten();
        character.map_or(Transform::IDENTITY, |character| gait::toppled(character, self.reach(), fallen))
    }

    fn size(&self) -> f32 {
        self.reach().length() * self.sim_entity.scale.max_element()
    }

    fn fade_flashes(&mut self, seconds: f32) -> TagColor {
        let tag_color = TagColor::new(self.team, self.hurt, self.shimmer);
        self.hurt = (self.hurt - seconds / FLASH).max(0.0);
        self.shimmer = (self.shimmer - seconds / FLASH / 2.0).max(0.0);
        tag_color
    }
}

fn read_cues(
    mut commands: Commands,
    mut cues: MessageReader<CueMessage>,
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    mut ids: ResMut<VisualIndex>,
    mut visuals: Query<(Entity, &mut EntityVisual, &mut AnimationState, Option<&ModelRig>)>,
) {
    if changes.match_view {
        ids.0.clear();
        visuals.iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    }
    visuals.iter_mut().for_each(|(_, _, mut state, _)| state.has_just_fired = false);
    for CueMessage(cue) in cues.read() {
        let id = match cue {
            Cue::Fired { by, .. } => *by,
            Cue::Hurt { entity, .. } => *entity,
            Cue::Died { entity: sim_entity, .. } => sim_entity.id,
            Cue::Effect { .. } | Cue::Shake { .. } | Cue::Sound { .. } => continue,
        };
        let Some(Ok((entity, mut visual, mut state, rig))) = ids.get(&id).map(|&it| visuals.get_mut(it)) else {
            continue;
        };
        match cue {
            Cue::Fired { .. } => (state.recoil, state.has_just_fired) = (1.0, true),
            Cue::Hurt { shielded: true, .. } => visual.shimmer = 1.0,
            Cue::Hurt { by, .. } => {
                let away =
                    by.and_then(|by| match_view.current.entity(by)).map(|by| visual.sim_entity.position - by.position);
                visual.hit_direction =
                    visual.sim_entity.rotation.inverse() * away.unwrap_or_default().normalize_or_zero();
                visual.hurt = 1.0;
            }
            _ => {
                ids.0.remove(&id);
                // A door that is destroyed stays open as it shrinks away.
                let scripted =
                    if visual.is_character() || rig.is_some_and(|rig| rig.can_die) { None } else { state.scripted };
                *state = AnimationState { is_dead: true, fallen: state.fallen, scripted, ..default() };
                commands.entity(entity).insert(Corpse::new(match_view.current.tick));
            }
        }
    }
}

fn follow_view(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut ids: ResMut<VisualIndex>,
    mut visuals: Query<&mut EntityVisual>,
) {
    for (_, entity) in ids.0.extract_if(|id, _| match_view.current.entity(*id).is_none()) {
        commands.entity(entity).despawn();
    }
    for &sim_entity in &match_view.current.entities {
        let Some(key) = AppearanceKey::of(sim_entity.kind, sim_entity.definition) else { continue };
        let team = color::of_team(&match_view, sim_entity.team);
        if let Some(Ok(mut visual)) = ids.get(&sim_entity.id).map(|&entity| visuals.get_mut(entity)) {
            (visual.sim_entity, visual.key, visual.team) = (sim_entity, key, team);
        } else {
            let visual = EntityVisual {
                sim_entity,
                key,
                appearance: None,
                muzzle: None,
                weapon: None,
                holder: None,
                guns: Vec::new(),
                team,
                hurt: 0.0,
                shimmer: 0.0,
                hit_direction: Vec3::ZERO,
            };
            ids.0.insert(
                sim_entity.id,
                commands.spawn((visual, AnimationState { lag: sim_entity.id.0 as f64 * 0.37, ..default() })).id(),
            );
        }
    }
}

fn spawn_appearances(
    match_view: Res<MatchView>,
    mut commands: Commands,
    mut appearances: Appearances,
    mut visuals: Query<(Entity, &mut EntityVisual), Without<Corpse>>,
) {
    for (entity, mut visual) in &mut visuals {
        let sim_entity = visual.sim_entity;
        // An invisible wall has no meshes until a script shows it.
        if !sim_entity.is_visible && visual.appearance.is_none() {
            continue;
        }
        let appearance = appearances.get(visual.key);
        if !is_same(&appearance, &visual.appearance) {
            commands.entity(entity).despawn_children().remove::<ModelRig>();
            appearance.iter().for_each(|appearance| appearance.spawn(&mut commands, entity));
            (visual.appearance, visual.weapon, visual.holder) = (appearance, None, None);
            visual.guns.clear();
        }
        let weapon = if sim_entity.aboard.is_some() { None } else { sim_entity.weapon };
        let weapon = weapon.and_then(|weapon| appearances.get(AppearanceKey::Weapon(weapon)));
        // A vehicle's guns are part of its own appearance, unless they bring one.
        let has_main_gun = || {
            match_view
                .definition::<Vehicle>(&visual.sim_entity)
                .is_none_or(|it| it.hardpoints.is_empty() || !it.weapons.is_empty())
        };
        let weapon = weapon.filter(|appearance| visual.is_character() || (!appearance.is_default() && has_main_gun()));
        if !is_same(&weapon, &visual.weapon) {
            visual.holder.into_iter().for_each(|holder| commands.entity(holder).despawn());
            visual.holder = weapon.as_ref().map(|it| it.spawn_held(&mut commands, entity, Transform::IDENTITY));
            visual.weapon = weapon;
        }
    }
}

fn pose(
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    (lighting, distances): (Res<Lighting>, LodDistances),
    mut last_time: Local<f64>,
    mut visuals: Query<
        (&mut EntityVisual, &mut AnimationState, &mut Transform, &mut Visibility, &mut TagColor, &mut Tint),
        Without<Corpse>,
    >,
) {
    let (draw_distance, detail) = (distances.of(Detail::Entities, DRAW_DISTANCE), distances.of(Detail::Parts, DETAIL));
    // After a jump in time, or in another match, a body is already as it should be.
    let leap = (match_view.time - std::mem::replace(&mut *last_time, match_view.time)).abs() as f32;
    let seconds = if changes.match_view || leap > 1.0 { SETTLED } else { match_view.delta };
    for (mut visual, mut state, mut transform, mut visibility, mut tag_color, mut tint) in &mut visuals {
        let sim_entity = visual.sim_entity;
        let mut pose = match_view.pose(&sim_entity);
        let is_seat_open = |vehicle| {
            let vehicle =
                match_view.current.entity(vehicle).and_then(|vehicle| match_view.definition::<Vehicle>(vehicle));
            vehicle.is_some_and(|vehicle| vehicle.seat.open)
        };
        let is_outside = sim_entity.aboard.is_none_or(is_seat_open) && match_view.eyes != Some(sim_entity.id);
        visibility.set_if_neq(shown_if(
            sim_entity.is_visible && is_outside && visual.is_in_sight(pose.translation, &lighting, draw_distance),
        ));
        let range = pose.translation.distance(lighting.eye.translation);
        state.is_afar = sim_entity.pose.is_none() && range > detail * visual.size();
        state.recoil = (state.recoil - match_view.delta * 7.0).max(0.0);
        state.scripted = match_view.current.animation(sim_entity.id);
        tint.set_if_neq(Tint::new(sim_entity.tint, 1.0));
        gait::stride(&mut state, &visual, seconds);
        if let Some(appearance) = &visual.appearance {
            state.pose_blend.ease(sim_entity.pose, appearance.poses(), seconds);
            if visual.is_character() && !appearance.is_model() {
                pose = pose * gait::sway(&state, match_view.time + state.lag);
            }
        }
        if visual.hurt > 0.0 {
            // A large entity gives less, or its ends would jump by meters.
            pose =
                pose * gait::flinch(visual.hit_direction, visual.hurt * visual.hurt * (2.0 / visual.size()).min(1.0));
        }
        tag_color.set_if_neq(visual.fade_flashes(match_view.delta));
        transform.set_if_neq(pose * visual.toppled(&match_view, state.fallen));
    }
}

fn light_lamps(
    match_view: Res<MatchView>,
    visuals: Query<(&EntityVisual, &Transform), Without<Corpse>>,
    mut lighting: ResMut<Lighting>,
) {
    for (visual, pose) in visuals.iter().filter(|(visual, _)| visual.sim_entity.aboard.is_none()) {
        for light in visual.key.lights(&match_view.catalog).into_iter().flat_map(|lights| lights.values()) {
            let color = color::linear(light.color.unwrap_or(visual.team));
            lighting.add_steady_lamp(*pose * Vec3::from(light.position), light.reach, color * LAMP);
        }
    }
}
