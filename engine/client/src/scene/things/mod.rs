//! Keeps a figure on the stage for each character, vehicle and prop, and for a moment after it dies.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Character, Color, EntityId, Vehicle};
use starloom_sim::{Cue, TICKS_PER_SECOND, ThingKind, ThingView};

use super::lighting::Lighting;
use super::look::{Look, Posture, Rig, Subject, Tint, Wardrobe, is_same};
use super::{Changes, Step, color, shown_if, smoothstep};
use crate::stage::{Cued, Stage};

/// Seconds for which a hit shows.
const FLASH: f32 = 0.22;
/// Seconds for which a dead character lies on the ground.
const LYING: f32 = 2.2;
/// Seconds in which what is dead shrinks away.
const VANISHING: f32 = 0.25;
/// A thing is left out when it is further away than this many times its size.
const SIGHT: f32 = 300.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Figures>()
        .add_systems(Update, (read_cues, follow_view).chain().in_set(Step::Prepare))
        .add_systems(Update, (dress, pose, hold_weapons, fall).chain().in_set(Step::Solids));
}

/// The figure of each thing that is alive.
#[derive(Resource, Default, Deref)]
pub struct Figures(FxHashMap<EntityId, Entity>);

/// What draws one thing.
#[derive(Component)]
#[require(Transform, Visibility, Posture, Tint)]
pub struct Figure {
    /// The thing, as it was last seen.
    pub thing: ThingView,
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
}

/// A figure whose thing has died.
#[derive(Component)]
pub struct Corpse {
    seconds: f32,
    /// When it died. A match may be rewound to before that, or wound far on.
    tick: u64,
    /// Where it stood.
    pose: Transform,
}

impl Figure {
    /// Whether it is worth drawing. A model may be far larger than its collider, so it always is.
    fn is_in_sight(&self, position: Vec3, lighting: &Lighting) -> bool {
        let (eye, size) = (lighting.eye.translation, self.size());
        self.look.as_ref().is_some_and(|look| look.is_model())
            || (position.distance(eye) < SIGHT * size && !lighting.nearest().hides(eye, position, size))
    }

    fn size(&self) -> f32 {
        self.look.as_ref().map_or(0.0, |look| look.reach.length()) * self.thing.scale.max_element()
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
    mut cues: MessageReader<Cued>,
    (stage, changes): (Res<Stage>, Res<Changes>),
    mut ids: ResMut<Figures>,
    mut figures: Query<(Entity, &mut Figure, &mut Posture, &Transform)>,
) {
    if changes.stage {
        ids.0.clear();
        figures.iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    }
    figures.iter_mut().for_each(|(_, _, mut posture, _)| posture.has_just_fired = false);
    for Cued(cue) in cues.read() {
        let id = match cue {
            Cue::Fired { by, .. } => *by,
            Cue::Hurt { entity, .. } => *entity,
            Cue::Died { thing, .. } => thing.id,
            Cue::Effect { .. } | Cue::Sound { .. } => continue,
        };
        let Some(Ok((entity, mut figure, mut posture, pose))) = ids.get(&id).map(|&it| figures.get_mut(it)) else {
            continue;
        };
        match cue {
            Cue::Fired { .. } => (posture.recoil, posture.has_just_fired) = (1.0, true),
            Cue::Hurt { shielded: true, .. } => figure.shimmer = 1.0,
            Cue::Hurt { .. } => figure.hurt = 1.0,
            _ => {
                ids.0.remove(&id);
                *posture = Posture { is_dead: true, ..default() };
                commands.entity(entity).insert(Corpse { seconds: 0.0, tick: stage.current.tick, pose: *pose });
            }
        }
    }
}

fn follow_view(mut commands: Commands, stage: Res<Stage>, mut ids: ResMut<Figures>, mut figures: Query<&mut Figure>) {
    for (_, entity) in ids.0.extract_if(|id, _| stage.current.thing(*id).is_none()) {
        commands.entity(entity).despawn();
    }
    for &thing in stage.current.things.iter().filter(|thing| thing.kind != ThingKind::Planet) {
        let team = color::of_team(&stage, thing.team);
        if let Some(Ok(mut figure)) = ids.get(&thing.id).map(|&entity| figures.get_mut(entity)) {
            (figure.thing, figure.team) = (thing, team);
        } else {
            let figure =
                Figure { thing, look: None, muzzle: None, weapon: None, holder: None, team, hurt: 0.0, shimmer: 0.0 };
            ids.0.insert(thing.id, commands.spawn(figure).id());
        }
    }
}

fn dress(mut commands: Commands, mut wardrobe: Wardrobe, mut figures: Query<(Entity, &mut Figure), Without<Corpse>>) {
    for (entity, mut figure) in &mut figures {
        let thing = figure.thing;
        let look = wardrobe.look(match thing.kind {
            ThingKind::Character => Subject::Character(thing.definition),
            ThingKind::Vehicle => Subject::Vehicle(thing.definition),
            ThingKind::Prop | ThingKind::Planet => Subject::Prop(thing.definition),
        });
        if !is_same(&look, &figure.look) {
            commands.entity(entity).despawn_children().remove::<Rig>();
            look.iter().for_each(|look| look.dress(&mut commands, entity));
            (figure.look, figure.weapon, figure.holder) = (look, None, None);
        }
        // A vehicle's guns are part of its own look, unless they bring one.
        let weapon = thing.weapon.and_then(|weapon| wardrobe.look(Subject::Weapon(weapon)));
        let weapon = weapon.filter(|look| thing.kind == ThingKind::Character || !look.is_default());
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
    stage: Res<Stage>,
    lighting: Res<Lighting>,
    mut figures: Query<(&mut Figure, &mut Posture, &mut Transform, &mut Visibility, &mut Tint), Without<Corpse>>,
) {
    for (mut figure, mut posture, mut transform, mut visibility, mut tint) in &mut figures {
        let thing = figure.thing;
        let mut pose = stage.pose(&thing);

        visibility.set_if_neq(shown_if(thing.aboard.is_none() && figure.is_in_sight(pose.translation, &lighting)));
        tint.set_if_neq(figure.fade_flashes(stage.delta));
        posture.recoil = (posture.recoil - stage.delta * 7.0).max(0.0);
        stride(&mut posture, &thing, figure.size(), stage.delta);
        if thing.kind == ThingKind::Character && figure.look.as_ref().is_some_and(|look| !look.is_model()) {
            pose = pose * sway(&posture, stage.time + thing.id.0 as f64);
        }
        transform.set_if_neq(pose);
    }
}

/// Advances a walk by the ground that has been covered, so that feet do not slide.
fn stride(posture: &mut Posture, thing: &ThingView, size: f32, seconds: f32) {
    let ease = 1.0 - (-seconds * 12.0).exp();
    let travel = (thing.rotation.inverse() * thing.velocity).with_y(0.0);
    let is_airborne = thing.kind == ThingKind::Character && !thing.grounded;
    posture.step = (posture.step + travel.length() * seconds * 3.8 / size.max(0.1)) % TAU;
    posture.pace = posture.pace.lerp((travel.length() / 3.5).min(1.0), ease);
    posture.airborne = posture.airborne.lerp(is_airborne.into(), ease);
    posture.heading = posture.heading.lerp(travel.normalize_or(Vec3::Z), ease);
}

/// A body bounces and leans as it runs, and breathes as it stands.
fn sway(posture: &Posture, time: f64) -> Transform {
    let running = posture.pace * (1.0 - posture.airborne);
    let lean = Vec3::Y.cross(posture.heading) * 0.1 * running - Vec3::X * 0.03 * posture.recoil;
    Transform::from_translation(Vec3::Y * 0.07 * running * posture.step.cos().abs())
        .with_rotation(Quat::from_scaled_axis(lean))
        .with_scale(vec3(1.0, 1.0 + 0.008 * (time * 2.4).sin() as f32, 1.0))
}

fn hold_weapons(
    stage: Res<Stage>,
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
        let thing = figure.thing;
        let grip = match thing.kind {
            ThingKind::Character => stage.catalog.get::<Character>(thing.definition).map(|it| it.hand),
            _ => stage.catalog.get::<Vehicle>(thing.definition).map(|it| it.muzzle),
        };
        let grip = rig.and_then(|rig| locate(rig.hand)).or(grip.map(Vec3::from)).unwrap_or_default();
        let aim = (thing.rotation.inverse() * thing.aim).normalize_or(Vec3::Z);
        let pose = Transform::from_translation(grip - aim * 0.1 * posture.recoil).looking_to(-aim, Vec3::Y);
        transform.set_if_neq(pose);
        held.has_just_fired = posture.has_just_fired;
        posture.grip = Some(pose.translation);
        let front = figure.weapon.as_ref().map(|look| pose * look.front);
        figure.muzzle = held_rig.and_then(|rig| locate(rig.muzzle)).or(figure.muzzle).or(front);
    }
}

/// A character topples, unless its model can die by itself, and lies a while. Then it, like anything else, shrinks away.
fn fall(
    mut commands: Commands,
    stage: Res<Stage>,
    mut corpses: Query<(Entity, &mut Figure, &mut Corpse, &mut Transform, &mut Tint, Option<&Rig>)>,
) {
    for (entity, mut figure, mut corpse, mut transform, mut tint, rig) in &mut corpses {
        if let Some(holder) = figure.holder.take() {
            commands.entity(holder).despawn();
        }
        let since =
            |tick: u64| stage.current.tick.checked_sub(tick).map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
        corpse.seconds = (corpse.seconds + stage.delta).max(since(corpse.tick).unwrap_or(f32::MAX));
        tint.set_if_neq(figure.fade_flashes(stage.delta));
        let has_clip = rig.is_some_and(|rig| rig.can_die);
        let topples = figure.thing.kind == ThingKind::Character && !has_clip;
        let lying = if has_clip || (topples && figure.thing.grounded) { LYING } else { 0.0 };
        let fallen = if topples { (corpse.seconds / 0.4).min(1.0).powi(2) } else { 0.0 };
        *transform = corpse.pose
            * Transform::from_translation(Vec3::Y * 0.2 * fallen)
                .with_rotation(Quat::from_rotation_x(-FRAC_PI_2 * fallen))
                .with_scale(Vec3::splat(smoothstep(lying + VANISHING, lying, corpse.seconds).max(0.01)));
        if corpse.seconds > lying + VANISHING {
            commands.entity(entity).despawn();
        }
    }
}
