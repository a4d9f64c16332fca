//! `--spec-const-info`.

use spirvpasses::lift::SpecializationConstant;

/// PoCL parses these lines.
pub fn list(constants: &[SpecializationConstant]) -> String {
    let heading = format!("Number of scalar specialization constants in the module = {}\n", constants.len());
    constants.iter().fold(heading, |text, constant| {
        let (id, ty) = (constant.id, constant.ty);
        text + &format!("Spec const id = {id}, size in bytes = {}, type = {ty}\n", ty.size())
    })
}
