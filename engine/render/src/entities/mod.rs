//! Keeps a figure for each character, vehicle and prop, and for a moment after it dies.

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
use super::lighting::Lighting;
use super::look::{Look, LookBuilder, Posture, Rig, Subject, Tint, is_same};
use super::{Changes, Step, color, shown_if, smoothstep};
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
    app.init_resource::<Figures>()
        .init_resource::<ViewModel>()
        .init_resource::<ShotBodies>()
        .add_systems(Update, (read_cues, follow_view).chain().in_set(Step::Prepare))
        .add_systems(
            Update,
            (dress, pose, hold_weapons, first_person::hold, light_lamps, fall, shots::fly).chain().in_set(Step::Solids),
        );
}

/// The figure of each entity that is alive.
#[derive(Resource, Default, Deref)]
pub struct Figures(FxHashMap<EntityId, Entity>);

/// What draws one entity.
#[derive(Component)]
#[require(Transform, Visibility, Posture, Tint)]
pub struct Figure {
    /// The entity, as it was last seen.
    pub sim_entity: EntityView,
    pub look: Option<Arc<Look>>,
    /// Where its weapon's shots are seen to start, in its own frame, if its look says.
    pub muzzle: Option<Vec3>,
    weapon: Option<Arc<Look>>,
    /// The child that draws its weapon.
    holder: Option<Entity>,
    team: Color,
    /// From 1 when its health is hit down to 0.
    hurt: f32,
    /// The same for its shield.
    shimmer: f32,
    /// The way that the last blow went, in its own frame.
    blow: Vec3,
}

/// A figure whose entity has died.
#[derive(Component)]
pub struct Corpse {
    seconds: f32,
    /// When it died. A match may be rewound to before that, or wound far on.
    tick: u64,
}

impl Figure {
    /// Whether it is worth drawing. A model may be far larger than its collider, so it always is.
    fn is_in_sight(&self, position: Vec3, lighting: &Lighting, draw_distance: f32) -> bool {
        let (eye, size) = (lighting.eye.translation, self.size());
        self.look.as_ref().is_some_and(|look| look.is_model())
            || (position.distance(eye) < draw_distance * size && !lighting.nearest().hides(eye, position, size))
    }

    /// How far its look reaches from its origin along each axis.
    pub fn reach(&self) -> Vec3 {
        self.look.as_ref().map_or(Vec3::ZERO, |look| look.reach)
    }

    /// How it lies when it is `fallen`, from 0 to 1.
    fn toppled(&self, match_view: &MatchView, fallen: f32) -> Transform {
        let character = (fallen > 0.0).then(|| match_view.definition::<Character>(&self.sim_entity)).flatten();
        character.map_or(Transform::IDENTITY, |character| gait::toppled(character, self.reach(), fallen))
    }

    fn size(&self) -> f32 {
        self.reach().length() * self.sim_entity.scale.max_element()
    }

    fn fade_flashes(&mut self, seconds: f32) -> Tint {
        let tint = Tint::new(self.team, self.hurt, self.shimmer);
        self.hurt = (self.hurt - seconds / FLASH).max(0.0);
        self.shimmer = (self.shimmer - seconds / FLASH / 2.0).max(0.0);
        tint
    }
}

fn read_cues(
    mut commands: Commands,
    mut cues: MessageReader<CueMessage>,
    (match_view, changes): (Res<MatchView>, Res<Changes>),
    mut ids: ResMut<Figures>,
    mut figures: Query<(Entity, &mut Figure, &mut Posture)>,
) {
    if changes.match_view {
        ids.0.clear();
        figures.iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    }
    figures.iter_mut().for_each(|(_, _, mut posture)| posture.has_just_fired = false);
    for CueMessage(cue) in cues.read() {
        let id = match cue {
            Cue::Fired { by, .. } => *by,
            Cue::Hurt { entity, .. } => *entity,
            Cue::Died { entity: sim_entity, .. } => sim_entity.id,
            Cue::Effect { .. } | Cue::Sound { .. } => continue,
        };
        let Some(Ok((entity, mut figure, mut posture))) = ids.get(&id).map(|&it| figures.get_mut(it)) else {
            continue;
        };
        match cue {
            Cue::Fired { .. } => (posture.recoil, posture.has_just_fired) = (1.0, true),
            Cue::Hurt { shielded: true, .. } => figure.shimmer = 1.0,
            Cue::Hurt { by, .. } => {
                let away =
                    by.and_then(|by| match_view.current.entity(by)).map(|by| figure.sim_entity.position - by.position);
                figure.blow = figure.sim_entity.rotation.inverse() * away.unwrap_or_default().normalize_or_zero();
                figure.hurt = 1.0;
            }
            _ => {
                ids.0.remove(&id);
                *posture = Posture { is_dead: true, fallen: posture.fallen, ..default() };
                commands.entity(entity).insert(Corpse { seconds: 0.0, tick: match_view.current.tick });
            }
        }
    }
}

fn follow_view(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut ids: ResMut<Figures>,
    mut figures: Query<&mut Figure>,
) {
    for (_, entity) in ids.0.extract_if(|id, _| match_view.current.entity(*id).is_none()) {
        commands.entity(entity).despawn();
    }
    for &sim_entity in match_view.current.entities.iter().filter(|sim_entity| sim_entity.kind != EntityKind::Planet) {
        let team = color::of_team(&match_view, sim_entity.team);
        if let Some(Ok(mut figure)) = ids.get(&sim_entity.id).map(|&entity| figures.get_mut(entity)) {
            (figure.sim_entity, figure.team) = (sim_entity, team);
        } else {
            let figure = Figure {
                sim_entity,
                look: None,
                muzzle: None,
                weapon: None,
                holder: None,
                team,
                hurt: 0.0,
                shimmer: 0.0,
                blow: Vec3::ZERO,
            };
            ids.0.insert(
                sim_entity.id,
                commands.spawn((figure, Posture { lag: sim_entity.id.0 as f64 * 0.37, ..default() })).id(),
            );
        }
    }
}

fn dress(
    mut commands: Commands,
    mut look_builder: LookBuilder,
    mut figures: Query<(Entity, &mut Figure), Without<Corpse>>,
) {
    for (entity, mut figure) in &mut figures {
        let sim_entity = figure.sim_entity;
        let look = look_builder.look(match sim_entity.kind {
            EntityKind::Character => Subject::Character(sim_entity.definition),
            EntityKind::Vehicle => Subject::Vehicle(sim_entity.definition),
            EntityKind::Prop | EntityKind::Planet => Subject::Prop(sim_entity.definition),
        });
        if !is_same(&look, &figure.look) {
            commands.entity(entity).despawn_children().remove::<Rig>();
            look.iter().for_each(|look| look.dress(&mut commands, entity));
            (figure.look, figure.weapon, figure.holder) = (look, None, None);
        }
        // A vehicle's guns are part of its own look, unless they bring one.
        let weapon = sim_entity
            .weapon
            .filter(|_| sim_entity.aboard.is_none())
            .and_then(|weapon| look_builder.look(Subject::Weapon(weapon)));
        let weapon = weapon.filter(|look| sim_entity.kind == EntityKind::Character || !look.is_default());
        if !is_same(&weapon, &figure.weapon) {
            figure.holder.into_iter().for_each(|holder| commands.entity(holder).despawn());
            figure.holder = weapon.as_ref().map(|look| {
                let holder = commands
                    .spawn((Transform::default(), Visibility::default(), Posture::default(), ChildOf(entity)))
                    .id();
                look.dress(&mut commands, holder);
                holder
            });
            figure.weapon = weapon;
        }
    }
}

fn pose(
    (match_view, changes): (Res<MatchView>, Res<Changes>),
    (lighting, quality, frame_rate): (Res<Lighting>, Res<Quality>, Res<FrameRate>),
    mut last_time: Local<f64>,
    mut figures: Query<(&mut Figure, &mut Posture, &mut Transform, &mut Visibility, &mut Tint), Without<Corpse>>,
) {
    let grade = usize::from(*quality == Quality::Low);
    let draw_distance = DRAW_DISTANCE[grade] * frame_rate.lod_scale(Detail::Entities);
    // After a jump in time, or in another match, a body is already as it should be.
    let leap = (match_view.time - std::mem::replace(&mut *last_time, match_view.time)).abs() as f32;
    let seconds = if changes.match_view || leap > 1.0 { SETTLED } else { match_view.delta };
    for (mut figure, mut posture, mut transform, mut visibility, mut tint) in &mut figures {
        let sim_entity = figure.sim_entity;
        let mut pose = match_view.pose(&sim_entity);
        let is_seat_open = |vehicle| {
            let vehicle =
                match_view.current.entity(vehicle).and_then(|vehicle| match_view.definition::<Vehicle>(vehicle));
            vehicle.is_some_and(|vehicle| vehicle.seat.open)
        };
        let is_outside = sim_entity.aboard.is_none_or(is_seat_open) && match_view.eyes != Some(sim_entity.id);
        visibility.set_if_neq(shown_if(is_outside && figure.is_in_sight(pose.translation, &lighting, draw_distance)));
        let range = pose.translation.distance(lighting.eye.translation);
        posture.is_afar =
            sim_entity.pose.is_none() && range > DETAIL[grade] * frame_rate.lod_scale(Detail::Parts) * figure.size();
        posture.recoil = (posture.recoil - match_view.delta * 7.0).max(0.0);
        gait::stride(&mut posture, &sim_entity, figure.size(), seconds);
        if let Some(look) = &figure.look {
            posture.pose_blend.ease(sim_entity.pose, look.poses(), seconds);
            if sim_entity.kind == EntityKind::Character && !look.is_model() {
                pose = pose * gait::sway(&posture, match_view.time + posture.lag);
            }
        }
        if figure.hurt > 0.0 {
            // A large entity gives less, or its ends would jump by meters.
            pose = pose * gait::flinch(figure.blow, figure.hurt * figure.hurt * (2.0 / figure.size()).min(1.0));
        }
        tint.set_if_neq(figure.fade_flashes(match_view.delta));
        transform.set_if_neq(pose * figure.toppled(&match_view, posture.fallen));
    }
}

fn light_lamps(
    match_view: Res<MatchView>,
    figures: Query<(&Figure, &Transform), Without<Corpse>>,
    mut lighting: ResMut<Lighting>,
) {
    for (Figure { sim_entity, .. }, pose) in figures.iter().filter(|(figure, _)| figure.sim_entity.aboard.is_none()) {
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
    mut figures: Query<(&mut Figure, &mut Posture, &GlobalTransform, Option<&Rig>), Without<Corpse>>,
    mut holders: Query<(&mut Transform, &mut Posture, Option<&Rig>), Without<Figure>>,
    nodes: Query<&GlobalTransform>,
) {
    for (mut figure, mut posture, frame, rig) in &mut figures {
        // Both transforms are the last frame's, so the node's place in the figure is right however fast that moves.
        let locate = |node: Option<Entity>| Some(nodes.get(node?).ok()?.reparented_to(frame).translation);
        figure.muzzle = rig.and_then(|rig| locate(rig.muzzle));
        posture.grip = None;
        let Some(Ok((mut transform, mut held, held_rig))) = figure.holder.map(|it| holders.get_mut(it)) else {
            continue;
        };
        let sim_entity = figure.sim_entity;
        let grip = match sim_entity.kind {
            EntityKind::Character => match_view.catalog.get::<Character>(sim_entity.definition).map(|it| it.hand),
            _ => match_view.catalog.get::<Vehicle>(sim_entity.definition).map(|it| it.muzzle),
        };
        let grip = rig.and_then(|rig| locate(rig.hand)).or(grip.map(Vec3::from)).unwrap_or_default();
        let aim = (sim_entity.rotation.inverse() * sim_entity.aim).normalize_or(Vec3::Z);
        let pose = Transform::from_translation(grip - aim * 0.1 * posture.recoil).looking_to(-aim, Vec3::Y);
        transform.set_if_neq(pose);
        (held.has_just_fired, held.is_afar) = (posture.has_just_fired, posture.is_afar);
        posture.grip = Some(pose.translation);
        let front = figure.weapon.as_ref().map(|look| pose * look.front);
        figure.muzzle = held_rig.and_then(|rig| locate(rig.muzzle)).or(figure.muzzle).or(front);
    }
}

/// A character topples, unless its model can die by itself, and lies a while. Then it, like anything else, shrinks away.
fn fall(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut corpses: Query<(Entity, &mut Figure, &mut Corpse, &Posture, &mut Transform, &mut Tint, Option<&Rig>)>,
) {
    for (entity, mut figure, mut corpse, posture, mut transform, mut tint, rig) in &mut corpses {
        if let Some(holder) = figure.holder.take() {
            commands.entity(holder).despawn();
        }
        let since =
            |tick: u64| match_view.current.tick.checked_sub(tick).map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
        corpse.seconds = (corpse.seconds + match_view.delta).max(since(corpse.tick).unwrap_or(f32::MAX));
        tint.set_if_neq(figure.fade_flashes(match_view.delta));
        let has_clip = rig.is_some_and(|rig| rig.can_die);
        let topples = figure.sim_entity.kind == EntityKind::Character && !has_clip;
        let lying = if has_clip || (topples && figure.sim_entity.grounded) { LYING } else { 0.0 };
        let fallen = (posture.fallen + if topples { corpse.seconds / gait::FALLING } else { 0.0 }).min(1.0);
        let EntityView { position, rotation, scale, .. } = figure.sim_entity;
        let scale = scale * smoothstep(lying + VANISHING, lying, corpse.seconds).max(0.01);
        *transform = Transform { translation: position, rotation, scale } * figure.toppled(&match_view, fallen);
        if corpse.seconds > lying + VANISHING {
            commands.entity(entity).despawn();
        }
    }
}
