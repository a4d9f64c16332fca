//! The bytes in which OpenCL's queries are answered.

/// A C string.
pub(crate) fn of_text(text: &str) -> Vec<u8> {
    text.bytes().filter(|&byte| byte != 0).chain([0]).collect()
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// An array of `size_t`, or of handles.
pub(crate) fn of_sizes(sizes: impl IntoIterator<Item = usize>) -> Vec<u8> {
    sizes.into_iter().flat_map(usize::to_ne_bytes).collect()
}

pub(crate) fn sizes(bytes: &[u8]) -> Vec<usize> {
    bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect()
}

const NAME_BYTES: usize = opencl_sys::CL_NAME_VERSION_MAX_NAME_SIZE;
const VERSION_BYTES: usize = size_of::<opencl_sys::cl_version>();

/// A `cl_name_version`.
pub(crate) fn of_versioned_name(name: &str, major: u32, minor: u32) -> Vec<u8> {
    let mut bytes = opencl_sys::make_version(major, minor, 0).to_ne_bytes().to_vec();
    bytes.extend(name.bytes());
    bytes.resize(VERSION_BYTES + NAME_BYTES, 0);
    bytes
}

/// The name and the major version of each `cl_name_version` in an array.
pub(crate) fn versioned_names(bytes: &[u8]) -> impl Iterator<Item = (String, u32)> {
    let parts = bytes.chunks_exact(VERSION_BYTES + NAME_BYTES).filter_map(<[u8]>::split_first_chunk);
    parts.map(|(version, name)| (text(name), opencl_sys::version_major(u32::from_ne_bytes(*version))))
}
