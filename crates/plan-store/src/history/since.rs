//! The start of a period.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Span, Timestamp};
use plan_core::{Error, ErrorCode, Result};

/// In seconds since 1970. Days start in UTC.
pub(super) fn parse(text: &str, today: &str) -> Result<i64> {
    let text = text.trim();
    let midnight = |day: Date| Offset::UTC.to_timestamp(day.into()).ok();
    let ago = || {
        let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let number = number.parse::<u16>().ok()?;
        let span = Span::new();
        let span = match unit {
            "d" => span.try_days(number),
            "w" => span.try_weeks(number),
            "m" => span.try_months(number),
            "y" => span.try_years(number),
            _ => return None,
        };
        midnight(today.parse::<Date>().ok()?.checked_sub(span.ok()?).ok()?)
    };
    let start =
        text.parse::<Timestamp>().ok().or_else(|| midnight(text.parse().ok()?)).or_else(ago);
    start.map(Timestamp::as_second).ok_or_else(|| {
        Error::new(ErrorCode::InvalidInput, format!("`{text}` is not a period or a date"))
            .with_hint("write it as 7d, 2w, 3m, 1y or 2026-01-31")
    })
}

#[test]
fn periods_count_back_from_today() {
    let start = |text| parse(text, "2026-03-31").ok();
    for (period, date) in
        [("7d", "2026-03-24"), ("2w", "2026-03-17"), ("1m", "2026-02-28"), ("1y", "2025-03-31")]
    {
        assert_eq!(start(period).unwrap(), start(date).unwrap());
    }
    assert_eq!(start("1970-01-01T02:00:00+01:00"), Some(3600));
    assert_eq!(["", "soon", "-1d", "7é", "60000y", "2026-02-30"].map(start), [None; 6]);
}
