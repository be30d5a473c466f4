//! Dates as plans write them.

use jiff::civil::Date;

/// Whether `text` is a day of the calendar, as `YYYY-MM-DD`.
pub(crate) fn is_date(text: &str) -> bool {
    let parts: Vec<_> = text.splitn(3, '-').collect();
    let [year, month, day] = parts[..] else { return false };
    let has_form = [year.len(), month.len(), day.len()] == [4, 2, 2] && !text.contains('+');
    let (Ok(year), Ok(month), Ok(day)) = (year.parse(), month.parse(), day.parse()) else {
        return false;
    };
    has_form && Date::new(year, month, day).is_ok()
}

/// Whether `value` is a date with a time of day, as in `2026-03-02T09:30:00Z`.
pub(crate) fn is_moment(value: &str) -> bool {
    let time = value.get(10..).and_then(|rest| rest.strip_prefix(['T', 't', ' ']));
    starts_with_date(value)
        && time.is_some_and(|time| {
            matches!(
                time.as_bytes(),
                [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..]
            )
        })
}

pub(crate) fn starts_with_date(value: &str) -> bool {
    value
        .split_at_checked(10)
        .is_some_and(|(day, rest)| is_date(day) && !rest.starts_with(|c: char| c.is_ascii_digit()))
}
