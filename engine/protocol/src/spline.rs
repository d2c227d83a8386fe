//! The curve of a `track`, as a pure function of progress: 2.5 is halfway from its third point to its fourth.

use glam::{Mat3, Quat, Vec3};
use starloom_kinds::{Track, TrackPoint};

use crate::TICKS_PER_SECOND;

/// The length of a tick, in seconds.
const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Where a curve all but stops, as between two points in one place, progress is made as if it were this long.
const SHORTEST_SEGMENT: f32 = 0.05;

/// A track that has enough points to be followed.
#[derive(Clone, Copy, Debug)]
pub struct Spline<'a>(&'a Track);

/// One place along a spline, in the track's frame.
#[derive(Clone, Copy, Debug)]
pub struct SplineSample {
    /// Where it is.
    pub position: Vec3,
    /// Takes +z along the track, and +y to a rider's top.
    pub rotation: Quat,
    /// A rider's velocity.
    pub velocity: Vec3,
    /// A rider's acceleration.
    pub acceleration: Vec3,
    /// The index of the point at which this segment starts.
    pub point: usize,
}

/// The cubic between two points.
struct Segment {
    controls: [Vec3; 4],
    ups: [Vec3; 2],
    speeds: [f32; 2],
}

impl<'a> Spline<'a> {
    /// `None` for a track of fewer than two points.
    pub fn new(track: &'a Track) -> Option<Self> {
        if track.points.len() >= 2 { Some(Self(track)) } else { None }
    }

    /// How many segments it has: the progress at its end.
    pub fn segments(self) -> usize {
        self.0.points.len() - usize::from(!self.0.closed)
    }

    /// The place at `progress`. Past its end, a closed spline goes round again and an open one comes back.
    pub fn at(self, progress: f64) -> SplineSample {
        let (point, along, way) = self.locate(progress);
        let segment = self.segment(point);
        let (slope, curve) = (segment.slope(along), segment.curve(along));
        let (pace, forward) = (slope.length().max(SHORTEST_SEGMENT), slope.normalize_or(Vec3::Z));
        let speed = segment.speed(along);
        let up = segment.ups[0].lerp(segment.ups[1], along * along * (3.0 - 2.0 * along));
        let level = up.reject_from_normalized(forward).try_normalize().map(|up| {
            let side = up.cross(forward.normalize()).normalize();
            Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up))).normalize()
        });
        let turning = curve.reject_from_normalized(forward) * (speed / pace).powi(2);
        let speeding_up = forward * (segment.speeds[1].powi(2) - segment.speeds[0].powi(2)) / (2.0 * pace);
        SplineSample {
            position: segment.position(along),
            rotation: level.unwrap_or_else(|| Quat::from_rotation_arc(Vec3::Z, forward)),
            velocity: forward * speed * way,
            acceleration: turning + speeding_up,
            point,
        }
    }

    /// The progress that a rider has made after this many ticks more.
    pub fn advance(self, progress: f64, ticks: u64) -> f64 {
        (0..ticks).fold(progress, |progress, _| self.step(progress, 1.0))
    }

    /// The progress after one tick, at `pace` times the track's speed.
    pub fn step(self, progress: f64, pace: f32) -> f64 {
        let (point, along, _) = self.locate(progress);
        let segment = self.segment(point);
        let step = segment.speed(along) * pace * DT / segment.slope(along).length().max(SHORTEST_SEGMENT);
        (progress + f64::from(step.min(0.5))).rem_euclid(self.lap())
    }

    fn lap(self) -> f64 {
        self.segments() as f64 * if self.0.closed { 1.0 } else { 2.0 }
    }

    /// The segment, how far along it, and -1 on the way back.
    fn locate(self, progress: f64) -> (usize, f32, f32) {
        let (progress, end) = (progress.rem_euclid(self.lap()), self.segments() as f64);
        let (progress, way) = if progress > end { (2.0 * end - progress, -1.0) } else { (progress, 1.0) };
        let point = (progress as usize).min(self.segments() - 1);
        (point, (progress - point as f64) as f32, way)
    }

    fn point(self, index: isize) -> &'a TrackPoint {
        let count = self.0.points.len() as isize;
        &self.0.points[if self.0.closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
    }

    fn segment(self, index: usize) -> Segment {
        let place = |index| Vec3::from(self.point(index).position);
        let handle = |index| self.point(index).handle.map_or((place(index + 1) - place(index - 1)) / 6.0, Vec3::from);
        let ends @ [from, to] = [index as isize, index as isize + 1];
        Segment {
            controls: [place(from), place(from) + handle(from), place(to) - handle(to), place(to)],
            ups: ends.map(|end| Vec3::from(self.point(end).up).normalize_or(Vec3::Y)),
            speeds: ends.map(|end| self.point(end).speed.unwrap_or(self.0.speed)),
        }
    }
}

impl Segment {
    fn position(&self, along: f32) -> Vec3 {
        let ([a, b, c, d], left) = (self.controls, 1.0 - along);
        a * left.powi(3) + (b * left + c * along) * 3.0 * left * along + d * along.powi(3)
    }

    fn slope(&self, along: f32) -> Vec3 {
        let [a, b, c, d] = self.controls;
        (b - a).lerp(c - b, along).lerp((c - b).lerp(d - c, along), along) * 3.0
    }

    fn curve(&self, along: f32) -> Vec3 {
        let [a, b, c, d] = self.controls;
        (a - b * 2.0 + c).lerp(b - c * 2.0 + d, along) * 6.0
    }

    /// Its square changes evenly, as it does under a steady pull.
    fn speed(&self, along: f32) -> f32 {
        let [from, to] = self.speeds.map(|speed| speed * speed);
        (from + (to - from) * along).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(places: impl IntoIterator<Item = Vec3>) -> Track {
        let point = |place: Vec3| TrackPoint { position: place.into(), ..TrackPoint::default() };
        Track { points: places.into_iter().map(point).collect(), ..Track::default() }
    }

    #[test]
    fn a_circle_is_ridden_at_its_speed_and_pulls_toward_its_center() {
        let track =
            through((0..24).map(|step| Quat::from_rotation_y((step as f32 * 15.0).to_radians()) * Vec3::X * 50.0));
        let spline = Spline::new(&track).unwrap();
        let (from, to) = (spline.at(0.5), spline.at(spline.advance(0.5, 60)));
        assert!((from.position.distance(to.position) - 10.0).abs() < 0.1);
        let inward = -from.position.normalize() * 10.0_f32.powi(2) / 50.0;
        assert!(from.acceleration.distance(inward) < 0.1, "{} is not {inward}", from.acceleration);
    }

    #[test]
    fn an_open_track_is_ridden_there_and_back() {
        let track = Track { closed: false, ..through([Vec3::ZERO, Vec3::X * 20.0]) };
        let spline = Spline::new(&track).unwrap();
        let back = spline.at(spline.advance(0.0, 180));
        assert!(back.position.distance(Vec3::X * 10.0) < 0.3 && back.velocity.x < 0.0, "{back:?}");
    }

    #[test]
    fn points_in_one_place_give_finite_answers() {
        let track = through([Vec3::ONE; 3]);
        let spline = Spline::new(&track).unwrap();
        let sample = spline.at(spline.advance(0.0, 7));
        assert!(sample.position.is_finite() && sample.rotation.is_finite() && sample.acceleration.is_finite());
    }
}
