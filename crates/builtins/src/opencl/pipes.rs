//! Pipes, under the unmangled names that clang calls them by, less the leading `__`.

use module::spirv::Op;

use super::Builtin;
use super::groups::SCOPES;

/// Each has the instruction's operands, but for a group's scope, which becomes a prefix of the name.
pub const FUNCTIONS: [(&str, Op); 14] = [
    ("read_pipe_2", Op::ReadPipe),
    ("write_pipe_2", Op::WritePipe),
    ("read_pipe_4", Op::ReservedReadPipe),
    ("write_pipe_4", Op::ReservedWritePipe),
    ("reserve_read_pipe", Op::ReserveReadPipePackets),
    ("reserve_write_pipe", Op::ReserveWritePipePackets),
    ("commit_read_pipe", Op::CommitReadPipe),
    ("commit_write_pipe", Op::CommitWritePipe),
    ("reserve_read_pipe", Op::GroupReserveReadPipePackets),
    ("reserve_write_pipe", Op::GroupReserveWritePipePackets),
    ("commit_read_pipe", Op::GroupCommitReadPipe),
    ("commit_write_pipe", Op::GroupCommitWritePipe),
    ("get_pipe_num_packets", Op::GetNumPipePackets),
    ("get_pipe_max_packets", Op::GetMaxPipePackets),
];

pub(super) fn unmangled(name: &str) -> Option<Builtin> {
    let name = name.strip_suffix("_ro").or(name.strip_suffix("_wo")).unwrap_or(name);
    let scoped = SCOPES.iter().find_map(|&(prefix, scope)| Some((name.strip_prefix(prefix)?, Some(scope))));
    let (stem, scope) = scoped.unwrap_or((name, None));
    // A group's instruction has the later of two rows.
    let mut rows = FUNCTIONS.iter().filter(|row| row.0 == stem);
    rows.nth(scope.is_some().into()).map(|&(_, op)| Builtin::Direct { op, scope })
}
