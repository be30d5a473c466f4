//! Reading the JSON input of an operation.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::{Error, ErrorCode, Result, limits};

/// Reads an operation's input from JSON text, as the table does. Empty text stands for `{}`.
///
/// A field that is `null` counts as absent. An error names the field at fault.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    let read = |fields: Map<String, Value>| T::deserialize(fields);
    read(object(json)?).map_err(|error| blame(json, error, &|fields| read(fields).err()))
}

fn object(json: &str) -> Result<Map<String, Value>> {
    if json.len() > limits::REQUEST_BYTES {
        let message = format!("the input is over the limit of {} MiB", limits::REQUEST_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    let json = json.trim_start_matches('\u{FEFF}');
    match if json.trim().is_empty() { Ok(Value::Null) } else { serde_json::from_str(json) } {
        Ok(Value::Null) => Ok(Map::new()),
        Ok(Value::Object(given)) => {
            let mut fields = Map::new();
            fields.extend(given.into_iter().filter(|(_, value)| !value.is_null()));
            Ok(fields)
        }
        Ok(_) => Err(Error::invalid("the input must be a JSON object")),
        Err(error) => Err(Error::invalid(format!("the input is not JSON: {error}"))),
    }
}

/// serde does not say which field had the wrong type, so find the one that fails the same way alone.
/// serde_path_to_error cannot do this, since it loses the path within a flattened struct.
fn blame(
    json: &str,
    error: serde_json::Error,
    fails: &dyn Fn(Map<String, Value>) -> Option<serde_json::Error>,
) -> Error {
    let message = error.to_string();
    if message.starts_with("unknown field") || message.starts_with("missing field") {
        return Error::invalid(message);
    }
    let fields = object(json).unwrap_or_default();
    // An `id` goes along, since most operations would miss it before they looked any further.
    let id = fields.get("id").filter(|id| id.is_string()).map(|_| ("id".to_owned(), "".into()));
    let culprit = fields.into_iter().find(|field| {
        let mut alone = Map::new();
        alone.extend(id.iter().chain([field]).cloned());
        fails(alone).is_some_and(|other| other.to_string() == message)
    });
    Error::invalid(culprit.map_or(message.clone(), |(name, _)| format!("`{name}`: {message}")))
}

/// A list that may also be given as its single entry.
pub fn one_or_many<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let entries = match Value::deserialize(deserializer)? {
        Value::Array(entries) => entries,
        Value::Null => Vec::new(),
        one => vec![one],
    };
    let is_one = entries.len() == 1;
    let mut all = Vec::new();
    for entry in entries {
        let place = |error| {
            if is_one { format!("{error}") } else { format!("entry {}: {error}", all.len() + 1) }
        };
        all.push(T::deserialize(entry).map_err(|error| D::Error::custom(place(error)))?);
    }
    Ok(all)
}

/// The schema of a [`one_or_many`] field.
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(missing_docs, reason = "documented variants would show in every schema")]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::UpdateInput;

    #[test]
    fn an_error_names_the_field() {
        let message = |json| parse::<UpdateInput>(json).unwrap_err().message;
        assert!(message(r#"{"id": "A", "status": 3}"#).starts_with("`status`: invalid type"));
        assert!(message(r#"{"check": [1], "id": "A"}"#).starts_with("`check`: invalid type"));
        assert!(
            message(r#"{"check": ["a", 1], "id": "A"}"#)
                .starts_with("`check`: entry 2: invalid type")
        );
        assert_eq!(message(r#"{"id": null}"#), "missing field `id`");
        assert_eq!(message("[]"), "the input must be a JSON object");
    }
}
