//! What only a bug in a writer can get wrong is an internal error, and no module comes of it.

use spirvpasses_module::spirv::Op::{self, *};
use spirvpasses_module::{Builder, Diagnostic, ErrorKind, Operand, Section, Severity, Target};

type Step<'a> = (Op, &'a [u32]);

const INT: u32 = 1;
const FLOAT: u32 = 2;
const SIGNATURE: u32 = 3;
const CALLEE: u32 = 4;
const PARAMETER: u32 = 5;
const ENTRY: u32 = 6;
const NEW: u32 = 7;
const LATER: u32 = 8;

/// Finishes a function from an integer to an integer, whose one block holds `body`.
fn finish(body: &[Step<'_>]) -> Result<Vec<u32>, Diagnostic> {
    let (mut out, word) = (Builder::default(), Operand::LiteralBit32);
    out.push(Section::MemoryModel, MemoryModel, &[word(2), word(2)]);
    out.define(TypeInt, None, &[word(32), word(0)]);
    out.define(TypeFloat, None, &[word(32)]);
    out.define(TypeFunction, None, &[word(INT), word(INT)]);
    while out.id() < LATER {}
    let start: [Step<'_>; 3] =
        [(Function, &[INT, CALLEE, 0, SIGNATURE]), (FunctionParameter, &[INT, PARAMETER]), (Label, &[ENTRY])];
    for &(op, words) in start.iter().chain(body).chain(&[(FunctionEnd, &[][..])]) {
        out.section(Section::FunctionDefinitions).push(op, words, &[]);
    }
    out.finish(&Target::default())
}

#[test]
fn a_malformed_function_is_an_internal_error() {
    let end: Step<'_> = (ReturnValue, &[PARAMETER]);
    let float: Step<'_> = (Undef, &[FLOAT, LATER]);
    assert!(finish(&[(FunctionCall, &[INT, NEW, CALLEE, PARAMETER]), end]).is_ok());
    let bodies: [(&[Step<'_>], &str); 10] = [
        (&[], "has no end"),
        (&[end, end], "outside a block"),
        (&[(Return, &[])], "must return a value"),
        (&[float, (ReturnValue, &[LATER])], "returns another type"),
        (&[(Branch, &[PARAMETER])], "must name blocks"),
        (&[(Not, &[INT, NEW, LATER]), (Undef, &[INT, LATER]), end], "no value that was defined before"),
        (&[(Not, &[PARAMETER, NEW, PARAMETER]), end], "no type"),
        (&[(Phi, &[FLOAT, NEW, PARAMETER, ENTRY]), end], "the result's type"),
        (&[(FunctionCall, &[INT, NEW, CALLEE]), end], "differs from its callee's type"),
        (&[float, (FunctionCall, &[INT, NEW, CALLEE, LATER]), end], "differs from its parameter's type"),
    ];
    for (body, cause) in bodies {
        let fault = finish(body).unwrap_err();
        assert_eq!(fault.severity, Severity::Error(ErrorKind::Internal), "{fault}");
        assert!(fault.message.contains(cause), "{fault}");
    }
}
