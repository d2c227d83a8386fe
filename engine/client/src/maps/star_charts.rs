//! Charts and photographs a galaxy in the background.
//!
//! Stars are in no order, so the first of them are a fair sample of all. This keeps charts of ever more of the
//! first stars, and a view reads the smallest that has enough: the work of a frame does not grow with the galaxy.

use std::sync::Arc;

use bevy::math::Vec3;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use starloom_galaxy::{Chart, Generator, Pose};
use starloom_render::Quality;

use super::paint;

/// The stars of the charts that are made at once. Each later one has four times more, and waits until it is needed.
const FIRST_CHARTS: [u32; 3] = [1 << 12, 1 << 14, 1 << 16];

/// What is known of a galaxy. After an edit, the old charts and photograph serve until the new are ready.
#[derive(Default)]
pub struct StarCharts {
    subject: Option<(Arc<Generator>, Quality)>,
    charts: Vec<Chart>,
    /// New charts, and how many of the old to keep before them.
    charting: Option<Task<(usize, Vec<Chart>)>>,
    pub photograph: Option<TextureHandle>,
    photographing: Option<Task<ColorImage>>,
}

/// The stars to draw in a view.
pub struct Sample<'a> {
    pub chart: &'a Chart,
    /// Stars from this index on are left out.
    pub limit: f32,
    /// The fraction of the galaxy's stars that are in the view's square.
    pub share: f32,
}

impl StarCharts {
    pub fn follow(&mut self, context: &Context, generator: &Arc<Generator>, quality: Quality) {
        let is_same = |(known, its): &(Arc<Generator>, Quality)| *its == quality && known.has_same_stars(generator);
        if !self.subject.as_ref().is_some_and(is_same) {
            self.subject = Some((generator.clone(), quality));
            self.chart(generator, 0, FIRST_CHARTS.to_vec());
            let (generator, width) = (generator.clone(), if quality != Quality::Low { 1600 } else { 800 });
            let take = async move { paint::light(&Pose::FACE_ON.photograph(&generator, width)) };
            self.photographing = Some(AsyncComputeTaskPool::get().spawn(take));
        }
        if let Some((kept, charts)) = finished(&mut self.charting) {
            self.charts.truncate(kept);
            self.charts.extend(charts);
        }
        if let Some(picture) = finished(&mut self.photographing) {
            self.photograph = Some(context.load_texture("galaxy", picture, TextureOptions::LINEAR));
        }
    }

    pub fn jobs(&self) -> usize {
        usize::from(self.charting.is_some()) + usize::from(self.photographing.is_some())
    }

    /// About `wanted` of the stars within `reach` of `center`. If the charts have too few, the next one is begun.
    pub fn sample(&mut self, center: Vec3, reach: f32, wanted: usize) -> Option<Sample<'_>> {
        let (generator, last) = (self.subject.as_ref()?.0.clone(), self.charts.last()?);
        let (charted, is_short) = (last.count(), last.count_around(center, reach) < wanted);
        if is_short && charted < generator.count() && self.charting.is_none() {
            self.chart(&generator, self.charts.len(), vec![charted.saturating_mul(4)]);
        }
        sample(&self.charts, center, reach, wanted)
    }

    fn chart(&mut self, generator: &Arc<Generator>, kept: usize, counts: Vec<u32>) {
        let generator = generator.clone();
        let make = async move { (kept, counts.iter().map(|&count| Chart::of_first(&generator, count)).collect()) };
        self.charting = Some(AsyncComputeTaskPool::get().spawn(make));
    }
}

fn sample(charts: &[Chart], center: Vec3, reach: f32, wanted: usize) -> Option<Sample<'_>> {
    let chart = charts.iter().find(|chart| chart.count_around(center, reach) >= wanted).or(charts.last())?;
    let share = chart.count_around(center, reach).max(1) as f32 / chart.count().max(1) as f32;
    Some(Sample { chart, limit: wanted as f32 / share, share })
}

/// What a job has made, once.
pub fn finished<T>(job: &mut Option<Task<T>>) -> Option<T> {
    let made = check_ready(job.as_mut()?)?;
    *job = None;
    Some(made)
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Galaxy;

    use super::*;

    #[test]
    fn a_view_gets_about_the_stars_that_it_wants_and_reads_few_more() {
        let generator = Generator::new(&Galaxy { stars: 100_000_000, ..Galaxy::default() }, [], 1);
        let charts = FIRST_CHARTS.map(|count| Chart::of_first(&generator, count));
        let center = Vec3::new(150.0, 0.0, 0.0);
        for reach in [1000.0, 200.0, 100.0, 60.0] {
            let Sample { chart, limit, .. } = sample(&charts, center, reach, 1000).unwrap();
            let drawn = chart.around(center, reach).filter(|&(index, _)| (index as f32) < limit).count();
            assert!((850..1150).contains(&drawn), "{drawn} within {reach}");
            assert!(chart.around(center, reach).count() < 5000);
        }
    }
}
