//! A buffer that direct I/O accepts.

use crate::model::Bytes;
use crate::os::ALIGNMENT;
use aligned_vec::{AVec, ConstAlign};

pub type Block = AVec<u8, ConstAlign<ALIGNMENT>>;

pub fn block_of(size: Bytes) -> Block {
    AVec::from_iter(ALIGNMENT, std::iter::repeat_n(0, size.0 as usize))
}
