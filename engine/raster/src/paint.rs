//! Paints one of egui's meshes.

use epaint::{Mesh, Rect, Vertex};
use glam::{Vec2, Vec4, vec2};

use crate::color::{BlendTable, LinearColor, STRIDE, SrgbTables, TABLES};
use crate::triangle::{Clip, Gradient, Triangle};
use crate::{Canvas, Texture};

/// A triangle of more pixels than this is quicker filled through a [`BlendTable`].
const LARGE: f32 = 1000.0;
/// One of more than this is no letter or icon, whose edges should stay as sharp as they can.
const HUGE: f32 = 20_000.0;

impl Canvas<'_> {
    /// Lays the part of `mesh` that is within `clip` over the canvas. Both are in points.
    pub fn paint(&mut self, mesh: &Mesh, texture: &Texture, clip: Rect, pixels_per_point: f32) {
        let pixel =
            |place: f32, first: usize, count| ((place * pixels_per_point).round() as usize).clamp(first, first + count);
        let clip = Clip {
            columns: pixel(clip.min.x, 0, self.width)..pixel(clip.max.x, 0, self.width),
            rows: pixel(clip.min.y, self.top, self.height)..pixel(clip.max.y, self.top, self.height),
        };
        if clip.columns.is_empty() || clip.rows.is_empty() {
            return;
        }
        let tables = &*TABLES;
        for indices in mesh.indices.as_chunks::<3>().0 {
            let [Some(a), Some(b), Some(c)] = indices.map(|index| mesh.vertices.get(index as usize)) else { continue };
            let corners = downward([a, b, c]);
            let triangle = Triangle::new(corners.map(|at| vec2(at.pos.x, at.pos.y) * pixels_per_point));
            if let Some(triangle) = triangle.filter(|triangle| triangle.reaches(&clip.rows)) {
                TrianglePainter { canvas: self, tables, clip: &clip, triangle }.paint(corners, texture);
            }
        }
    }

    fn row(&mut self, row: usize) -> &mut [u32] {
        &mut self.pixels[(row - self.top) * self.width..]
    }
}

fn downward(mut corners: [&Vertex; 3]) -> [&Vertex; 3] {
    for upper in [0, 1, 0] {
        if corners[upper].pos.y > corners[upper + 1].pos.y {
            corners.swap(upper, upper + 1);
        }
    }
    corners
}

/// Paints one triangle.
struct TrianglePainter<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    tables: &'a SrgbTables,
    clip: &'a Clip,
    triangle: Triangle,
}

impl TrianglePainter<'_, '_> {
    /// A pixel's light is its corners' color times its texel's. Mostly one or both are the same all over.
    fn paint(self, corners @ [a, b, c]: [&Vertex; 3], texture: &Texture) {
        let (tables, triangle) = (self.tables, &self.triangle);
        let places = corners.map(|corner| texture.place(corner.uv.x, corner.uv.y));
        let color = || tables.light(a.color.to_array());
        let texel = || tables.light(texture.read(places[0].x as i32, places[0].y as i32));
        let colors = || triangle.spread(corners.map(|corner| Vec4::from(corner.color.to_array().map(f32::from)) + 0.5));
        match (a.color == b.color && a.color == c.color, a.uv == b.uv && a.uv == c.uv) {
            (true, true) => self.fill(color().times(texel())),
            (true, false) => {
                let (color, places) = (color(), triangle.spread(places));
                let stride = self.stride(places.rightward);
                self.shade(stride, |at| texels(tables, texture, &places, at, stride).map(move |it| it.times(color)));
            }
            (false, true) => {
                let (texel, colors) = (texel(), colors());
                self.shade(1, |at| tints(tables, &colors, at).map(move |tint| tint.times(texel)));
            }
            (false, false) => {
                let (colors, places) = (colors(), triangle.spread(places));
                self.shade(1, |at| {
                    let texels = texels(tables, texture, &places, at, 1);
                    tints(tables, &colors, at).zip(texels).map(|(tint, texel)| tint.times(texel))
                });
            }
        }
    }

    /// A large picture that is stretched, as a galaxy is on its map, need not be read for every pixel.
    fn stride(&self, step: Vec2) -> usize {
        let texels_a_pixel = step.abs().max_element() / 256.0;
        if self.triangle.area() > HUGE && texels_a_pixel < 0.4 { STRIDE } else { 1 }
    }

    fn fill(self, light: LinearColor) {
        let tables = self.tables;
        if light.is_opaque() {
            let color = tables.over(light, 0);
            self.change(|_| color);
        } else if self.triangle.area() > LARGE {
            let blend_table = BlendTable::new(tables, light);
            self.change(|pixel| blend_table.over(pixel));
        } else {
            self.change(|pixel| tables.over(light, pixel));
        }
    }

    fn change(self, change: impl Fn(u32) -> u32) {
        let Self { canvas, clip, triangle, .. } = self;
        triangle.for_each_run(clip, |row, columns| {
            canvas.row(row)[columns].iter_mut().for_each(|pixel| *pixel = change(*pixel));
        });
    }

    /// `lights` gives those of every `stride`th pixel of a row, from a column on.
    fn shade<Lights: Iterator<Item = LinearColor>>(self, stride: usize, lights: impl Fn([usize; 2]) -> Lights) {
        let Self { canvas, tables, clip, triangle } = self;
        let lay = |(pixel, light): (&mut u32, LinearColor)| *pixel = tables.over(light, *pixel);
        triangle.for_each_run(clip, |row, columns| {
            let (mut lights, run) = (lights([columns.start, row]), &mut canvas.row(row)[columns]);
            if stride == 1 {
                return run.iter_mut().zip(lights).filter(|&(_, light)| light != LinearColor::NONE).for_each(lay);
            }
            let mut last = lights.next().unwrap_or(LinearColor::NONE);
            for (pixels, next) in run.chunks_mut(STRIDE).zip(lights) {
                if last != LinearColor::NONE || next != LinearColor::NONE {
                    pixels.iter_mut().zip(last.toward(next)).for_each(lay);
                }
                last = next;
            }
        });
    }
}

#[inline]
fn tints(tables: &SrgbTables, colors: &Gradient<Vec4>, at: [usize; 2]) -> impl Iterator<Item = LinearColor> {
    let (mut next, step) = (colors.at(at), colors.rightward);
    std::iter::repeat_with(move || {
        let color = next;
        next += step;
        tables.light(color.to_array().map(|channel| channel as u8))
    })
}

#[inline]
fn texels<'a>(
    tables: &'a SrgbTables,
    texture: &'a Texture,
    places: &Gradient<Vec2>,
    at: [usize; 2],
    stride: usize,
) -> impl Iterator<Item = LinearColor> + use<'a> {
    // Whole numbers, with sixteen bits more for the fraction, are quicker to step along than floats are to convert.
    let [mut next, step] = [places.at(at), places.rightward * stride as f32].map(|it| (it * 65536.0).as_i64vec2());
    std::iter::repeat_with(move || {
        let place = next >> 16_i32;
        next = next.wrapping_add(step);
        tables.light(texture.read(place.x as i32, place.y as i32))
    })
}
