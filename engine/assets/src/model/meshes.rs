//! Turns each primitive into a list of triangles, lines or points, with normals.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::accessors::{Source, each, finite};
use super::json::{self, Int};
use super::materials::Materials;
use super::{Budget, Model, MorphTarget, Primitive, Result, Skinning, Topology};
use super::{damaged, draco, get, place_of, require, too_large};

/// What a graphics card can blend for one primitive.
const MAX_JOINTS: usize = 256;
const MAX_MORPH_TARGETS: usize = 256;

/// Adds each mesh to a model when it is first used.
#[derive(Default)]
pub struct Meshes {
    known: FxHashMap<(Int, bool), Mesh>,
    materials: Materials,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub primitives: Range<usize>,
    pub morph_targets: usize,
}

impl Meshes {
    /// A mesh's joints are read only where a skin moves them.
    pub fn add(&mut self, source: &Source, model: &mut Model, index: Int, is_skinned: bool) -> Result<Mesh> {
        if let Some(mesh) = self.known.get(&(index, is_skinned)) {
            return Ok(mesh.clone());
        }
        let (primitives, first) = (&get(&source.root.meshes, index, "mesh")?.primitives, model.primitives.len());
        let morph_targets = primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        if morph_targets > MAX_MORPH_TARGETS {
            return Err(too_large(format!("has over {MAX_MORPH_TARGETS} morph targets in mesh {}", index.0)));
        }
        for json in primitives.iter().filter(|primitive| primitive.attributes.contains_key("POSITION")) {
            let Some(mut primitive) = Reader::new(source, json)?.read(is_skinned, morph_targets)? else { continue };
            // A line or a point faces no way unless it is told to.
            let is_unlit = primitive.topology != Topology::Triangles && !json.attributes.contains_key("NORMAL");
            primitive.material = self.materials.add(source, model, json.material, is_unlit)?;
            model.primitives.push(primitive);
        }
        let mesh = Mesh { primitives: first..model.primitives.len(), morph_targets };
        self.known.insert((index, is_skinned), mesh.clone());
        Ok(mesh)
    }
}

struct Reader<'a> {
    source: &'a Source<'a>,
    json: &'a json::Primitive,
    draco: Option<draco::Decoded<'a>>,
    vertices: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source<'a>, json: &'a json::Primitive) -> Result<Self> {
        let positions = source.accessor(json.attributes["POSITION"])?;
        let is_plain = positions.buffer_view.is_some() || positions.sparse.is_some();
        let draco = match &json.extensions.draco {
            _ if is_plain => None,
            Some(draco) => Some(draco::Decoded::new(source, draco)?),
            None if source.root.extensions_required.is_empty() => None,
            // Its positions would all be zero, so they must be in some form that is not known here.
            None => {
                let names = source.root.extensions_required.join("`, `");
                let error = damaged(format!("its meshes are stored by an unknown extension, among `{names:.200}`"));
                return Err(error.with_help("export it again uncompressed, or with Draco or meshopt"));
            }
        };
        Ok(Self { source, json, draco, vertices: 0 })
    }

    /// `None` if it draws nothing.
    fn read(mut self, is_skinned: bool, morph_targets: usize) -> Result<Option<Primitive>> {
        let positions = each(&finite(self.floats("POSITION", 3)?, "positions")?, Vec3::from_array);
        self.vertices = positions.len();
        let (topology, indices) = self.indices()?;
        if indices.is_empty() {
            return Ok(None);
        }
        let material =
            self.json.material.map(|index| get(&self.source.root.materials, index, "material")).transpose()?;
        let morph_targets = if self.json.targets.is_empty() { 0 } else { morph_targets };
        let mut primitive = Primitive {
            topology,
            indices,
            positions,
            normals: each(&self.attribute("NORMAL", 3)?, |normal| Vec3::from_array(normal).normalize_or(Vec3::Y)),
            colors: self.colors()?,
            uvs: self.uvs(material)?,
            skinning: if is_skinned { self.skinning()? } else { None },
            morph_targets: (0..morph_targets).map(|target| self.morph_target(target)).collect::<Result<_>>()?,
            material: 0,
        };
        match topology {
            _ if !primitive.normals.is_empty() => {}
            Topology::Triangles => shade_flat(&mut primitive, &self.source.budget)?,
            Topology::Lines | Topology::Points => primitive.normals = vec![Vec3::Y; self.vertices],
        }
        Ok(Some(primitive))
    }

    /// An attribute's numbers, or none if it is not there.
    fn floats(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        let Some(&index) = self.json.attributes.get(name) else { return Ok(Vec::new()) };
        if let Some(draco) = &self.draco
            && let Some(numbers) = draco.floats(name, self.source.accessor(index)?, width, &self.source.budget)?
        {
            return Ok(numbers);
        }
        self.source.floats(index, width, name)
    }

    /// The same, for one that only colors a vertex. Exporters leave NaN in these, at faces that have no area.
    fn attribute(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        let mut numbers = self.floats(name, width)?;
        let is_whole = numbers.is_empty() || numbers.len() == self.vertices * width;
        require(is_whole, || format!("a mesh's {name} does not have one value for each vertex"))?;
        numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
        Ok(numbers)
    }

    fn indices(&self) -> Result<(Topology, Vec<u32>)> {
        let (mode, mut list) = match (&self.draco, self.json.indices) {
            (Some(draco), _) => (None, draco.triangles()),
            (None, Some(index)) => (self.json.mode, self.source.indices(index)?),
            (None, None) => (self.json.mode, (0..self.vertices as u32).collect()),
        };
        let is_in_range = list.iter().all(|&index| (index as usize) < self.vertices);
        require(is_in_range, || "a mesh uses a vertex that is not there".into())?;
        let mode = mode.map_or(4, |Int(mode)| mode);
        // Strips, fans and loops grow up to threefold.
        self.source.budget.spend(list.len(), if matches!(mode, 0 | 1 | 4) { 0 } else { size_of::<[u32; 3]>() })?;
        let (topology, mut list) = match mode {
            0 => (Topology::Points, list),
            1 => (Topology::Lines, list),
            2 | 3 => {
                if mode == 2 {
                    list.extend(list.first().copied());
                }
                (Topology::Lines, list.windows(2).flatten().copied().collect())
            }
            4 => (Topology::Triangles, list),
            5 => {
                // Every other triangle of a strip runs the other way round.
                let triangle = |(at, it): (usize, &[u32])| [it[0], it[1 + at % 2], it[2 - at % 2]];
                (Topology::Triangles, list.windows(3).enumerate().flat_map(triangle).collect())
            }
            6 => (Topology::Triangles, list.windows(2).skip(1).flat_map(|it| [it[0], it[1], list[0]]).collect()),
            _ => return Err(damaged(format!("{mode} is not a mode of drawing"))),
        };
        list.truncate(list.len() - list.len() % topology.corners());
        Ok((topology, list))
    }

    fn colors(&self) -> Result<Vec<Vec4>> {
        let Some(&index) = self.json.attributes.get("COLOR_0") else { return Ok(Vec::new()) };
        Ok(match self.source.accessor(index)?.width() {
            3 => each(&self.attribute("COLOR_0", 3)?, |color| Vec3::from_array(color).extend(1.0)),
            _ => each(&self.attribute("COLOR_0", 4)?, Vec4::from_array),
        })
    }

    fn uvs(&self, material: Option<&json::Material>) -> Result<[Vec<Vec2>; 2]> {
        let mut sets: [Vec<Vec2>; 2] = Default::default();
        for (set, (Int(map), is_optional)) in sets.iter_mut().zip(material.iter().flat_map(|it| it.uv_maps())) {
            match self.attribute(&format!("TEXCOORD_{map}"), 2) {
                Ok(numbers) => *set = each(&numbers, Vec2::from_array),
                Err(_) if is_optional => {}
                Err(error) => return Err(error),
            }
        }
        Ok(sets)
    }

    /// Keeps the four joints that pull hardest on each vertex, and numbers only those that are used.
    fn skinning(&self) -> Result<Option<Skinning>> {
        let mut sets = Vec::new();
        loop {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.attribute(&format!("{name}_{}", sets.len()), 4));
            match (joints?, weights?) {
                (joints, weights) if joints.is_empty() || weights.is_empty() => break,
                set => sets.push(set),
            }
        }
        if sets.is_empty() {
            return Ok(None);
        }
        let mut skinning = Skinning { joints: Vec::new(), indices: Vec::new(), weights: Vec::new() };
        let (mut places, mut pulls) = (FxHashMap::default(), Vec::new());
        for first in (0..self.vertices).map(|vertex| vertex * 4) {
            pulls.clear();
            for (joints, weights) in &sets {
                pulls.extend((first..first + 4).map(|at| (joints[at] as usize, weights[at].clamp(0.0, 65_535.0))));
            }
            pulls.sort_by(|(_, one), (_, other)| other.total_cmp(one));
            pulls[0].1 = pulls[0].1.max(f32::EPSILON);
            let (mut indices, mut weights) = ([0; 4], Vec4::ZERO);
            for (slot, &(joint, weight)) in pulls[..4].iter().enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
                indices[slot] = place_of(&mut places, &mut skinning.joints, joint, || Ok(joint))? as u16;
                weights[slot] = weight;
            }
            if skinning.joints.len() > MAX_JOINTS {
                return Err(too_large(format!("has a mesh that over {MAX_JOINTS} joints move")));
            }
            skinning.indices.push(indices);
            skinning.weights.push(weights / weights.element_sum());
        }
        Ok(Some(skinning))
    }

    fn morph_target(&self, target: usize) -> Result<MorphTarget> {
        let offsets = |name: &str| {
            let Some(&index) = self.json.targets.get(target).and_then(|target| target.get(name)) else {
                self.source.budget.spend(self.vertices, size_of::<Vec3>())?;
                return Ok(vec![Vec3::ZERO; self.vertices]);
            };
            let offset = |offset| Some(Vec3::from_array(offset)).filter(|it| it.is_finite()).unwrap_or_default();
            let offsets = each(&self.source.floats(index, 3, "a morph target")?, offset);
            require(offsets.len() == self.vertices, || {
                "a morph target does not have one value for each vertex".into()
            })?;
            Ok(offsets)
        };
        Ok(MorphTarget { positions: offsets("POSITION")?, normals: offsets("NORMAL")? })
    }
}

/// Gives each triangle its own three vertices, which face as it does.
fn shade_flat(primitive: &mut Primitive, budget: &Budget) -> Result<()> {
    fn unshare<T: Copy>(values: &mut Vec<T>, indices: &[u32], budget: &Budget) -> Result<()> {
        if !values.is_empty() {
            budget.spend(indices.len(), size_of::<T>())?;
            *values = indices.iter().map(|&index| values[index as usize]).collect();
        }
        Ok(())
    }
    let normals = |positions: &[Vec3]| {
        budget.spend(positions.len(), size_of::<Vec3>())?;
        Ok(each(positions, |[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3]).into_flattened())
    };
    let Primitive { indices, positions, colors, uvs, skinning, .. } = primitive;
    unshare(positions, indices, budget)?;
    unshare(colors, indices, budget)?;
    uvs.iter_mut().try_for_each(|set| unshare(set, indices, budget))?;
    if let Some(skinning) = skinning {
        unshare(&mut skinning.indices, indices, budget)?;
        unshare(&mut skinning.weights, indices, budget)?;
    }
    primitive.normals = normals(positions)?;
    for target in &mut primitive.morph_targets {
        unshare(&mut target.positions, indices, budget)?;
        let moved: Vec<_> =
            positions.iter().zip(&target.positions).map(|(position, offset)| position + offset).collect();
        target.normals = normals(&moved)?;
        target.normals.iter_mut().zip(&primitive.normals).for_each(|(normal, at_rest)| *normal -= at_rest);
    }
    *indices = (0..indices.len() as u32).collect();
    Ok(())
}
