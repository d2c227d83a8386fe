//! A long list, of which two builds can share the parts that are equal.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const CHUNK: usize = 256;

#[derive(Debug)]
pub struct ChunkedVec<T>(Vec<Arc<[T]>>);

impl<T> ChunkedVec<T> {
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * CHUNK + last.len())
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|chunk| chunk.iter())
    }

    /// The items from the first for which `has_begun` holds, as it must for all after that one.
    pub fn iter_from(&self, has_begun: impl Fn(&T) -> bool) -> impl Iterator<Item = &T> {
        let first = self.0.partition_point(|chunk| !chunk.last().is_some_and(&has_begun));
        self.0[first..].iter().flat_map(|chunk| chunk.iter()).skip_while(move |item| !has_begun(item))
    }

    /// The items that are held apart from `other`'s, with their places.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, &'a T)> {
        let is_shared = |place: usize, chunk| other.0.get(place).is_some_and(|theirs| Arc::ptr_eq(chunk, theirs));
        let own = self.0.iter().enumerate().filter(move |(place, chunk)| !is_shared(*place, chunk));
        own.flat_map(|(place, chunk)| (place * CHUNK..).zip(chunk.iter()))
    }

    /// The memory that is held apart from `other`'s, without what the items point to.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        size_of_val(self.0.as_slice()) + self.unshared(other).count() * size_of::<T>()
    }

    pub fn share_with(&mut self, earlier: &Self)
    where
        T: PartialEq,
    {
        self.0.iter_mut().zip(&earlier.0).for_each(|(own, earlier)| share(own, earlier));
    }
}

/// Frees `own` in favor of `earlier`, if they are equal.
pub fn share<T: PartialEq + ?Sized>(own: &mut Arc<T>, earlier: &Arc<T>) {
    if !Arc::ptr_eq(own, earlier) && own == earlier {
        *own = earlier.clone();
    }
}

impl<T> Clone for ChunkedVec<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for ChunkedVec<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<Vec<T>> for ChunkedVec<T> {
    fn from(items: Vec<T>) -> Self {
        let (chunks, mut items) = (items.len().div_ceil(CHUNK), items.into_iter());
        Self((0..chunks).map(|_| items.by_ref().take(CHUNK).collect()).collect())
    }
}

impl<T> Index<usize> for ChunkedVec<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index / CHUNK][index % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for ChunkedVec<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.0[index / CHUNK])[index % CHUNK]
    }
}
