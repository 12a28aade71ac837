//! Large buffers that are quick to fill.

const HUGE_PAGE: usize = 2 << 20;

/// As `Vec::with_capacity`, asking for huge pages. Faulting in small ones takes a fifth of the
/// time to solve a large maze, and half of the time to compare a large answer.
pub fn roomy<T>(capacity: usize) -> Vec<T> {
    let mut buffer = Vec::<T>::with_capacity(capacity);
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = (capacity * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside the buffer, and this advice changes neither contents nor access.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
    buffer
}
