//! Work-group and sub-group functions.

use builtins::opencl::groups::{Group, booleans};
use ir::Value;
use module::spirv::Op;

use super::Call;

pub(super) fn rewrite<'c>(call: &Call<'_, 'c>, group: Group) -> Value<'c> {
    let op = group.ops.pick(call.number(0));
    let (takes_bool, gives_bool) = booleans(op);
    let mut values = call.arguments.to_vec();
    if takes_bool {
        values[0] = call.is_not_zero(values[0]);
    }
    if op == Op::GroupBroadcast && values.len() > 2 {
        let local_id = values.split_off(1);
        values.push(call.compose(local_id[0].ty().vector(local_id.len() as u32), &local_id));
    }
    let operation = group.operation.map(|operation| call.i32(operation as u32));
    let operands = [&[call.i32(group.scope as u32)], operation.as_slice(), &values].concat();
    match gives_bool {
        true => call.zext_or_trunc(call.spirv(op, call.int(1), &operands), call.ty),
        false => call.spirv(op, call.ty, &operands),
    }
}
