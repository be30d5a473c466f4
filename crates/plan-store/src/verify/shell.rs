//! A command as one line that a POSIX shell reads back, and that means nothing to a plan's readers.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

/// The starts and ends of tags, comments and markers. Some tools find those even in code.
const SIGNS: [&str; 5] = ["{%", "%}", "<!", "</", "->"];

/// `folder` is the way from the project root to where the command runs, if that is within it.
pub(super) fn line(command: &Command, folder: Option<&Path>) -> String {
    let mut words = Vec::new();
    if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
        // After `./`, no name is taken for an option or looked for along CDPATH.
        words.push(format!("cd {} &&", word(&from_here(folder))));
    }
    let program = word(command.get_program());
    // A shell would take it for the setting of a variable.
    let is_assignment = program.contains('=') && !program.ends_with('\'');
    words.push(if is_assignment { format!("'{program}'") } else { program });
    words.extend(command.get_args().map(word));
    words.join(" ")
}

fn from_here(folder: &Path) -> OsString {
    let mut way = OsString::from(".");
    for part in folder {
        way.push("/");
        way.push(part);
    }
    way
}

fn word(given: &OsStr) -> String {
    let Some(text) = given.to_str().filter(|text| text.chars().all(is_visible)) else {
        return escaped(given.as_encoded_bytes());
    };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,:/@%".contains(c);
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let mut inside = text.replace('\'', r"'\''");
    for sign in SIGNS {
        // Quotes that close and open again are nothing to the shell.
        inside = inside.replace(sign, &format!("{}''{}", &sign[..1], &sign[1..]));
    }
    format!("'{inside}'")
}

/// Whether a reader sees `c` for what it is. Marks that reorder a line, or have no width, fail that.
fn is_visible(c: char) -> bool {
    let is_unseen = matches!(
        c,
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FDD0}' | '\u{FEFF}'
    );
    c == ' ' || !(c.is_control() || c.is_whitespace() || is_unseen)
}

/// The form `$'…'`, which alone can hold a line break on one line.
fn escaped(bytes: &[u8]) -> String {
    let octal = |byte: &u8| format!("\\{byte:03o}");
    let mut inside = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let ends_sign = |sign: &&str| sign.ends_with(c) && inside.ends_with(&sign[..1]);
            let is_inert = is_visible(c) && !SIGNS.iter().any(ends_sign);
            match c {
                '\n' => inside += r"\n",
                '\t' => inside += r"\t",
                '\'' | '\\' => inside.extend(['\\', c]),
                _ if is_inert => inside.push(c),
                _ => inside.extend(c.to_string().as_bytes().iter().map(octal)),
            }
        }
        inside.extend(chunk.invalid().iter().map(octal));
    }
    format!("$'{inside}'")
}

#[test]
fn a_word_is_quoted_no_more_than_it_needs() {
    let mut command = Command::new("A=b");
    command.args(["--k=v", "", "it's", "<!-- a -->", "{%}", "a\n'{%\u{1B}1"]);
    assert_eq!(
        line(&command, Some(Path::new("my app"))),
        r"cd './my app' && 'A=b' --k=v '' 'it'\''s' '<''!-- a --''>' '{''%''}' $'a\n\'{\045\0331'"
    );
}
