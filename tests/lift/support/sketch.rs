//! Writes a whole module from the few lines that a test is about.

/// Each scalar's name and declaration. Each also has vectors such as `%float4`, a value such as `%a_float4`
/// for each, and pointers such as `%global_float4`.
const SCALARS: [(&str, &str); 8] = [
    ("bool", "OpTypeBool"),
    ("char", "OpTypeInt 8 0"),
    ("short", "OpTypeInt 16 0"),
    ("int", "OpTypeInt 32 0"),
    ("long", "OpTypeInt 64 0"),
    ("half", "OpTypeFloat 16"),
    ("float", "OpTypeFloat 32"),
    ("double", "OpTypeFloat 64"),
];

const CLASSES: [(&str, &str); 6] = [
    ("private", "Function"),
    ("global", "CrossWorkgroup"),
    ("constant", "UniformConstant"),
    ("local", "Workgroup"),
    ("generic", "Generic"),
    ("input", "Input"),
];

/// The sections of a module, by the start of an opcode's name.
const SECTIONS: [&[&str]; 9] = [
    &["Capability"],
    &["Extension"],
    &["ExtInstImport"],
    &["MemoryModel"],
    &["EntryPoint"],
    &["ExecutionMode"],
    &["String", "Source", "Name", "MemberName"],
    &["Decorat", "MemberDecorate", "GroupDecorate", "GroupMemberDecorate"],
    &["Type", "Constant", "SpecConstant", "Undef"],
];

fn section_of(opcode: &str) -> Option<usize> {
    SECTIONS.iter().position(|names| names.iter().any(|name| opcode.starts_with(name)))
}

/// If `%id` is one of the usual types or values: the id that it needs, and its instruction. `%int_7` is a constant,
/// and `%float_m5p5` is -5.5.
fn usual(id: &str) -> Option<(&str, String)> {
    let scalar = |name: &str| SCALARS.iter().find(|row| row.0 == name.trim_end_matches(char::is_numeric));
    if let Some(&(name, instruction)) = scalar(id) {
        return Some(match &id[name.len()..] {
            "" => ("", instruction.into()),
            lanes => (name, format!("OpTypeVector %{name} {lanes}")),
        });
    }
    let (head, tail) = id.split_once('_').unwrap_or_default();
    match CLASSES.iter().find(|row| row.0 == head) {
        Some((_, class)) => Some((tail, format!("OpTypePointer {class} %{tail}"))),
        None if id == "void" => Some(("", "OpTypeVoid".into())),
        None if head == "a" => Some((tail, format!("OpUndef %{tail}"))),
        None => scalar(head)
            .map(|_| (head, format!("OpConstant %{head} {}", tail.replace('m', "-").replace('p', ".")))),
    }
}

#[derive(Default)]
struct Sketch {
    declared: Vec<String>,
    sections: [String; SECTIONS.len()],
    /// All but the kernel.
    functions: String,
    is_in_function: bool,
    parameter_types: String,
    parameters: String,
    body: String,
}

impl Sketch {
    fn section(&mut self, opcode: &str) -> &mut String {
        &mut self.sections[section_of(opcode).unwrap()]
    }

    fn declare(&mut self, id: &str) {
        let is_new = self.declared.iter().all(|other| other != id);
        let Some((needed, instruction)) = usual(id).filter(|_| is_new) else { return };
        self.declared.push(id.into());
        self.declare(needed);
        *self.section("Type") += &format!("%{id} = {instruction}\n");
    }

    fn add(&mut self, line: &str) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let opcode = &words[if words.get(1) == Some(&"=") { 2 } else { 0 }]["Op".len()..];
        words.iter().filter_map(|word| word.strip_prefix('%')).for_each(|id| self.declare(id));
        let is_global = opcode.contains("Variable")
            && words.get(4).is_some_and(|&class| class != "Function" && !class.starts_with('%'));
        self.is_in_function |= opcode == "Function";
        let place = match section_of(opcode) {
            _ if self.is_in_function => &mut self.functions,
            Some(section) => &mut self.sections[section],
            None if is_global => self.section("Type"),
            None if opcode == "FunctionParameter" => {
                self.parameter_types += &format!(" {}", words[3]);
                &mut self.parameters
            }
            None => &mut self.body,
        };
        *place += &format!("{line}\n");
        self.is_in_function &= opcode != "FunctionEnd";
    }

    fn finish(mut self) -> String {
        if self.section("MemoryModel").is_empty() {
            *self.section("MemoryModel") += "OpMemoryModel Physical64 OpenCL\n";
        }
        *self.section("ExtInstImport") += "%std = OpExtInstImport \"OpenCL.std\"\n";
        *self.section("EntryPoint") += "OpEntryPoint Kernel %k \"k\"\n";
        let Self { sections, functions, parameter_types, parameters, body, .. } = self;
        format!(
            "OpCapability Addresses\nOpCapability Kernel\n{}%k_type = OpTypeFunction %void{parameter_types}\n{functions}\
             %k = OpFunction %void None %k_type\n{parameters}%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n",
            sections.concat()
        )
    }
}

/// The assembly of a module with the kernel `k`. Instructions are separated by newlines or `;`, in any order of
/// sections. Parameters and code outside an OpFunction are the kernel's.
pub fn assembly(text: &str) -> String {
    let lines = text.split(['\n', ';']).map(str::trim).filter(|line| !line.is_empty());
    let declared = lines.clone().filter_map(|line| Some(line.split_once(" = ")?.0[1..].into())).collect();
    let mut sketch = Sketch { declared, ..Sketch::default() };
    sketch.declare("void");
    lines.for_each(|line| sketch.add(line));
    sketch.finish()
}
