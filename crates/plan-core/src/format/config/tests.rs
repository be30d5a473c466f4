use super::*;

fn load(toml: &str) -> Result<Config> {
    let refrakt = r#"{"plan": {"dir": "./old"}}"#;
    let files = [("plan.toml", toml), ("refrakt.config.json", refrakt)];
    Config::load(
        &BTreeMap::from(files.map(|(path, text)| (path.to_owned(), Vec::from(text)))),
        None,
    )
}

#[test]
fn plan_toml_wins_over_refrakt() {
    assert_eq!(load("\u{FEFF}dir = 'new/'\r\n").unwrap().dir(), "new");
    assert_eq!(load("[rules]\nno-milestone = 'Off'").unwrap().dir(), "old");
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let error = load("[rules]\nno-milstone = 'off'").unwrap_err();
    assert_eq!(error.message, "plan.toml:2:1: there is no rule `no-milstone`");
    assert_eq!(error.hint.unwrap(), "did you mean `no-milestone`?");
    assert!(load("\ndirr = 'a'").unwrap_err().message.starts_with("plan.toml:2:1: unknown field"));
    assert!(load("dir = '../a'").unwrap_err().message.ends_with("is not inside the project"));
    assert!(load("[rules]\nbroken-ref = 'loud'").unwrap_err().message.contains("not a level"));
    for (toml, message) in [
        ("dir = 3", "1:7: invalid type: integer `3`, expected a string"),
        ("rules = 'off'", "1:9: invalid type: string \"off\", expected a map"),
        ("subsystems.a = 'b'", "1:16: invalid type: string \"b\", expected a sequence"),
        ("subsystems.a = ['b', true]", "1:22: invalid type: boolean `true`, expected a string"),
    ] {
        assert_eq!(load(toml).unwrap_err().message, format!("plan.toml:{message}"));
    }
    for (toml, cause) in
        [("dir\u{A0}= 'a'", "no-break"), ("dir = “a”", "curly"), ("```toml", "backticks")]
    {
        assert!(load(toml).unwrap_err().hint.unwrap().contains(cause));
    }
}

#[test]
fn a_declared_source_is_read_beside_the_plan_folder_or_stands_in_for_it() {
    let toml = "[[sources]]\nformat = 'markdoc'\ndir = 'specs'";
    let files = [("plan.toml", toml), ("specs/a.md", "{% spec id='SPEC-001' /%}")];
    let mut plan = crate::Workspace::from_files(files).unwrap();
    assert_eq!((plan.config().dir(), plan.graph_view().entities().count()), ("specs", 1));
    plan.set_file("plan/b.md", "{% spec id='SPEC-002' /%}").unwrap();
    assert_eq!((plan.config().dir(), plan.graph_view().entities().count()), ("plan", 2));

    assert!(plan.set_file("plan.toml", "dir = 3").is_err());
    assert_eq!(plan.document("plan.toml").unwrap().text(), toml);
}
