//! The last check, and the way from what LLVM's verifier finds back to the instruction at fault.

use module::Diagnostic;

use crate::Result;
use crate::functions::Functions;
use crate::report::fault;
use crate::survey::Survey;
use crate::values::Values;

pub(crate) struct Verifier<'l, 'a> {
    pub(crate) survey: &'a Survey<'a>,
    pub(crate) output: ir::Module<'a>,
    pub(crate) functions: &'l Functions<'a>,
    pub(crate) values: &'l Values<'a>,
}

impl Verifier<'_, '_> {
    /// Types were checked on the way. What is left for the verifier is dominance, and LLVM's rules for
    /// intrinsics, attributes and special names.
    pub(crate) fn verify(&self) -> Result<()> {
        self.output
            .verify()
            .map_err(|faults| self.faulty_function().unwrap_or_else(|| self.faulty_global(&faults)))
    }

    fn faulty_function(&self) -> Option<Diagnostic> {
        self.survey.functions.iter().filter(|outline| !outline.labels.is_empty()).find_map(|outline| {
            let function = self.functions.get(outline.header.result)?;
            let faults = function.verify().err()?;
            let stray = function.first_undominating().and_then(|stray| {
                let mut code = self.survey.input.instructions_from(outline.header.offset);
                code.find(|next| next.form.has_result && self.values.anywhere(next.result) == Some(stray))
            });
            let cause = match stray {
                Some(stray) => {
                    Diagnostic::invalid(format!("%{} does not dominate all its uses", stray.result))
                }
                None => refusal(&faults),
            };
            let mut place = self.survey.input.place(stray.unwrap_or(outline.header));
            place.function = Some(function.name()).filter(|name| !name.is_empty());
            Some(cause.at(place))
        })
    }

    fn faulty_global(&self, faults: &str) -> Diagnostic {
        let named = faults.split('@').nth(1).and_then(|rest| rest.split(['(', ' ', '\n']).next());
        let culprit = self.survey.input.instructions().find(|next| {
            let function = self.functions.get(next.result).map(|function| function.value());
            let value = function.or(self.values.anywhere(next.result));
            value.and_then(|value| value.as_global()).is_some_and(|global| Some(&*global.name()) == named)
        });
        match culprit {
            Some(culprit) => refusal(faults).at(self.survey.input.place(culprit)),
            None => fault(0, &refusal(faults).message),
        }
    }
}

fn refusal(faults: &str) -> Diagnostic {
    const LONGEST: usize = 200;
    let first: String = faults.lines().next().unwrap_or_default().chars().take(LONGEST).collect();
    Diagnostic::invalid(format!("this breaks a rule of LLVM IR: {first}"))
}
