//! The word "requirement", which Kiro writes in the language of its user.

use crate::format::shared::task_list::names::after_word;

/// How the word starts, in lower case.
const STEMS: [&str; 23] = [
    "requirement",
    "requisit",
    "requerimiento",
    "anforderung",
    "exigence",
    "vereiste",
    "krav",
    "wymagani",
    "gereksinim",
    "persyaratan",
    "kebutuhan",
    "yêu cầu",
    "требовани",
    "вимог",
    "المتطلب",
    "ข้อกำหนด",
    "要件",
    "要求",
    "需求",
    "验证需求",
    "驗證需求",
    "요구사항",
    "요구 사항",
];

/// Its short forms, with the longer first.
const SHORT_FORMS: [&str; 4] = ["req", "fr", "rf", "r"];

/// What follows the word, if `text` starts with it.
pub(super) fn after_requirement(text: &str) -> Option<&str> {
    let rest = STEMS.iter().find_map(|stem| after_word(text, stem))?;
    Some(rest.trim_start_matches(char::is_alphabetic))
}

/// What follows the word or a short form of it, and any sign that joins that to a number.
pub(super) fn after_prefix(text: &str) -> Option<&str> {
    let short = || SHORT_FORMS.iter().find_map(|form| after_word(text, form));
    let rest = after_requirement(text).or_else(short)?;
    Some(rest.trim_start_matches(|c: char| c.is_whitespace() || "-.#".contains(c)))
}

pub(super) fn holds_requirement(text: &str) -> bool {
    let text = text.to_lowercase();
    STEMS.iter().any(|stem| text.contains(stem))
}
