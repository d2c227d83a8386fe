//! Gets numbers out of a model's buffers, however they are stored.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use super::json::{Accessor, Buffer, Int, Root, Sparse};
use super::{Budget, Result, container, damaged, get, meshopt, require};

/// Gives the file that a URI names.
pub type Open<'a> = &'a dyn Fn(&str) -> Option<Arc<[u8]>>;

/// A model's JSON and its bytes.
pub struct Source<'a> {
    pub root: &'a Root,
    pub budget: Budget,
    open: Open<'a>,
    binary: Option<&'a [u8]>,
    /// For each buffer, the bytes that its URI gives.
    files: Vec<Option<Arc<[u8]>>>,
    /// For each view, what meshopt made of it once it was needed.
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn of(Int(code): Int) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Takes whole numbers to the range from -1 to 1.
    pub fn normalize(self, numbers: &mut [f32]) {
        let max = match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 | Self::F32 => return,
        };
        numbers.iter_mut().for_each(|number| *number = (*number / max).max(-1.0));
    }

    fn floats(self, bytes: &[u8]) -> Vec<f32> {
        match self {
            Self::I8 => each(bytes, |it| i8::from_le_bytes(it).into()),
            Self::U8 => each(bytes, |it| u8::from_le_bytes(it).into()),
            Self::I16 => each(bytes, |it| i16::from_le_bytes(it).into()),
            Self::U16 => each(bytes, |it| u16::from_le_bytes(it).into()),
            Self::U32 => each(bytes, |it| u32::from_le_bytes(it) as f32),
            Self::F32 => each(bytes, f32::from_le_bytes),
        }
    }

    fn indices(self, bytes: &[u8]) -> Option<Vec<u32>> {
        match self {
            Self::U8 => Some(each(bytes, |it| u8::from_le_bytes(it).into())),
            Self::U16 => Some(each(bytes, |it| u16::from_le_bytes(it).into())),
            Self::U32 => Some(each(bytes, u32::from_le_bytes)),
            _ => None,
        }
    }
}

/// Makes one value of each `N` items.
pub fn each<const N: usize, A: Copy, B>(items: &[A], make: impl Fn([A; N]) -> B) -> Vec<B> {
    items.as_chunks().0.iter().map(|&chunk| make(chunk)).collect()
}

impl Accessor {
    /// How many numbers make one of its values. The small matrices are used by nothing.
    pub fn width(&self) -> usize {
        match self.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 0,
        }
    }
}

impl<'a> Source<'a> {
    pub fn new(root: &'a Root, binary: Option<&'a [u8]>, open: Open<'a>) -> Result<Self> {
        let decompressed = vec![OnceCell::new(); root.buffer_views.len()];
        let mut source = Self { root, budget: Budget::new(), open, binary, files: Vec::new(), decompressed };
        let file = |buffer: &Buffer| match &buffer.uri {
            Some(uri) if !buffer.is_fallback() => source.file(uri),
            _ => Ok(None),
        };
        source.files = root.buffers.iter().map(file).collect::<Result<_>>()?;
        Ok(source)
    }

    /// What a URI holds or names.
    pub fn file(&self, uri: &str) -> Result<Option<Arc<[u8]>>> {
        Ok(if container::is_embedded(uri) { Some(container::embedded(uri)?.into()) } else { (self.open)(uri) })
    }

    pub fn accessor(&self, index: Int) -> Result<&'a Accessor> {
        get(&self.root.accessors, index, "accessor")
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: Int) -> Result<&[u8]> {
        let view = get(&self.root.buffer_views, index, "buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.range(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(bytes) = self.decompressed[index.0].get() {
            return Ok(bytes);
        }
        self.budget.spend(packed.count.0, packed.byte_stride.0)?;
        let bytes = meshopt::decode(packed, self.range(packed.buffer, packed.byte_offset, packed.byte_length)?)
            .ok_or_else(|| damaged(format!("the meshopt data of buffer view {} is damaged", index.0)))?;
        Ok(self.decompressed[index.0].get_or_init(|| bytes))
    }

    fn range(&self, buffer: Int, Int(offset): Int, Int(length): Int) -> Result<&[u8]> {
        let declared = get(&self.root.buffers, buffer, "buffer")?;
        let bytes = if declared.uri.is_some() { self.files[buffer.0].as_deref() } else { self.binary };
        let bytes = bytes.and_then(|bytes| bytes.get(..declared.byte_length.0));
        let bytes = bytes.ok_or_else(|| damaged(format!("buffer {} is missing or cut off", buffer.0)))?;
        let range = bytes.get(offset..).and_then(|rest| rest.get(..length));
        range.ok_or_else(|| damaged(format!("a view is past the end of buffer {}", buffer.0)))
    }

    /// An accessor's numbers in a row, `width` to a value. They may be NaN or infinite.
    pub fn floats(&self, index: Int, width: usize, role: &str) -> Result<Vec<f32>> {
        let (component, bytes) = self.packed(index, width, role)?;
        let mut numbers = component.floats(&bytes);
        if self.accessor(index)?.normalized {
            component.normalize(&mut numbers);
        }
        Ok(numbers)
    }

    /// The same, for numbers that decide where something is.
    pub fn finite_floats(&self, index: Int, width: usize, role: &str) -> Result<Vec<f32>> {
        finite(self.floats(index, width, role)?, role)
    }

    pub fn indices(&self, index: Int) -> Result<Vec<u32>> {
        let (component, bytes) = self.packed(index, 1, "indices")?;
        component.indices(&bytes).ok_or_else(|| damaged(format!("accessor {} has the wrong type for indices", index.0)))
    }

    /// An accessor's values, with no gaps between them and with its sparse ones put in.
    fn packed(&self, index: Int, width: usize, role: &str) -> Result<(Component, Cow<'_, [u8]>)> {
        let accessor = self.accessor(index)?;
        require(accessor.width() == width, || format!("accessor {} has the wrong type for {role}", index.0))?;
        let component = Component::of(accessor.component_type)?;
        let (count, size) = (accessor.count.0, width * component.size());
        self.budget.spend(count, width * size_of::<f32>())?;
        let past_end = || damaged(format!("accessor {} is past the end of its data", index.0));
        let mut bytes = match accessor.buffer_view {
            Some(view) => self.values(view, accessor.byte_offset, count, size)?.ok_or_else(past_end)?,
            None => vec![0; count * size].into(),
        };
        if let Some(sparse) = &accessor.sparse {
            require(sparse.count.0 <= count, || format!("accessor {} has too many sparse values", index.0))?;
            self.substitute(sparse, bytes.to_mut(), size)?.ok_or_else(past_end)?;
        }
        Ok((component, bytes))
    }

    /// `count` values of `size` bytes, unless the view is too short.
    fn values(&self, view: Int, Int(offset): Int, count: usize, size: usize) -> Result<Option<Cow<'_, [u8]>>> {
        let bytes = self.view(view)?;
        let stride = self.root.buffer_views[view.0].byte_stride.0.max(size);
        let length = count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = bytes.get(offset..).and_then(|rest| rest.get(..length)) else { return Ok(None) };
        if stride == size {
            return Ok(Some(bytes.into()));
        }
        let mut packed = Vec::with_capacity(count * size);
        bytes.chunks(stride).for_each(|value| packed.extend_from_slice(&value[..size]));
        Ok(Some(packed.into()))
    }

    /// Puts a sparse accessor's values in, unless one of them is out of range.
    fn substitute(&self, sparse: &Sparse, bytes: &mut [u8], size: usize) -> Result<Option<()>> {
        let Sparse { count: Int(count), indices, values } = sparse;
        let component = Component::of(indices.component_type)?;
        let indices = self.values(indices.buffer_view, indices.byte_offset, *count, component.size())?;
        let values = self.values(values.buffer_view, values.byte_offset, *count, size)?;
        Ok(indices.zip(values).and_then(|(indices, values)| {
            component.indices(&indices)?.iter().zip(values.chunks(size)).try_for_each(|(&index, value)| {
                bytes.chunks_mut(size).nth(index as usize).map(|old| old.copy_from_slice(value))
            })
        }))
    }
}

pub fn finite(numbers: Vec<f32>, role: &str) -> Result<Vec<f32>> {
    require(numbers.iter().all(|number| number.is_finite()), || format!("there is NaN or infinity among its {role}"))?;
    Ok(numbers)
}
