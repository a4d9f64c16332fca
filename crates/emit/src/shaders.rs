//! A module for Vulkan: its functions and entry points. `body::shader` writes their instructions.

use builtins::friendly::Friendly;
use interface::Interface;
use ir::{Function, Instruction};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{AddressingModel, ExecutionMode, ExecutionModel, FunctionControl, MemoryModel, Op};
use module::table::Class;
use module::{Code, Error, Id, Section};
use options::DebugOptions;
use passes::analysis::Callee;
use passes::analysis::dependencies::post_order;
use passes::place_of_global;
use rustc_hash::FxHashMap;

use crate::entry_points::Reach;
use crate::pointees::Pointees;
use crate::signatures::Summary;
use crate::vulkan::{Resources, plan};
use crate::{Emitter, Result, Typed, body};

impl<'c> Emitter<'c> {
    /// Writes a module for Vulkan.
    pub(crate) fn shaders(&mut self, debug: DebugOptions) -> Result<Interface, Error> {
        // Scopes, semantics and reflection all want an OpConstant.
        let int = self.module.context().int(32);
        let zero = Typed { id: self.literal_zero(int)?, ty: self.ty(int)? };
        self.constants.insert(int.zero(), zero);
        let (mut functions, synchronizes) = (self.module.functions(), self.synchronizes());
        functions.retain(|function| !function.is_declaration());
        let model = if synchronizes { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        self.out.push(
            Section::MemoryModel,
            Op::MemoryModel,
            &[AddressingModel::PhysicalStorageBuffer64.into(), model.into()],
        );
        let mut resources = Resources::new(plan::plan(self)?, synchronizes);
        self.begin_debug_info(debug);
        for &function in &functions {
            self.declare_shader_function(function).map_err(|fault| fault.at(place_of_global(*function)))?;
        }
        let summaries = self.shader_functions(&functions, &mut resources)?;
        let (mut reach, mut ids) = (Reach::new(&summaries), Vec::new());
        for (position, kernel) in functions.into_iter().filter(|function| function.is_kernel()).enumerate() {
            ids.push(self.functions[&kernel].id);
            let variables = reach.of(kernel).inputs;
            self.shader_entry_point(ids[position], position, variables, &mut resources)
                .map_err(|fault| fault.at(place_of_global(*kernel)))?;
        }
        self.finish_debug_info();
        resources.plan.interface.reflect(&mut self.out, &ids);
        Ok(resources.plan.interface)
    }

    /// Without atomics and barriers there is nothing to order, and the module needs no memory model of Vulkan's.
    fn synchronizes(&self) -> bool {
        self.module.functions().into_iter().any(|function| match self.analyses.callees.of(function) {
            Callee::Friendly(Friendly::Core { form, .. }, _) => {
                matches!(form.row.class, Class::Atomic | Class::Barrier)
            }
            _ => false,
        })
    }

    /// An entry point has no parameters.
    fn declare_shader_function(&mut self, function: Function<'c>) -> Result<()> {
        if !function.is_kernel() {
            return self.declare(function, &Pointees::default()).map(drop);
        }
        if !function.signature().result().is_void() {
            return Err(module::Diagnostic::unsupported("a kernel must return void"));
        }
        let types = [self.ty(function.signature().result())?].into();
        let declared = crate::signatures::Declared { id: self.out.id(), types, shapes: [].into() };
        self.functions.insert(function, declared);
        Ok(())
    }

    /// Works from callers to callees, so that each function knows how deep in conditions it is called.
    fn shader_functions(
        &mut self,
        functions: &[Function<'c>],
        resources: &mut Resources<'c>,
    ) -> Result<FxHashMap<Function<'c>, Summary<'c>>, Error> {
        let callees = |caller: Function<'c>| {
            caller
                .instructions()
                .filter_map(Instruction::callee)
                .filter(|own| !own.is_declaration())
                .collect()
        };
        let (mut summaries, mut faults) = (FxHashMap::default(), Vec::new());
        for function in post_order(functions, callees).into_iter().rev() {
            match self.shader_function(function, resources) {
                Ok(summary) => _ = summaries.insert(function, summary),
                Err(_) if faults.len() >= passes::MOST_FAULTS => break,
                Err(fault) => faults.push(fault.at(place_of_global(*function))),
            }
        }
        Error::from_all(faults).map(|()| summaries)
    }

    fn shader_function(
        &mut self,
        function: Function<'c>,
        resources: &mut Resources<'c>,
    ) -> Result<Summary<'c>> {
        self.note_origin(function.value(), 0);
        let (declared, mut code, mut parameters) =
            (self.functions[&function].clone(), Code::default(), ir::ValueMap::default());
        let signature = self.out.intern(
            Op::TypeFunction,
            None,
            &declared.types.iter().map(|&ty| IdRef(ty)).collect::<Vec<_>>(),
        );
        code.push(
            Op::Function,
            &[declared.types[0], declared.id],
            &[FunctionControl::NONE.into(), IdRef(signature)],
        );
        self.name(declared.id, &function.name());
        for (parameter, &ty) in function.parameters().zip(&declared.types[1..]) {
            let id = self.out.id();
            code.push(Op::FunctionParameter, &[ty, id], &[]);
            parameters.insert(parameter, Typed { id, ty });
        }
        let summary = body::shader::write(self, resources, &mut code, function, parameters)?;
        code.push(Op::FunctionEnd, &[], &[]);
        self.out.section(Section::FunctionDefinitions).append(&code);
        Ok(summary)
    }

    /// `variables` are those that the kernel reaches.
    fn shader_entry_point(
        &mut self,
        id: Id,
        position: usize,
        variables: Vec<Id>,
        resources: &mut Resources<'c>,
    ) -> Result<()> {
        let local_bytes = variables.iter().filter_map(|variable| resources.local_bytes.get(variable)).sum();
        self.check_limit("the kernel's local memory in bytes", local_bytes, |limits| {
            limits.local_memory_bytes
        })
        .map_err(|fault| fault.with_help("use less local memory"))?;
        let interface = &resources.plan.interface;
        let kernel = &interface.kernels[position];
        self.out.entry_point(ExecutionModel::GLCompute, id, kernel.name.clone(), variables, Vec::new());
        let mut mode = |mode: ExecutionMode, words: &[u32]| {
            let operands =
                [IdRef(id), mode.into()].into_iter().chain(words.iter().copied().map(LiteralBit32));
            self.out.push(Section::ExecutionModes, Op::ExecutionMode, &operands.collect::<Vec<_>>());
        };
        if let (None, Some(size)) = (interface.work_group_size_ids, kernel.required_work_group_size) {
            mode(ExecutionMode::LocalSize, &size);
        }
        let controls = self.target.device.as_ref().map(|device| device.float_controls).unwrap_or_default();
        let modes = [
            (ExecutionMode::SignedZeroInfNanPreserve, controls.special_values),
            (ExecutionMode::RoundingModeRTE, controls.round_to_even),
            (ExecutionMode::DenormPreserve, controls.subnormals),
        ];
        for bits in [16, 32, 64]
            .into_iter()
            .filter(|&bits| self.types.contains_key(&self.module.context().float(bits)))
        {
            modes.iter().filter(|row| row.1 & bits != 0).for_each(|row| mode(row.0, &[bits]));
        }
        resources.work_group_size(self).map(drop)
    }
}
