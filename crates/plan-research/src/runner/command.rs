//! Any program: a request as JSON on stdin, the report as JSON on stdout.

use std::io;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{Request, Session};
use crate::failure::Failure;
use crate::process::Exit;

#[derive(Default)]
pub(super) struct Program {
    stdout: String,
    cost_usd: Option<f64>,
}

impl Session for Program {
    fn prepare(
        &self,
        _: &mut Command,
        request: &Request<'_>,
        schema: &Value,
        _: &Path,
    ) -> io::Result<String> {
        let request = json!({
            "role": request.member,
            "objective": request.objective,
            "prompt": request.prompt,
            "schema": schema,
            "model": request.model,
            "budgetUsd": request.budget_usd,
            "mailbox": request.mailbox,
        });
        Ok(format!("{request}\n"))
    }

    fn read(&mut self, line: &str) -> Result<Option<String>, Failure> {
        self.stdout.push_str(line);
        Ok(None)
    }

    fn answer(&mut self, exit: Exit) -> Result<Value, Failure> {
        exit.check()?;
        let mut answer = super::parse_answer(&self.stdout)?;
        let cost = answer.as_object_mut().and_then(|answer| answer.remove("costUsd"));
        self.cost_usd = cost.and_then(|cost| cost.as_f64()).filter(|&usd| usd >= 0.0);
        Ok(answer)
    }

    fn cost_usd(&self) -> Option<f64> {
        self.cost_usd
    }
}
