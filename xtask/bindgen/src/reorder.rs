//! Writes a module again with its functions in another order, which changes nothing that they do.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Operator, Parser, Payload, TypeRef};

use crate::order::{self, Function};

/// The same module, in the order that compresses best. It must have no name section.
pub(crate) fn for_compression(wasm: &[u8]) -> Result<Vec<u8>> {
    let (imported, functions) = read(wasm)?;
    let order = order::choose(&functions, imported);
    let mut indexes: Vec<_> = (0..imported + order.len()).collect();
    for (place, &function) in order.iter().enumerate() {
        indexes[imported + function] = imported + place;
    }
    let mut module = Module::new();
    Reorder { order, indexes }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let wasm = module.finish();
    wasmparser::validate(&wasm)?;
    Ok(wasm)
}

/// How many functions the module imports, and those that it defines.
fn read(wasm: &[u8]) -> Result<(usize, Vec<Function<'_>>)> {
    let mut imported = 0;
    let mut functions = Vec::new();
    let mut called = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => {
                functions.push(Function { code: body.as_bytes(), calls: 0 });
                for operator in body.get_operators_reader()? {
                    if let Operator::Call { function_index } = operator? {
                        called.extend((function_index as usize).checked_sub(imported));
                    }
                }
            }
            _ => {}
        }
    }
    called.into_iter().for_each(|function| functions[function].calls += 1);
    Ok((imported, functions))
}

struct Reorder {
    /// The defined functions by their old places, in their new order.
    order: Vec<usize>,
    /// Each function's new index by its old one. Imports count, and come first.
    indexes: Vec<usize>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indexes[old as usize] as u32)
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &function in &self.order {
            functions.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        let order = self.order.clone();
        order.into_iter().try_for_each(|at| self.parse_function_body(code, bodies[at].clone()))
    }
}
