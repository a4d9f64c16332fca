//! The functions of Intel's extensions.

use builtins::Number;
use builtins::friendly::PREFIX;
use builtins::opencl::intel::Function;
use builtins::opencl::motion;
use ir::{Type, Value};
use module::Diagnostic;
use module::spirv::{Op, Scope};

use super::{Call, memory};

pub(super) fn rewrite<'c>(call: &Call<'_, 'c>, function: Function) -> Result<Value<'c>, Diagnostic> {
    let arguments = &call.arguments;
    let access = |op: Op, operands: &[Value<'c>]| match call.ty.is_void() {
        true => call.spirv_on(op, call.pointee(0), call.ty, operands),
        false => {
            let ending = builtins::friendly::result_suffix(Number::Signed(call.ty.bits()), call.ty.lanes());
            call.builtin(format!("{PREFIX}{op:?}{ending}"), call.ty.scalar(), call.ty, operands)
        }
    };
    Ok(match function {
        Function::Block { buffer, .. } if arguments[0].ty().is_pointer() => access(buffer, arguments),
        Function::Block { image, .. } => access(image, arguments),
        Function::Prefetch(bytes) => {
            call.spirv(Op::SubgroupBlockPrefetchINTEL, call.ty, &[arguments[0], call.i32(bytes)])
        }
        Function::MediaBlock(op) => {
            let (others, image) = arguments.split_at(arguments.len() - 1);
            access(op, &[image, others].concat())
        }
        Function::SplitBarrier(op, order) => {
            let work_group = call.i32(Scope::Workgroup as u32);
            let scope = arguments.get(1).map_or(work_group, |&given| memory::scope(call, given));
            call.spirv(
                op,
                call.ty,
                &[work_group, scope, call.or(memory::fenced_memories(call), call.i32(order.bits()))],
            )
        }
        Function::Motion => return estimate_motion(call),
    })
}

fn estimate_motion<'c>(call: &Call<'_, 'c>) -> Result<Value<'c>, Diagnostic> {
    let unknown = || {
        Diagnostic::unsupported(format!("{} is no known function of motion estimation", call.signature.name))
    };
    let motion = motion::named(&call.signature.name, call.arguments.len()).ok_or_else(unknown)?;
    let instruction = |name: &str, result: Type<'c>, operands: &[Value<'c>]| {
        call.builtin(format!("{PREFIX}{name}"), call.int(8), result, operands)
    };
    let mut operands = call.arguments.to_vec();
    // The instructions take each image together with the sampler.
    if let Some(position) = operands.iter().position(|operand| operand.ty().name() == "spirv.Sampler") {
        let sampler = operands.remove(position);
        for image in operands.iter_mut().filter(|operand| operand.ty().name() == "spirv.Image") {
            let ty = image.ty();
            let ty =
                call.context.target_extension("spirv.VmeImageINTEL", &ty.parts(), &ty.integer_parameters());
            *image = call.spirv(Op::VmeImageINTEL, ty, &[*image, sampler]);
        }
    }
    let Some(phase) = motion.phase else { return Ok(instruction(motion.form.name, call.ty, &operands)) };
    let own = operands.last_mut().ok_or_else(unknown)?;
    let kind = if own.ty().name().contains("Payload") { "Payload" } else { "Result" };
    let general = call.context.target_extension(&format!("spirv.AvcMce{kind}INTEL"), &[], &[]);
    let gives_payload = call.ty == own.ty();
    *own = instruction(&format!("SubgroupAvc{phase}ConvertToMce{kind}INTEL"), general, &[*own]);
    if !gives_payload {
        return Ok(instruction(motion.form.name, call.ty, &operands));
    }
    let changed = instruction(motion.form.name, general, &operands);
    Ok(instruction(&format!("SubgroupAvcMceConvertTo{phase}{kind}INTEL"), call.ty, &[changed]))
}
