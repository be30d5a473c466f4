//! The public items of the library crates, from their source.
//!
//! The `unreachable_pub` lint is an error in CI, so whatever says `pub` can really be reached. What is
//! `#[doc(hidden)]`, or exported only by a module that is, is not promised.
//!
//! The usual tools do not fit. cargo-semver-checks passes a changed type of a field or parameter.
//! public-api needs rustdoc's unstable JSON, and names a type from another of our crates by its private
//! module, so moving a file would count as a break.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use plan_tests::conformance::files_under;
use quote::ToTokens;
use syn::{
    Attribute, Fields, FnArg, ImplItem, Item, ItemMod, Signature, TraitItem, UseTree, Visibility,
};

use super::Lines;
use crate::shell::root;

const CRATES: &[&str] =
    &["plan-core", "plan-store", "plan-mcp", "plan-lsp", "plan-research", "plan-viewer"];

/// This trait is not promised, or a new major version of its crate would be a break of ours.
const FOREIGN_TRAIT: &str = "JsonSchema";

pub(super) fn lines() -> Result<Lines> {
    let mut lines = Lines::new();
    let mut hidden = BTreeSet::new();
    for name in CRATES {
        let src = root().join("crates").join(name).join("src");
        let top = syn::parse_file(&fs::read_to_string(src.join("lib.rs"))?)?.items;
        hidden.extend(hidden_names(&top, &src)?);
        let mut items = Vec::new();
        for (path, text) in files_under(&src)? {
            if path.ends_with(".rs") {
                let module = path.split(['/', '.']).next().unwrap_or_default().to_owned();
                let all = syn::parse_file(&text)?.items.into_iter();
                let promised = all.filter(|item| is_promised(item, &hidden));
                items.extend(promised.map(|item| (module.clone(), item)));
            }
        }
        let mut found = item_lines(&items);
        found.retain(|line| !line.ends_with(FOREIGN_TRAIT));
        exports("", &top, &src, &mut found)?;
        for line in found {
            let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric()).collect();
            // The word after "has" is the name of a variant or a field, and no type.
            let is_hidden_type = |pair: &[&str]| {
                pair[0] != "has"
                    && pair[1].starts_with(char::is_uppercase)
                    && hidden.contains(pair[1])
            };
            ensure!(!words.windows(2).any(is_hidden_type), "{name} promises a hidden type: {line}");
            lines.insert(format!("{name} {line}"));
        }
    }
    Ok(lines)
}

/// The lines of a crate's items, each of which comes with the top module that it is declared in.
///
/// Where types share a name, their lines are repeated with that module. One could otherwise stand in
/// for a line that the other has lost.
fn item_lines(items: &[(String, Item)]) -> Vec<String> {
    let names: Vec<_> = items.iter().filter_map(|(_, item)| public_type(item)).collect();
    let types = BTreeSet::from_iter(names.iter().cloned());
    let is_shared = |name: &str| names.iter().filter(|other| *other == name).count() > 1;
    let mut lines = Vec::new();
    for (module, item) in items {
        let own = [declared(item), implemented(item, &types)].concat();
        let owner = match item {
            Item::Impl(block) => Some(text(&block.self_ty)),
            _ => public_type(item),
        };
        if owner.is_some_and(|owner| is_shared(owner.split('<').next().unwrap_or_default())) {
            lines.extend(own.iter().map(|line| format!("in {module}: {line}")));
        }
        lines.extend(own);
    }
    lines
}

fn is_hidden(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| text(&attribute.meta).replace(' ', "") == "doc(hidden)")
}

/// What the hidden modules at the top of a crate export, by the names that it is declared with.
fn hidden_names(top: &[Item], src: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for item in top {
        let Item::Mod(module) = item else { continue };
        if is_hidden(&module.attrs) {
            names.extend(content(module, src)?.iter().flat_map(exported_names));
        }
    }
    Ok(names)
}

fn exported_names(item: &Item) -> Vec<String> {
    match item {
        Item::Use(it) => leaves(&it.tree).into_iter().map(|[declared, _]| declared).collect(),
        Item::Fn(it) => vec![it.sig.ident.to_string()],
        Item::Mod(it) => {
            it.content.iter().flat_map(|(_, items)| items).flat_map(exported_names).collect()
        }
        _ => Vec::new(),
    }
}

fn is_promised(item: &Item, hidden: &BTreeSet<String>) -> bool {
    let (attributes, names) = match item {
        Item::Struct(it) => (&it.attrs, vec![text(&it.ident)]),
        Item::Enum(it) => (&it.attrs, vec![text(&it.ident)]),
        Item::Trait(it) => (&it.attrs, vec![text(&it.ident)]),
        Item::Fn(it) => (&it.attrs, vec![text(&it.sig.ident)]),
        Item::Const(it) => (&it.attrs, vec![text(&it.ident)]),
        Item::Impl(it) => {
            let implemented = it.trait_.iter().map(|(_, path, _)| text(path));
            (&it.attrs, implemented.chain([text(&it.self_ty)]).collect())
        }
        _ => return true,
    };
    let mut bare = names.iter().filter_map(|name| name.split('<').next());
    !is_hidden(attributes) && !bare.any(|name| hidden.contains(name))
}

fn text(tokens: &impl ToTokens) -> String {
    let spaced = tokens.to_token_stream().to_string();
    let tight = [
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" :: ", "::"),
        ("& ", "&"),
        (" :", ":"),
    ];
    tight.iter().fold(spaced, |text, (from, to)| text.replace(from, to))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn public_type(item: &Item) -> Option<String> {
    match item {
        Item::Struct(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        Item::Enum(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        _ => None,
    }
}

/// Writes a signature without the names of its parameters, which no caller can depend on.
fn function(signature: &Signature) -> String {
    let input = |input: &FnArg| match input {
        FnArg::Receiver(receiver) => text(receiver),
        FnArg::Typed(typed) => text(&typed.ty),
    };
    let inputs: Vec<_> = signature.inputs.iter().map(input).collect();
    let Signature { ident, generics, output, .. } = signature;
    super::squeeze(&format!(
        "{ident}{}({}) {} {}",
        text(generics),
        inputs.join(", "),
        text(output),
        text(&generics.where_clause)
    ))
}

/// A type that callers may build or match in full is promised as a whole, so that it cannot grow either.
fn data_type(
    name: &str,
    attributes: &[Attribute],
    members: Vec<String>,
    has_private_fields: bool,
) -> Vec<String> {
    let mut lines = vec![format!("type {name}")];
    for derive in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        let traits = derive.meta.require_list().map(|list| text(&list.tokens)).unwrap_or_default();
        lines.extend(
            traits
                .split(',')
                .filter_map(|path| path.trim().rsplit("::").next())
                .filter(|one| !one.is_empty())
                .map(|one| format!("type {name}: {one}")),
        );
    }
    let is_non_exhaustive =
        attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"));
    if has_private_fields || is_non_exhaustive {
        lines.extend(members.iter().map(|member| format!("type {name} has {member}")));
    } else {
        lines.push(format!("type {name} is exactly {}", members.join(", ")));
    }
    lines
}

fn fields(fields: &Fields, keep: impl Fn(&Visibility) -> bool) -> Vec<String> {
    let kept = fields.iter().filter(|field| keep(&field.vis));
    kept.map(|field| {
        format!("{}: {}", text(&field.ident), text(&field.ty)).trim_start_matches(": ").to_owned()
    })
    .collect()
}

fn declared(item: &Item) -> Vec<String> {
    match item {
        Item::Struct(it) if is_public(&it.vis) => {
            let public = fields(&it.fields, is_public);
            let has_private = public.len() < it.fields.len();
            data_type(
                &format!("{}{}", it.ident, text(&it.generics)),
                &it.attrs,
                public,
                has_private,
            )
        }
        Item::Enum(it) if is_public(&it.vis) => {
            let variant =
                |variant: &syn::Variant| match fields(&variant.fields, |_| true).join(", ") {
                    inside if inside.is_empty() => variant.ident.to_string(),
                    inside => format!("{}({inside})", variant.ident),
                };
            data_type(
                &format!("{}{}", it.ident, text(&it.generics)),
                &it.attrs,
                it.variants.iter().map(variant).collect(),
                false,
            )
        }
        Item::Trait(it) if is_public(&it.vis) => {
            let mut required = Vec::new();
            let mut lines = Vec::new();
            for member in &it.items {
                match member {
                    TraitItem::Fn(method) if method.default.is_some() => {
                        lines.push(format!(
                            "trait {} provides {}",
                            it.ident,
                            function(&method.sig)
                        ));
                    }
                    TraitItem::Fn(method) => required.push(function(&method.sig)),
                    TraitItem::Type(associated) => {
                        required.push(format!("type {}", associated.ident))
                    }
                    other => required.push(text(other)),
                }
            }
            lines.push(format!("trait {} requires {}", it.ident, required.join("; ")));
            lines
        }
        Item::Fn(it) if is_public(&it.vis) => vec![format!("fn {}", function(&it.sig))],
        Item::Const(it) if is_public(&it.vis) => {
            vec![format!("const {}: {}", it.ident, text(&it.ty))]
        }
        Item::Type(it) if is_public(&it.vis) => {
            vec![format!("alias {}{} = {}", it.ident, text(&it.generics), text(&it.ty))]
        }
        _ => Vec::new(),
    }
}

fn implemented(item: &Item, types: &BTreeSet<String>) -> Vec<String> {
    let Item::Impl(block) = item else { return Vec::new() };
    let owner = text(&block.self_ty);
    if let Some((_, path, _)) = &block.trait_ {
        if !types.contains(owner.split('<').next().unwrap_or_default()) {
            return Vec::new();
        }
        let name = path.segments.last().map(text).unwrap_or_default();
        // Deriving `Deserialize` gives the same trait, without naming its lifetime.
        let name = name.trim_end_matches("<'de>");
        return vec![format!("type {owner}: {name}")];
    }
    let member = |member: &ImplItem| match member {
        ImplItem::Fn(it) if is_public(&it.vis) && !is_hidden(&it.attrs) => {
            Some(format!("fn {owner}::{}", function(&it.sig)))
        }
        ImplItem::Const(it) if is_public(&it.vis) => {
            Some(format!("const {owner}::{}: {}", it.ident, text(&it.ty)))
        }
        _ => None,
    };
    block.items.iter().filter_map(member).collect()
}

/// The paths by which callers name things: the re-exports of the root and of its public modules.
fn exports(module: &str, items: &[Item], folder: &Path, lines: &mut Vec<String>) -> Result<()> {
    for item in items {
        match item {
            Item::Use(it) if is_public(&it.vis) => lines
                .extend(leaves(&it.tree).iter().map(|[_, name]| format!("path {module}{name}"))),
            Item::Mod(it) if is_public(&it.vis) && !is_hidden(&it.attrs) => {
                let items = content(it, folder)?;
                let inner = folder.join(it.ident.to_string());
                lines.push(format!("path {module}{}", it.ident));
                exports(&format!("{module}{}::", it.ident), &items, &inner, lines)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn content(module: &ItemMod, folder: &Path) -> Result<Vec<Item>> {
    if let Some((_, items)) = &module.content {
        return Ok(items.clone());
    }
    let inner = folder.join(module.ident.to_string());
    let source = fs::read_to_string(inner.with_extension("rs"))
        .or_else(|_| fs::read_to_string(inner.join("mod.rs")));
    Ok(syn::parse_file(&source?)?.items)
}

/// Gives for each item of a `use` the name that it is declared with, and the one that it is exported under.
fn leaves(tree: &UseTree) -> Vec<[String; 2]> {
    match tree {
        UseTree::Path(path) => leaves(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(name) => vec![[&name.ident; 2].map(text)],
        UseTree::Rename(rename) => vec![[&rename.ident, &rename.rename].map(text)],
        UseTree::Glob(_) => vec![["*"; 2].map(str::to_owned)],
    }
}
