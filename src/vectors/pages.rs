use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A fixed array in huge pages, where the system has them. Training reads its tables at random, and
/// with small pages spends a quarter of its time on translating addresses.
#[derive(Debug)]
pub(super) struct Pages<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Pages<T> {
    /// An array of `length` values, taken from `values` and then zero.
    pub(super) fn filled(length: usize, values: impl IntoIterator<Item = T>) -> Self {
        let memory = MmapMut::map_anon(length * size_of::<T>()).expect("out of memory");
        // Only speed depends on the advice being taken.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let mut pages = Self(memory, PhantomData);
        pages.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        pages
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
