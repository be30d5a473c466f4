//! Messages on stdin and stdout.
//!
//! lsp-server's own reader ends at the first bad message, and allocates whatever length one claims.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use plan_core::limits;
use serde_json::{Value, json};

const LENGTH: &str = "content-length:";

/// The longest header line that is read in one piece.
const LINE_BYTES: u64 = 64 << 10;

/// Above the limit on a file with room for its escapes, so that a file just over that is reported as such.
const MESSAGE_BYTES: u64 = 4 * limits::REQUEST_BYTES as u64;

/// What could not be read as a message, as the error to answer with.
#[derive(Debug, PartialEq)]
pub(crate) struct Malformed(Value);

/// The next message, or `None` at the end of the input. After a bad one, the next is still found.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a message that was longer than it said stands before the next header.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse::<u64>().ok();
            if length.is_none_or(|length| length > MESSAGE_BYTES) {
                let why = format!("a message's length must be a number up to {MESSAGE_BYTES}");
                return Some(Err(Malformed::new(Value::Null, ErrorCode::ParseError, &why)));
            }
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(parse(&body));
        }
    }
}

fn parse(body: &[u8]) -> Result<Message, Malformed> {
    let json: Value = serde_json::from_slice(body)
        .map_err(|error| Malformed::new(Value::Null, ErrorCode::ParseError, &error.to_string()))?;
    let id = json.get("id").cloned();
    match (serde_json::from_value(json), id) {
        // An id that lsp-server cannot hold would make a request pass for a notification.
        (Ok(Message::Notification(_)), Some(id)) | (Err(_), Some(id)) => {
            Err(Malformed::new(id, ErrorCode::InvalidRequest, "this is not a request"))
        }
        (Err(_), None) => {
            Err(Malformed::new(Value::Null, ErrorCode::InvalidRequest, "this is not a message"))
        }
        (Ok(message), _) => Ok(message),
    }
}

/// If the editor has gone, its end of stdin closes too, and that ends the server.
pub(crate) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

impl Malformed {
    fn new(id: Value, code: ErrorCode, message: &str) -> Self {
        let error = json!({ "code": code as i32, "message": message });
        Self(json!({ "jsonrpc": "2.0", "id": id, "error": error }))
    }

    /// Sends the error. lsp-server has no response without an id.
    pub(crate) fn answer(&self) {
        let text = self.0.to_string();
        let mut out = io::stdout().lock();
        let _ =
            write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
    }
}
