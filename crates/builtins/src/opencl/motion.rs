//! cl_intel_device_side_avc_motion_estimation, whose functions nearly all have their instruction's name.

use module::Opcode;
use module::grammar::Form;
use module::spirv::Op;

const PREFIX: &str = "intel_sub_group_avc_";
/// The one function that is also declared without `avc`.
const WINDOW_SIZE: &str = "intel_sub_group_ime_ref_window_size";

/// Where the instruction's name differs from the function's.
const RESPELLED: [(&str, &str); 3] = [
    ("get_best_inter_distortion", "get_best_inter_distortions"),
    ("get_inter_minor_shapes", "get_inter_minor_shape"),
    ("set_skc_bilinear_filter_enable", "set_bilinear_filter_enable"),
];

/// Overloads that are instructions of their own: part of the name, the number of arguments, and what replaces it.
const BY_COUNT: [(&str, usize, &str); 5] = [
    ("multi_reference", 5, "multi_reference_interlaced"),
    ("configure_ipe", 8, "configure_ipe_luma"),
    ("configure_ipe", 11, "configure_ipe_luma_chroma"),
    ("get_streamout", 2, "get_streamout_single_reference"),
    ("get_streamout", 3, "get_streamout_dual_reference"),
];

/// What a function computes.
pub struct Motion {
    pub form: &'static Form,
    /// For a function that exists only for the general (MCE) payload or result: its own phase, such as `Ime`.
    /// The last argument is converted from that phase, and a payload that is returned, back to it.
    pub phase: Option<&'static str>,
}

pub(super) fn is_function(name: &str) -> bool {
    name.starts_with(PREFIX) || name == WINDOW_SIZE
}

pub fn named(name: &str, argument_count: usize) -> Option<Motion> {
    let mut name = name.strip_prefix(PREFIX).or_else(|| name.strip_prefix("intel_sub_group_"))?.to_owned();
    let overloads = BY_COUNT.iter().filter(|row| row.1 == argument_count).map(|row| (row.0, row.2));
    for (old, new) in RESPELLED.into_iter().chain(overloads) {
        name = name.replace(old, new);
    }
    if let Some(form) = instruction(&name) {
        return Some(Motion { form, phase: None });
    }
    let (phase, rest) = name.split_once('_')?;
    let phase = ["Ime", "Ref", "Sic"].into_iter().find(|known| known.eq_ignore_ascii_case(phase))?;
    Some(Motion { form: instruction(&format!("mce_{rest}"))?, phase: Some(phase) })
}

fn instruction(words: &str) -> Option<&'static Form> {
    let wanted = format!("SubgroupAvc{}INTEL", words.replace('_', ""));
    let opcodes = Op::SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL as u16
        ..=Op::SubgroupAvcSicGetInterRawSadsINTEL as u16;
    opcodes.filter_map(|number| Opcode(number).form()).find(|form| form.name.eq_ignore_ascii_case(&wanted))
}
