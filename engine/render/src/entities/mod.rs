//! Keeps a visual for each character, vehicle and prop, and for a moment after it dies.

mod first_person;
mod gait;
mod shots;

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Character, Color, EntityId, Prop, Vehicle};
use starloom_protocol::{Cue, EntityKind, EntityView, TICKS_PER_SECOND};

pub use self::first_person::{SHRINK, ViewModel};
pub use self::shots::{ShotBodies, place_shot};
use super::appearance::{AnimationState, Appearance, AppearanceKey, Appearances, ModelRig, TagColor, is_same};
use super::lighting::Lighting;
use super::{DrawStep, ViewChanges, color, shown_if, smoothstep};
use crate::frame_rate::{Detail, FrameRate};
use crate::quality::Quality;
use crate::view::{CueMessage, MatchView};

/// Seconds for which a hit shows.
const FLASH: f32 = 0.22;
/// Seconds for which a dead character lies on the ground.
const LYING: f32 = 2.2;
/// Seconds in which what is dead shrinks away.
const VANISHING: f32 = 0.25;
/// An entity is left out when it is further away than this many times its size, at high and at low quality.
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
            (spawn_appearances, pose, hold_weapons, first_person::hold, light_lamps, animate_deaths, shots::fly)
                .chain()
                .in_set(DrawStep::Meshes),
        );
}

/// The visual of each entity that is alive.
#[derive(Resource, Default, Deref)]
pub struct VisualIndex(FxHashMap<EntityId, Entity>);

/// What draws one entity.
#[derive(Component)]
#[require(Transform, Visibility, AnimationState, TagColor)]
pub struct EntityVisual {
    /// The entity, as it was last seen.
    pub sim_entity: EntityView,
    pub appearance: Option<Arc<Appearance>>,
    /// Where its weapon's shots are seen to start, in its own frame, if its appearance says.
    pub muzzle: Option<Vec3>,
    weapon: Option<Arc<Appearance>>,
    /// The child that draws its weapon.
    holder: Option<Entity>,
    team: Color,
    /// From 1 when its health is hit down to 0.
    hurt: f32,
    /// The same for its shield.
    shimmer: f32,
    /// The way that the last hit went, in its own frame.
    hit_direction: Vec3,
}

/// A visual whose entity has died.
#[derive(Component)]
pub struct Corpse {
    seconds: f32,
    /// When it died. A match may be rewound to before that, or wound far on.
    tick: u64,
}

impl EntityVisual {
    /// Whether it is worth drawing. A model may be far larger than its collider, so it always is.
    fn is_in_sight(&self, position: Vec3, lighting: &Lighting, draw_distance: f32) -> bool {
        let (eye, size) = (lighting.eye.translation, self.size());
        self.appearance.as_ref().is_some_and(|appearance| appearance.is_model())
            || (position.distance(eye) < draw_distance * size && !lighting.nearest().hides(eye, position, size))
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
    mut visuals: Query<(Entity, &mut EntityVisual, &mut AnimationState)>,
) {
    if changes.match_view {
        ids.0.clear();
        visuals.iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    }
    visuals.iter_mut().for_each(|(_, _, mut state)| state.has_just_fired = false);
    for CueMessage(cue) in cues.read() {
        let id = match cue {
            Cue::Fired { by, .. } => *by,
            Cue::Hurt { entity, .. } => *entity,
            Cue::Died { entity: sim_entity, .. } => sim_entity.id,
            Cue::Effect { .. } | Cue::Sound { .. } => continue,
        };
        let Some(Ok((entity, mut visual, mut state))) = ids.get(&id).map(|&it| visuals.get_mut(it)) else {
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
                *state = AnimationState { is_dead: true, fallen: state.fallen, ..default() };
                commands.entity(entity).insert(Corpse { seconds: 0.0, tick: match_view.current.tick });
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
    for &sim_entity in match_view.current.entities.iter().filter(|sim_entity| sim_entity.kind != EntityKind::Planet) {
        let team = color::of_team(&match_view, sim_entity.team);
        if let Some(Ok(mut visual)) = ids.get(&sim_entity.id).map(|&entity| visuals.get_mut(entity)) {
            (visual.sim_entity, visual.team) = (sim_entity, team);
        } else {
            let visual = EntityVisual {
                sim_entity,
                appearance: None,
                muzzle: None,
                weapon: None,
                holder: None,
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
    mut commands: Commands,
    mut appearances: Appearances,
    mut visuals: Query<(Entity, &mut EntityVisual), Without<Corpse>>,
) {
    for (entity, mut visual) in &mut visuals {
        let sim_entity = visual.sim_entity;
        let appearance = appearances.get(match sim_entity.kind {
            EntityKind::Character => AppearanceKey::Character(sim_entity.definition),
            EntityKind::Vehicle => AppearanceKey::Vehicle(sim_entity.definition),
            EntityKind::Prop | EntityKind::Planet => AppearanceKey::Prop(sim_entity.definition),
        });
        if !is_same(&appearance, &visual.appearance) {
            commands.entity(entity).despawn_children().remove::<ModelRig>();
            appearance.iter().for_each(|appearance| appearance.spawn(&mut commands, entity));
            (visual.appearance, visual.weapon, visual.holder) = (appearance, None, None);
        }
        // A vehicle's guns are part of its own appearance, unless they bring one.
        let weapon = sim_entity
            .weapon
            .filter(|_| sim_entity.aboard.is_none())
            .and_then(|weapon| appearances.get(AppearanceKey::Weapon(weapon)));
        let weapon = weapon.filter(|appearance| sim_entity.kind == EntityKind::Character || !appearance.is_default());
        if !is_same(&weapon, &visual.weapon) {
            visual.holder.into_iter().for_each(|holder| commands.entity(holder).despawn());
            visual.holder = weapon.as_ref().map(|appearance| {
                let holder = commands
                    .spawn((Transform::default(), Visibility::default(), AnimationState::default(), ChildOf(entity)))
                    .id();
                appearance.spawn(&mut commands, holder);
                holder
            });
            visual.weapon = weapon;
        }
    }
}

fn pose(
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    (lighting, quality, frame_rate): (Res<Lighting>, Res<Quality>, Res<FrameRate>),
    mut last_time: Local<f64>,
    mut visuals: Query<
        (&mut EntityVisual, &mut AnimationState, &mut Transform, &mut Visibility, &mut TagColor),
        Without<Corpse>,
    >,
) {
    let quality_index = usize::from(*quality == Quality::Low);
    let draw_distance = DRAW_DISTANCE[quality_index] * frame_rate.lod_scale(Detail::Entities);
    // After a jump in time, or in another match, a body is already as it should be.
    let leap = (match_view.time - std::mem::replace(&mut *last_time, match_view.time)).abs() as f32;
    let seconds = if changes.match_view || leap > 1.0 { SETTLED } else { match_view.delta };
    for (mut visual, mut state, mut transform, mut visibility, mut tag_color) in &mut visuals {
        let sim_entity = visual.sim_entity;
        let mut pose = match_view.pose(&sim_entity);
        let is_seat_open = |vehicle| {
            let vehicle =
                match_view.current.entity(vehicle).and_then(|vehicle| match_view.definition::<Vehicle>(vehicle));
            vehicle.is_some_and(|vehicle| vehicle.seat.open)
        };
        let is_outside = sim_entity.aboard.is_none_or(is_seat_open) && match_view.eyes != Some(sim_entity.id);
        visibility.set_if_neq(shown_if(is_outside && visual.is_in_sight(pose.translation, &lighting, draw_distance)));
        let range = pose.translation.distance(lighting.eye.translation);
        state.is_afar = sim_entity.pose.is_none()
            && range > DETAIL[quality_index] * frame_rate.lod_scale(Detail::Parts) * visual.size();
        state.recoil = (state.recoil - match_view.delta * 7.0).max(0.0);
        gait::stride(&mut state, &sim_entity, visual.size(), seconds);
        if let Some(appearance) = &visual.appearance {
            state.pose_blend.ease(sim_entity.pose, appearance.poses(), seconds);
            if sim_entity.kind == EntityKind::Character && !appearance.is_model() {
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
    for (EntityVisual { sim_entity, .. }, pose) in
        visuals.iter().filter(|(visual, _)| visual.sim_entity.aboard.is_none())
    {
        let lights = match sim_entity.kind {
            EntityKind::Character => match_view.definition::<Character>(sim_entity).map(|it| &it.lights),
            EntityKind::Vehicle => match_view.definition::<Vehicle>(sim_entity).map(|it| &it.lights),
            EntityKind::Prop | EntityKind::Planet => match_view.definition::<Prop>(sim_entity).map(|it| &it.lights),
        };
        for light in lights.into_iter().flat_map(|lights| lights.values()) {
            let color = color::own_or_team(light.color, &match_view, sim_entity.team);
            lighting.add_steady_lamp(*pose * Vec3::from(light.position), light.reach, color * LAMP);
        }
    }
}

fn hold_weapons(
    match_view: Res<MatchView>,
    mut visuals: Query<(&mut EntityVisual, &mut AnimationState, &GlobalTransform, Option<&ModelRig>), Without<Corpse>>,
    mut holders: Query<(&mut Transform, &mut AnimationState, Option<&ModelRig>), Without<EntityVisual>>,
    nodes: Query<&GlobalTransform>,
) {
    for (mut visual, mut state, frame, rig) in &mut visuals {
        // Both transforms are the last frame's, so the node's place in the visual is right however fast that moves.
        let locate = |node: Option<Entity>| Some(nodes.get(node?).ok()?.reparented_to(frame).translation);
        visual.muzzle = rig.and_then(|rig| locate(rig.muzzle));
        state.grip = None;
        let Some(Ok((mut transform, mut held, held_rig))) = visual.holder.map(|it| holders.get_mut(it)) else {
            continue;
        };
        let sim_entity = visual.sim_entity;
        let grip = match sim_entity.kind {
            EntityKind::Character => match_view.catalog.get::<Character>(sim_entity.definition).map(|it| it.hand),
            _ => match_view.catalog.get::<Vehicle>(sim_entity.definition).map(|it| it.muzzle),
        };
        let grip = rig.and_then(|rig| locate(rig.hand)).or(grip.map(Vec3::from)).unwrap_or_default();
        let aim = (sim_entity.rotation.inverse() * sim_entity.aim).normalize_or(Vec3::Z);
        let pose = Transform::from_translation(grip - aim * 0.1 * state.recoil).looking_to(-aim, Vec3::Y);
        transform.set_if_neq(pose);
        (held.has_just_fired, held.is_afar) = (state.has_just_fired, state.is_afar);
        state.grip = Some(pose.translation);
        let front = visual.weapon.as_ref().map(|appearance| pose * appearance.front);
        visual.muzzle = held_rig.and_then(|rig| locate(rig.muzzle)).or(visual.muzzle).or(front);
    }
}

/// A character topples, unless its model can die by itself, and lies a while. Then it, like anything else, shrinks away.
fn animate_deaths(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut corpses: Query<(
        Entity,
        &mut EntityVisual,
        &mut Corpse,
        &AnimationState,
        &mut Transform,
        &mut TagColor,
        Option<&ModelRig>,
    )>,
) {
    for (entity, mut visual, mut corpse, state, mut transform, mut tag_color, rig) in &mut corpses {
        if let Some(holder) = visual.holder.take() {
            commands.entity(holder).despawn();
        }
        let since =
            |tick: u64| match_view.current.tick.checked_sub(tick).map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
        corpse.seconds = (corpse.seconds + match_view.delta).max(since(corpse.tick).unwrap_or(f32::MAX));
        tag_color.set_if_neq(visual.fade_flashes(match_view.delta));
        let has_clip = rig.is_some_and(|rig| rig.can_die);
        let topples = visual.sim_entity.kind == EntityKind::Character && !has_clip;
        let lying = if has_clip || (topples && visual.sim_entity.grounded) { LYING } else { 0.0 };
        let fallen = (state.fallen + if topples { corpse.seconds / gait::FALLING } else { 0.0 }).min(1.0);
        let EntityView { position, rotation, scale, .. } = visual.sim_entity;
        let scale = scale * smoothstep(lying + VANISHING, lying, corpse.seconds).max(0.01);
        *transform = Transform { translation: position, rotation, scale } * visual.toppled(&match_view, fallen);
        if corpse.seconds > lying + VANISHING {
            commands.entity(entity).despawn();
        }
    }
}
