//! The types and constants that cases are made of, and the module that holds one case.

use std::collections::HashMap;

use spirvpasses_module::grammar::{Form, OPENCL_STD};
use spirvpasses_module::spirv::{Op, OpenclStd100Op as Std};
use spirvpasses_module::{Builder, Id, Module, Operand, Section};

/// `4*f32` is a vector, `5^i32` a pointer in storage class 5, `{i32` a struct of two, and `[i32` an array of two.
#[rustfmt::skip]
pub const TYPES: [&str; 50] = [
    "i32", "f32", "bool", "i64", "i16", "i8", "f16", "f64", "bf16", "void",
    "4*i32", "4*f32", "4*bool", "2*i32", "2*f32", "3*f32", "8*f32", "4*i8", "4*i16", "4*i64", "4*f64", "2*bool",
    "5^i32", "5^f32", "5^i8", "5^f16", "5^i64", "5^4*f32", "5^4*i32", "5^{i32",
    "4^i32", "7^i32", "8^i32", "8^i8", "0^i8", "0^i32", "8^event", "8^device_event",
    "{i32", "[i32", "image", "volume", "multisampled", "sampler", "sampled", "event", "device_event", "pipe",
    "queue", "reservation",
];
/// Of 32 bits. They are scopes, semantics, sizes and indices, right and wrong.
pub const CONSTANTS: [u32; 9] = [2, 3, 0, 1, 4, 7, 0x10, 0x12, 0x40];
/// Types that few instructions take.
pub const RARE_TYPES: [&str; 5] = ["pipe_to_write", "barrier", "matrix_a", "matrix_b", "matrix_c"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A parameter of that type.
    Value(&'static str),
    Constant(u32),
    Literal(u32),
    Type(&'static str),
    Function,
}

/// One instruction.
#[derive(Clone)]
pub struct Case {
    pub form: &'static Form,
    pub extended: Option<Std>,
    pub result: &'static str,
    pub operands: Vec<Word>,
}

#[derive(Default)]
pub struct Writer {
    pub out: Builder,
    known: HashMap<&'static str, Id>,
}

fn literals(words: &[u32]) -> Vec<Operand> {
    words.iter().map(|&word| Operand::LiteralBit32(word)).collect()
}

impl Writer {
    fn constant(&mut self, value: u32) -> Id {
        let ty = self.ty("i32");
        self.out.intern(Op::Constant, Some(ty), &literals(&[value]))
    }

    pub fn ty(&mut self, name: &'static str) -> Id {
        if let Some(&id) = self.known.get(name) {
            return id;
        }
        let mut image = |dim, multisampled| vec![self.ty("void"), dim, 0, 0, multisampled, 0, 0, 0];
        let number = |digits: &str| digits.parse::<u32>().unwrap();
        let (op, words) = match name {
            "void" => (Op::TypeVoid, vec![]),
            "bool" => (Op::TypeBool, vec![]),
            "bf16" => (Op::TypeFloat, vec![16, 0]),
            "image" => (Op::TypeImage, image(1, 0)),
            "volume" => (Op::TypeImage, image(2, 0)),
            "multisampled" => (Op::TypeImage, image(1, 1)),
            "sampler" => (Op::TypeSampler, vec![]),
            "sampled" => (Op::TypeSampledImage, vec![self.ty("image")]),
            "event" => (Op::TypeEvent, vec![]),
            "device_event" => (Op::TypeDeviceEvent, vec![]),
            "pipe" => (Op::TypePipe, vec![0]),
            "pipe_to_write" => (Op::TypePipe, vec![1]),
            "queue" => (Op::TypeQueue, vec![]),
            "reservation" => (Op::TypeReserveId, vec![]),
            "barrier" => (Op::TypeNamedBarrier, vec![]),
            _ if let Some(role) = name.strip_prefix("matrix_") => {
                let parameters =
                    [3, 8, 8, u32::from(role.as_bytes()[0] - b'a')].map(|value| self.constant(value));
                (Op::TypeCooperativeMatrixKHR, [&[self.ty("f32")], &parameters[..]].concat())
            }
            _ if let Some((class, pointee)) = name.split_once('^') => {
                (Op::TypePointer, vec![number(class), self.ty(pointee)])
            }
            _ if let Some((count, lane)) = name.split_once('*') => {
                (Op::TypeVector, vec![self.ty(lane), number(count)])
            }
            _ => match name.split_at(1) {
                ("{", member) => (Op::TypeStruct, vec![self.ty(member); 2]),
                ("[", element) => (Op::TypeArray, vec![self.ty(element), self.constant(2)]),
                ("i", bits) => (Op::TypeInt, vec![number(bits), 0]),
                (_, bits) => (Op::TypeFloat, vec![number(bits)]),
            },
        };
        let id = self.out.intern(op, None, &literals(&words));
        self.known.insert(name, id);
        id
    }

    /// Writes a function of one block. `body` is given the ids of its parameters, and says what it holds.
    fn function(&mut self, parameters: &[Id], body: impl FnOnce(&mut Builder, &[Id])) -> Id {
        let void = self.ty("void");
        let ty = self.out.intern(Op::TypeFunction, None, &literals(&[&[void], parameters].concat()));
        let ids: Vec<_> = (0..parameters.len() + 2).map(|_| self.out.id()).collect();
        let code = self.out.section(Section::FunctionDefinitions);
        code.push(Op::Function, &[void, ids[0], 0, ty], &[]);
        parameters
            .iter()
            .zip(&ids[2..])
            .for_each(|(&ty, &id)| code.push(Op::FunctionParameter, &[ty, id], &[]));
        code.push(Op::Label, &[ids[1]], &[]);
        body(&mut self.out, &ids[2..]);
        self.out.push(Section::FunctionDefinitions, Op::Return, &[]);
        self.out.push(Section::FunctionDefinitions, Op::FunctionEnd, &[]);
        ids[0]
    }
}

impl Case {
    pub fn name(&self) -> String {
        self.extended.map_or(self.form.name.into(), |function| format!("{function:?}"))
    }

    /// A library without its capabilities.
    pub fn module(&self) -> Module {
        Self::together(&[self])
    }

    /// Likewise, with a function for each case.
    pub fn together(cases: &[&Self]) -> Module {
        let mut writer = Writer::default();
        // Physical64 and OpenCL.
        writer.out.push(Section::MemoryModel, Op::MemoryModel, &literals(&[2, 2]));
        cases.iter().for_each(|case| case.write(&mut writer));
        writer.out.draft().unwrap()
    }

    fn write(&self, writer: &mut Writer) {
        let (mut words, mut parameters, mut places) = (Vec::new(), Vec::new(), Vec::new());
        if self.form.has_type {
            words.extend([writer.ty(self.result), writer.out.id()]);
        }
        words.extend(
            self.extended.into_iter().flat_map(|function| [writer.out.import(OPENCL_STD), function as u32]),
        );
        for &operand in &self.operands {
            let word = match operand {
                Word::Value(ty) => {
                    parameters.push(writer.ty(ty));
                    places.push(words.len());
                    0
                }
                Word::Constant(value) => writer.constant(value),
                Word::Literal(word) => word,
                Word::Type(ty) => writer.ty(ty),
                Word::Function => {
                    let block = writer.ty("8^i8");
                    writer.function(&[block], |_, _| {})
                }
            };
            words.push(word);
        }
        writer.function(&parameters, |out, ids| {
            places.iter().zip(ids).for_each(|(&place, &id)| words[place] = id);
            out.section(Section::FunctionDefinitions).push(self.form.opcode, &words, &[]);
        });
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {}{:?}", self.result, self.name(), self.operands)
    }
}
