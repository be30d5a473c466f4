//! The `[types.…]` tables of `plan.toml`.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::{
    Conventions, EntityType, Field, FieldKind, FieldOrigin, Relation, Schema, Stage, Status,
    TypeSchema, builtin,
};
use crate::text::Source;
use crate::text::words::suggest;
use crate::{Error, ErrorCode, Result, limits};

/// A table whose keys know their places.
pub(crate) type Table<T> = HashMap<Spanned<String>, T>;

/// Words that mean something else where the name of a type can stand.
const RESERVED_NAMES: &[&str] =
    &["all", "criterion", "missing", "node_modules", "ref", "step", "xref"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `like`, `prefix`, `statuses` or `fields`")]
pub(crate) struct Declaration {
    like: Option<Spanned<String>>,
    prefix: Option<Spanned<String>>,
    #[serde(default)]
    statuses: Table<Spanned<String>>,
    #[serde(default)]
    fields: Table<Spanned<Value>>,
}

/// An error about a value or a key of a configuration file, which starts with its place.
pub(crate) fn wrong_at<T>(file: &Source, at: &Spanned<T>, message: &str) -> Error {
    Error::new(ErrorCode::InvalidConfig, format!("{}: {message}", file.place(at.span().start)))
}

impl Schema {
    /// The built-in types with all that `declarations` add. They were read from `file`.
    pub(crate) fn declared(file: &Source, declarations: &Table<Declaration>) -> Result<Self> {
        let mut types: Vec<_> = EntityType::ALL.iter().map(|&kind| builtin::of(kind)).collect();
        let mut declared_statuses = Vec::new();
        // A new type is like a built-in one with the project's additions, so those come first.
        let mut in_order = in_file_order(file, declarations)?;
        let is_new = |name: &str| name.parse::<EntityType>().is_err();
        in_order.sort_by_cached_key(|(name, _)| usize::from(is_new(name.get_ref())));
        for (name, declaration) in in_order {
            let index = match types.iter().position(|known| known.name == *name.get_ref()) {
                Some(index) => {
                    declaration.check_addition(file, name, &types[index])?;
                    index
                }
                None => {
                    types.push(declaration.new_type(file, name, &types)?);
                    types.len() - 1
                }
            };
            for (status, stage) in in_file_order(file, &declaration.statuses)? {
                let status = read_status(file, status, stage)?;
                types[index].declare_status(&status);
                declared_statuses.push((name.get_ref().clone(), status));
            }
            for (field, kind) in in_file_order(file, &declaration.fields)? {
                add_field(file, &mut types[index], field, kind)?;
            }
        }
        Ok(Self { types: types.into_iter().map(Arc::new).collect(), declared_statuses })
    }
}

fn in_file_order<'t, T>(
    file: &Source,
    table: &'t Table<T>,
) -> Result<Vec<(&'t Spanned<String>, &'t T)>> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_cached_key(|(key, _)| key.span().start);
    if let Some((key, _)) = entries.get(limits::DECLARATIONS) {
        let message =
            format!("the table has more entries than the limit of {}", limits::DECLARATIONS);
        return Err(wrong_at(file, key, &message));
    }
    Ok(entries)
}

impl Declaration {
    /// A built-in type can gain statuses and fields, and nothing else.
    fn check_addition(
        &self,
        file: &Source,
        name: &Spanned<String>,
        built_in: &TypeSchema,
    ) -> Result<()> {
        if built_in.conventions == Conventions::Foreign {
            return Err(wrong_at(file, name, &format!("the type {name} cannot be added to")));
        }
        match self.like.as_ref().or(self.prefix.as_ref()) {
            Some(value) => Err(wrong_at(
                file,
                value,
                &format!("{name} is built in, so it takes no `like` or `prefix`"),
            )
            .with_hint("declare a type with another name")),
            None => Ok(()),
        }
    }

    fn new_type(
        &self,
        file: &Source,
        name: &Spanned<String>,
        types: &[TypeSchema],
    ) -> Result<TypeSchema> {
        let word = name.get_ref();
        if !is_name(word) || *word != word.to_lowercase() || RESERVED_NAMES.contains(&word.as_str())
        {
            let hint = format!(
                "use lower-case letters, digits, - and _, and none of {}",
                RESERVED_NAMES.join(", ")
            );
            return Err(wrong_at(file, name, &format!("`{word}` cannot be the name of a type"))
                .with_hint(hint));
        }
        let can_be_like = |known: &&TypeSchema| {
            known.conventions == Conventions::Required && known.name == known.like.as_str()
        };
        let models: Vec<_> =
            types.iter().filter(can_be_like).map(|known| known.name.as_str()).collect();
        let Some(like) = &self.like else {
            return Err(wrong_at(
                file,
                name,
                &format!("the type {word} is not built in, and has no `like`"),
            )
            .with_hint(format!("add `like = \"work\"`, or another of {}", models.join(", "))));
        };
        let Some(model) =
            types.iter().filter(can_be_like).find(|known| known.name == *like.get_ref())
        else {
            return Err(wrong_at(file, like, &format!("a type cannot be like `{like}`"))
                .with_hint(suggest(like.get_ref(), &models)));
        };
        let prefix = self.new_prefix(file, name, model, types)?;
        Ok(TypeSchema { name: word.clone(), prefix, ..model.clone() })
    }

    /// The default is the type's name in capitals.
    fn new_prefix(
        &self,
        file: &Source,
        name: &Spanned<String>,
        model: &TypeSchema,
        types: &[TypeSchema],
    ) -> Result<Option<String>> {
        let (prefix, place) = match (&self.prefix, &model.prefix) {
            (None, None) => return Ok(None),
            (Some(given), None) => {
                return Err(wrong_at(
                    file,
                    given,
                    &format!("a type like {} has names, and takes no prefix", model.name),
                ));
            }
            (Some(given), Some(_)) => (given.get_ref().clone(), given),
            (None, Some(_)) => (name.get_ref().to_uppercase().replace(['-', '_'], ""), name),
        };
        if !is_name(&prefix) || prefix.contains(['-', '_']) {
            return Err(wrong_at(file, place, &format!("`{prefix}` cannot be a prefix"))
                .with_hint("use letters and digits, as in RISK; the hyphen after it is added"));
        }
        let has_it = |other: &&TypeSchema| {
            other.prefix.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&prefix))
        };
        if let Some(other) = types.iter().find(has_it) {
            return Err(wrong_at(
                file,
                place,
                &format!("the type {} has the prefix {prefix} already", other.name),
            ));
        }
        Ok(Some(prefix))
    }
}

fn read_status(file: &Source, name: &Spanned<String>, stage: &Spanned<String>) -> Result<Status> {
    if !is_word(name.get_ref()) {
        return Err(
            wrong_at(file, name, &format!("`{name}` cannot be a status")).with_hint(WORD_HINT)
        );
    }
    let is_named = |known: &Stage| known.as_str().eq_ignore_ascii_case(stage.get_ref().trim());
    let Some(found) = Stage::ALL.into_iter().find(is_named) else {
        return Err(wrong_at(file, stage, &format!("`{stage}` is not a stage"))
            .with_hint(suggest(stage.get_ref(), &Stage::ALL.map(Stage::as_str))));
    };
    Ok(Status { name: name.get_ref().clone(), stage: found })
}

fn add_field(
    file: &Source,
    schema: &mut TypeSchema,
    name: &Spanned<String>,
    kind: &Spanned<Value>,
) -> Result<()> {
    let word = name.get_ref().as_str();
    if !is_name(word) {
        return Err(wrong_at(file, name, &format!("`{word}` cannot be the name of a field"))
            .with_hint("start with a letter, and go on with letters, digits, - and _"));
    }
    let is_taken = ["id", schema.like.id_attribute()].contains(&word)
        || schema.settable_fields().any(|known| known.eq_ignore_ascii_case(word));
    if is_taken {
        return Err(wrong_at(
            file,
            name,
            &format!("the type {} has the field `{word}` already", schema.name),
        ));
    }
    let field = Field::new(word, read_field_kind(file, kind)?);
    schema.fields.retain(|tolerated| tolerated.name != word);
    schema.fields.push(Field { origin: FieldOrigin::Declared, ..field });
    Ok(())
}

fn read_field_kind(file: &Source, kind: &Spanned<Value>) -> Result<FieldKind> {
    if let Value::Array(values) = kind.get_ref() {
        let choice = |value: &Value| value.as_str().filter(|word| is_word(word)).map(str::to_owned);
        let choices: Option<Vec<_>> = values.iter().map(choice).collect();
        return match choices {
            Some(choices) if !choices.is_empty() => Ok(FieldKind::Choice(choices)),
            _ => Err(wrong_at(file, kind, "a choice is a list of one or more texts in quotes")
                .with_hint(WORD_HINT)),
        };
    }
    match kind.get_ref().as_str().map(|word| word.trim().to_lowercase()).as_deref() {
        Some("text") => Ok(FieldKind::Text),
        Some("date") => Ok(FieldKind::Date),
        Some("number") => Ok(FieldKind::Number),
        Some("list") => Ok(FieldKind::List),
        Some("ids") => Ok(FieldKind::Ids(Relation::Related)),
        _ => Err(wrong_at(file, kind, &format!("{} is not a kind of field", &file.text[kind.span()]))
            .with_hint("use \"text\", \"date\", \"number\", \"list\", \"ids\", or a list of the values to choose from")),
    }
}

/// Whether Markdoc takes `text` as the name of a tag or an attribute.
fn is_name(text: &str) -> bool {
    text.len() <= limits::NAME_BYTES
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

const WORD_HINT: &str = "use one line without commas, and no space at its ends";

/// Whether `text` reads back as itself from a file and from a list of values in a flag.
fn is_word(text: &str) -> bool {
    (1..=limits::NAME_BYTES).contains(&text.len())
        && text.trim() == text
        && !text.contains(|c: char| c == ',' || c.is_control())
}
